import { invalid } from '../../src-shared/errors'
import { oneOrList } from '../../src-shared/list'
import { infoOf, type TaskKey } from '../../src-shared/task/keys'
import { withAbsolutePaths } from '../engine/model/paths'
import type { TaskFields } from '../engine/model/task'
import { switchOf } from '../formats/switch'
import { readSecrets } from './input'
import { FLAG_KEYS, flagProperty, kebabCase } from './task-flags'
import { wrongCall } from './verb'

type Pair = [key: string, value: string]

function toBoolean(field: string, value: unknown): boolean {
  const isOn = switchOf(String(value))
  if (isOn !== undefined) return isOn
  throw invalid(field, `must be true or false, not "${String(value)}"`)
}

function toNumber(field: string, text: string): number {
  if (!/^\s*-?\d+\s*$/.test(text)) throw invalid(field, `must be whole numbers, not "${text}"`)
  return Number(text)
}

function toPair(key: TaskKey, text: string): Pair {
  // A header may also be written as curl takes it. The text is not quoted back, since it may be a secret.
  const [, name, value] = (key === 'headers' ? /^([^=:]+)(?:=|: *)(.*)$/s : /^([^=]+)=(.*)$/s).exec(text) ?? []
  if (name === undefined || value === undefined) throw invalid(key, `write each as --${flagProperty(key)} KEY=VALUE`)
  return [name, value]
}

function toMap(key: TaskKey, pairs: Pair[]): Record<string, string> {
  const twice = pairs.find(([name], index) => pairs.findIndex(([other]) => other === name) < index)
  if (twice) throw invalid(`${key}.${twice[0]}`, 'is given twice')
  return Object.fromEntries(pairs)
}

/** A query or a form may have one name several times. */
function toParams(pairs: Pair[]): TaskFields {
  const lists = new Map<string, string[]>()
  for (const [name, value] of pairs) lists.set(name, [...(lists.get(name) ?? []), value])
  return Object.fromEntries([...lists].map(([name, values]) => [name, oneOrList(values)]))
}

function toRequirements(pairs: Pair[]): TaskFields {
  const all = (wanted: string): string[] => pairs.filter(([name]) => name === wanted).map(([, value]) => value)
  const singles = pairs.filter(([name]) => name !== 'path' && name !== 'os')
  const needs: TaskFields = toMap('require', singles)
  const [paths, systems] = [all('path'), all('os').flatMap((names) => names.split(/\s*,\s*/))]
  if ('network' in needs) needs.network = toBoolean('require.network', needs.network)
  if (paths.length > 0) needs.path = oneOrList(paths)
  if (systems.length > 0) needs.os = systems
  return needs
}

async function toSecrets(texts: string[]): Promise<Record<string, string>> {
  const given = texts.filter((text) => text.includes('=')).map((text) => toPair('secrets', text))
  const asked = texts.filter((text) => !text.includes('='))
  return toMap('secrets', asked.length > 0 ? [...given, ...(await readSecrets(asked))] : given)
}

function toValue(key: TaskKey, given: unknown): unknown {
  const texts = given as string[]
  switch (infoOf(key).shape) {
    case 'boolean':
      return toBoolean(key, given)
    case 'one-or-many':
      // An expression or a path may hold a comma, and a choice cannot.
      return oneOrList(infoOf(key).choices ? texts.flatMap((text) => text.split(/\s*,\s*/)) : texts)
    case 'numbers':
      return texts.flatMap((text) => text.split(',')).map((text) => toNumber(key, text))
    case 'map': {
      if (key === 'secrets') return toSecrets(texts)
      const pairs = texts.map((text) => toPair(key, text))
      if (key === 'params') return toParams(pairs)
      return key === 'require' ? toRequirements(pairs) : toMap(key, pairs)
    }
    default:
      return given
  }
}

/** The keys of a task that the flags give, with paths made absolute from the shell's folder. */
export async function fieldsFromFlags(flags: Record<string, unknown>): Promise<TaskFields> {
  const fields: TaskFields = {}
  for (const key of FLAG_KEYS) {
    const given = flags[flagProperty(key)]
    if (given !== undefined) fields[key] = await toValue(key, given)
  }
  if (flags.disabled && fields.enabled) throw wrongCall('give --enabled or --disabled, not both')
  if (flags.disabled) fields.enabled = false
  return withAbsolutePaths(fields, '.')
}

/** `--unset` takes a key as a task or a flag spells it: `env-file`, `secret.TOKEN`. */
export function keyToUnset(text: string): string {
  return text.replace(/^[^.]+/, (name) => FLAG_KEYS.find((key) => kebabCase(flagProperty(key)) === name) ?? name)
}
