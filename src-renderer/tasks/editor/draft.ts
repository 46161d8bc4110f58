import type { TaskFields } from '../../../src-main/engine/model/task'
import { isMap } from '../../../src-shared/map'
import type { Context, FormValue, Pair } from './codecs'
import { FIELDS, isFor, KEYS, KINDS, type Key, type Kind } from './fields'

/** What the controls hold. The keys of the kinds that are not chosen are kept, in case the user goes back. */
export interface Draft {
  kind: Kind
  values: Record<Key, FormValue>
  /** For a merge: the times count as edited, though no value may show it. */
  holdsTimes?: boolean
}

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

export function valueAt(fields: TaskFields, key: Key): unknown {
  return key.split('.').reduce<unknown>((value, step) => (value as TaskFields | null)?.[step], fields)
}

/** The value that a key's control stands for. One for a map has no way to show anything else that a bad row holds. */
export function shownValue(fields: TaskFields, key: Key): unknown {
  const value = valueAt(fields, key)
  return FIELDS[key].control === 'pairs' && !isMap(value) ? undefined : value
}

export function show(fields: TaskFields, key: Key): FormValue {
  return FIELDS[key].codec.show(shownValue(fields, key), { callsFunction: Boolean(fields.function), sendsForm: false })
}

function contextOf({ function: name, headers }: Draft['values'], base: TaskFields): Context {
  const saysForm = (headers as Pair[]).some(([, value]) => /x-www-form-urlencoded/i.test(value))
  return { callsFunction: Boolean(name), sendsForm: saysForm && isMap(base.body) }
}

export function draftOf(fields: TaskFields): Draft {
  return {
    kind: KINDS.find((kind) => fields[kind] != null) ?? 'command',
    values: Object.fromEntries(KEYS.map((key) => [key, show(fields, key)])) as Draft['values'],
  }
}

/** A control whose text still stands for the stored value gives back that very value, whatever its type. */
export function fieldsOf({ kind, values }: Draft, base: TaskFields): TaskFields {
  const fields: TaskFields = {}
  const context = contextOf(values, base)
  for (const key of KEYS.filter((each) => isFor(kind, each))) {
    const before = shownValue(base, key)
    const { codec } = FIELDS[key]
    const value = isSame(values[key], codec.show(before, context)) ? before : codec.read(values[key], context)
    if (value === undefined) continue
    const [outer = key, inner] = key.split('.')
    fields[outer] = inner ? { ...(fields[outer] as object), [inner]: value } : value
  }
  return fields
}

export function changedKeys(before: TaskFields, after: TaskFields): Key[] {
  return KEYS.filter((key) => !isSame(valueAt(before, key), valueAt(after, key)))
}

export function editedKeys(draft: Draft, base: TaskFields): Key[] {
  return changedKeys(fieldsOf(draftOf(base), base), fieldsOf(draft, base))
}

/** A map can hold a name only once, so the engine would never learn of the other. */
export function repeatedName({ kind, values }: Draft): { key: Key; name: string } | undefined {
  for (const key of KEYS.filter((each) => FIELDS[each].control === 'pairs' && isFor(kind, each))) {
    const names = (values[key] as Pair[]).map(([name]) => name.trim())
    const name = names.find((each, index) => each && names.indexOf(each) < index)
    if (name) return { key, name }
  }
  return undefined
}

/** A number that would reach the engine with other digits than were typed. */
export function inexactNumber(
  { kind, values }: Draft,
  base: TaskFields = {},
): { key: Key; number: string } | undefined {
  for (const key of KEYS.filter((each) => isFor(kind, each))) {
    const number = FIELDS[key].codec.rounded?.(values[key], contextOf(values, base))
    if (number) return { key, number }
  }
  return undefined
}
