import type { Requirements } from '../../../src-main/engine/model/task'
import { ACTIONS, SYSTEMS, type Action } from '../../../src-shared/task/choices'
import { actionsOf, infoOf, KEY_NAMES, SECTIONS, type KeyShape, type TaskKey } from '../../../src-shared/task/keys'
import type { MessageId } from '../../../src-shared/messages/message'
import * as codecs from './codecs'

export { WHEN_KEYS } from '../../../src-shared/task/keys'

export const KINDS = ACTIONS
export type Kind = Action
type ConditionKey = `require.${keyof Requirements}`
export type Key = Exclude<TaskKey, 'require'> | ConditionKey

type Labelled = { [Each in Key]: `field.${Each}.label` extends MessageId ? Each : never }[Key]

export interface Field {
  control: 'line' | 'lines' | 'select' | 'check' | 'checks' | 'list' | 'pairs'
  codec: codecs.Codec
  /** For a select, the empty one stands for the default. */
  options?: string[]
  pick?: 'file' | 'folder'
  suggest?: 'groups' | 'tasks' | 'variables' | 'zones' | readonly string[]
  /** Words for people, not code, so not in the fixed-width font. */
  isProse?: boolean
  isSecret?: boolean
}

const line: Field = { control: 'line', codec: codecs.line }
const lines: Field = { control: 'lines', codec: codecs.lines }
const oneOrMany: Field = { control: 'list', codec: codecs.oneOrMany }
const check: Field = { control: 'check', codec: codecs.flag }

const BY_SHAPE: Record<KeyShape, Field> = {
  text: line,
  duration: line,
  boolean: check,
  number: { control: 'line', codec: codecs.number },
  numbers: { control: 'line', codec: codecs.numbers },
  'one-or-many': oneOrMany,
  list: { control: 'list', codec: codecs.list },
  map: { control: 'pairs', codec: codecs.pairs },
}

/** Where a key's control differs from the one for its shape. */
const SPECIAL: Partial<Record<TaskKey, Partial<Field>>> = {
  name: { isProse: true },
  description: { ...lines, isProse: true },
  group: { isProse: true },
  enabled: { codec: codecs.enabled },
  command: lines,
  args: { codec: codecs.args },
  params: { codec: codecs.loosePairs },
  body: { control: 'lines', codec: codecs.body },
  after: { isProse: true },
  stdin: lines,
  vars: { suggest: 'variables' },
  secrets: { codec: codecs.secrets, isSecret: true },
}

/** Each condition has a control of its own. */
const CONDITIONS: Record<ConditionKey, Field> = {
  'require.power': { control: 'check', codec: { show: Boolean, read: (on) => (on ? 'ac' : undefined) } },
  'require.network': check,
  'require.idle': line,
  'require.path': { ...oneOrMany, pick: 'folder' },
  'require.os': { control: 'checks', codec: codecs.list, options: [...SYSTEMS] },
}

function fieldOf(key: TaskKey): Field {
  const { shape, choices, default: usual, offers } = infoOf(key)
  const field = { ...BY_SHAPE[shape], ...SPECIAL[key] }
  if (offers === 'file' || offers === 'folder') return { ...field, pick: offers }
  if (!choices) return { suggest: offers, ...field }
  return shape === 'text'
    ? { ...field, control: 'select', options: ['', ...choices.filter((choice) => choice !== usual)] }
    : { ...field, control: 'checks', options: [...choices] }
}

export const FIELDS = Object.fromEntries(
  KEY_NAMES.flatMap((key) => (key === 'require' ? Object.entries(CONDITIONS) : [[key, fieldOf(key)]])),
) as Record<Key, Field>

/** A key is a type error here until the catalogue has its label. */
export const KEYS: Labelled[] = Object.keys(FIELDS) as Key[]

const taskKeyOf = (key: Key): TaskKey => key.split('.')[0] as TaskKey

/** These are always in view, beside the action. */
const UNFOLDED: Key[] = ['name', 'method', 'cron']
/** In a fold, the controls of half a row come first, so that they pair up. */
const CONTROL_ORDER: Field['control'][] = ['line', 'select', 'checks', 'list', 'pairs', 'lines', 'check']
const rankOf = (key: Key): number => CONTROL_ORDER.indexOf(FIELDS[key].control)

/** What is folded away, below name, what and when. */
export const FOLDS: Record<string, Key[]> = Object.fromEntries(
  SECTIONS.filter((section) => section !== 'action').map((section) => {
    const keys = KEYS.filter((key) => infoOf(taskKeyOf(key)).section === section && !UNFOLDED.includes(key))
    return [section, section === 'conditions' ? keys : keys.sort((a, b) => rankOf(a) - rankOf(b))]
  }),
)

export function isFor(kind: Kind, key: Key): boolean {
  return actionsOf(taskKeyOf(key)).includes(kind)
}

/** The key that an error's `field` belongs to: `env.A` is in `env`. */
export function keyOf(field: string | undefined): Key | undefined {
  const path = `${field?.replace(/^(when|task)\./, '')}.`
  return KEYS.find((key) => path.startsWith(`${key}.`))
}

/** Beside `cron`, these make a task run by the clock. */
export const TIMED_KEYS = ['every', 'delay', 'at'] as const
export const CLOCK_KEYS = [...TIMED_KEYS, 'initialDelay'] as const
/** What a choice in Repeat may write. With a rate, it also writes `from`. */
export const TIME_KEYS: Key[] = ['cron', 'dialect', ...CLOCK_KEYS]
