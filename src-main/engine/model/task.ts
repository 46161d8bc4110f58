import * as z from 'zod'
import { parseAddress } from '../../../src-shared/address'
import { parseDuration } from '../../../src-shared/duration'
import { textOf } from '../../../src-shared/errors'
import { MAX_COMMAND_BYTES, MAX_NAME_LENGTH } from '../../../src-shared/limits'
import { message, type Message, type Text } from '../../../src-shared/messages/message'
import { SYSTEMS, type MACHINE_EVENTS } from '../../../src-shared/task/choices'
import {
  infoOf,
  KEY_NAMES,
  SECRET_MASK,
  WHEN_KEYS,
  type KeyShape,
  type TASK_KEYS,
  type TaskKey,
  type WhenKey,
} from '../../../src-shared/task/keys'
import { holdsLongNumber } from '../../../src-shared/task/numbers'
import { atLeast, saying } from '../../../src-shared/validate'
import { isSealed } from './secret'

// No system can pass a NUL in an argument or a variable, and SQLite's tools cut text at one.
const text = z.string().regex(/^[^\0]*$/, saying(message('schema.nul')))
const filled = text.regex(/\S/, saying(message('invalid.empty')))
const scalar = z.union([text, z.number(), z.boolean()], saying(message('invalid.type.string'))).transform(String)

const json = z.unknown().refine((value) => !holdsLongNumber(value), saying(message('schema.longNumber')))

const label = z
  .string()
  .trim()
  .normalize()
  .min(1)
  .refine((name) => !/\p{Cc}/u.test(name), saying(message('schema.controlCharacter')))
  .refine((name) => [...name].length <= MAX_NAME_LENGTH, saying(message('schema.tooLong', { limit: MAX_NAME_LENGTH })))

type OneOrMany<Item extends z.ZodType> = z.ZodUnion<[Item, z.ZodArray<Item>]>

function oneOrMany<Item extends z.ZodType>(item: Item, expected: Text): OneOrMany<Item> {
  return z.union([item, z.array(item)], saying(message('schema.oneOrMany', { expected })))
}

const asList = (value: unknown): unknown => (typeof value === 'string' || typeof value === 'number' ? [value] : value)

/** `word` is one that may stand in its place. */
function duration(least = 1, word?: string): z.ZodType<string, string | number> {
  return z
    .union([z.string(), z.number()], saying(message('schema.duration')))
    .transform((value) => String(value).trim())
    .superRefine((value, context) => {
      const refuse = (cause: unknown): void => context.addIssue({ code: 'custom', params: { cause } })
      try {
        if (value !== word && parseDuration(value) < least) refuse(atLeast(`${least}ms`))
      } catch (error) {
        // Only the cause is kept, as `validate` puts the key's own name before it.
        refuse((textOf(error) as Message).params?.cause)
      }
    })
}

const variables = z.record(z.string().regex(/^[^=\0\s]+$/, saying(message('schema.variableName'))), scalar)
const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/

const requirements = z
  .strictObject({
    power: z.literal('ac'),
    network: z.boolean(),
    idle: duration(),
    path: oneOrMany(filled, message('schema.path')),
    os: z.preprocess(
      (value) => [value].flat().map((name) => ({ darwin: 'macos', win32: 'windows' })[String(name)] ?? name),
      z.array(z.enum(SYSTEMS)).min(1),
    ),
  })
  .partial()

const BY_SHAPE = {
  text: filled,
  duration: duration(),
  boolean: z.boolean(),
  number: z.int().min(0),
  'one-or-many': oneOrMany(filled, message('schema.text')),
  list: z.preprocess(asList, z.array(filled)),
  numbers: z.preprocess(asList, z.array(z.int()).min(1)),
  map: variables,
} satisfies Record<KeyShape, z.ZodType>

/** The keys that are checked for more, or less, than their shape and their choices in the table of keys. */
const SPECIAL = {
  description: text,
  group: label,
  command: filled.refine(
    (line) => Buffer.byteLength(line) <= MAX_COMMAND_BYTES,
    saying(message('schema.commandTooLong')),
  ),
  args: z.array(json),
  method: z
    .string()
    .regex(HTTP_TOKEN, saying(message('schema.method')))
    .toUpperCase(),
  params: z.record(z.string(), json),
  headers: z.record(
    z.string().regex(HTTP_TOKEN, saying(message('schema.headerName'))),
    scalar.refine((value) => !/[\r\n]/.test(value), saying(message('schema.lineBreak'))),
  ),
  body: json,
  cron: oneOrMany(text, message('schema.expression')),
  calendar: oneOrMany(filled, message('schema.calendar')),
  stdin: z.string(),
  require: requirements,
  expect: duration(1, 'never'),
  ping: filled
    .trim()
    .refine(
      (url) => url === SECRET_MASK || isSealed(url) || parseAddress(url) !== undefined,
      saying(message('channel.badUrl', { starts: { list: ['https://', 'http://'], last: 'or' } })),
    ),
} satisfies Partial<Record<TaskKey, z.ZodType>>

function schemaOf(key: TaskKey): z.ZodType {
  if (key in SPECIAL) return SPECIAL[key as keyof typeof SPECIAL]
  const { shape, choices, least } = infoOf(key)
  if (!choices) return shape === 'duration' ? duration(least) : BY_SHAPE[shape]
  const choice = z.enum(choices)
  return shape === 'text' ? choice : oneOrMany(choice, message('schema.oneOf', { choices: { list: [...choices] } }))
}

/** `schemaOf`, for the compiler. */
type SchemaOf<Key extends TaskKey> = Key extends keyof typeof SPECIAL
  ? (typeof SPECIAL)[Key]
  : (typeof TASK_KEYS)[Key] extends { shape: infer Shape; choices: readonly (infer Choice)[] }
    ? Shape extends 'text'
      ? z.ZodType<Choice, Choice>
      : OneOrMany<z.ZodType<Choice, Choice>>
    : (typeof BY_SHAPE)[(typeof TASK_KEYS)[Key]['shape']]

const optionalKeys = Object.fromEntries(KEY_NAMES.map((key) => [key, schemaOf(key).optional()])) as {
  [Key in TaskKey]: z.ZodOptional<SchemaOf<Key>>
}

/** Each key by itself. `parseTask` adds the rules that span keys. */
export const taskSchema = z.strictObject({ ...optionalKeys, name: label, enabled: z.boolean().default(true) })

/** The keys that say when a task runs. */
export const whenSchema = z.strictObject(
  Object.fromEntries(WHEN_KEYS.map((key) => [key, optionalKeys[key]])) as Pick<typeof optionalKeys, WhenKey>,
)

/** A valid task. It holds only the keys that the user gave, and `enabled`. */
export type Task = z.output<typeof taskSchema>
export type When = z.output<typeof whenSchema>
export type Requirements = z.output<typeof requirements>
export type MachineEvent = (typeof MACHINE_EVENTS)[number]
export type System = (typeof SYSTEMS)[number]
/** A task's keys before they are checked. */
export type TaskFields = Record<string, unknown>
