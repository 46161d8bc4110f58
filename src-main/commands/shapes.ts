import * as z from 'zod'
import { message } from '../../src-shared/messages/message'
import { saying } from '../../src-shared/validate'
import { LOCALES } from '../../src-shared/messages/locale'
import { RUN_STATUSES, TRIGGERS } from '../engine/model/run'
import { DIALECTS } from '../../src-shared/task/choices'
import { KEY_PLACES } from '../engine/model/secret'
import { taskSchema } from '../engine/model/task'

export const time = z.string().describe('ISO 8601 in UTC, with milliseconds')
export const dryRun = z.boolean().optional().describe('show what would change, and save nothing')
export const locale = z.enum(LOCALES).default('en').describe('the language of readings and reasons')
const progressShape = z.object({ percent: z.number(), message: z.string().optional() })

export const paramsShape = z.strictObject({
  env: taskSchema.shape.env.describe("variables for this run alone, above the task's own"),
  args: z
    .array(z.string().regex(/^[^\0]*$/, saying(message('schema.nul'))))
    .optional()
    .describe("replace a script's args, and are $1 and on in a command"),
  noChain: z.boolean().optional().describe('start none of the tasks that run after it'),
})

export const runShape = z.object({
  id: z.int(),
  task: z.string(),
  taskId: z.string(),
  trigger: z.enum(TRIGGERS),
  status: z.enum(RUN_STATUSES),
  reason: z.string().nullable(),
  dueAt: time,
  startedAt: time.nullable(),
  endedAt: time.nullable(),
  durationMs: z
    .number()
    .nullable()
    .describe('how long it ran, without time paused or asleep; null while it runs, and for an interrupted run'),
  pausedMs: z.number().optional().describe('how long it was paused, not counting a pause that goes on'),
  asleepMs: z.number().optional().describe('while it runs: how long the machine has slept since its start'),
  exitCode: z.int().nullable(),
  attempt: z.int(),
  count: z.int().optional().describe('for a stretch of missed or skipped due times, how many'),
  lastDueAt: time.optional(),
  action: z.string().optional().describe('what ran, in one line'),
  lastLine: z.string().optional().describe("a failure's last line of output, masked; `reason` ends in it"),
  logGone: z.literal(true).optional().describe('its output was deleted for room, or left out of a backup'),
  progress: progressShape.optional(),
  params: z
    .object({ ...paramsShape.shape, env: z.record(z.string(), z.string()).optional() })
    .optional()
    .describe('what a run by hand was given; secrets are masked'),
})

export const taskShape = taskSchema.extend({
  id: z.string().describe('stays through a rename'),
  revision: z.int().describe('goes up with each edit'),
  secretStamps: z.record(z.string(), z.string()).optional().describe('only where `stamps` asked for them'),
  schedule: z.string().describe('when it runs, in words'),
  next: time.nullable(),
  current: runShape.nullable().describe('the run that is under way, else the first that is queued'),
  lastRun: runShape.nullable().describe('its newest run, or an older one that succeeded or failed after it'),
  snoozedUntil: time.optional().describe('until then, only a run by hand starts'),
  service: z
    .object({ restarts: z.int(), stopped: z.boolean().describe('`runs.stop` has it kept down') })
    .optional()
    .describe('for a task with keepAlive'),
  recent: z.array(z.enum(RUN_STATUSES)).describe('the last five outcomes, newest first'),
  failure: runShape.nullable().describe('its last failure, unless it has succeeded since'),
  overdue: z.boolean(),
  overdueReason: z.string().optional(),
  overdueRemedy: z.string().optional(),
  done: z.boolean().optional().describe('true once it has run, and has no due time left'),
  warnings: z.array(z.string()).optional().describe('in a list, only those of calendars that have run out'),
  problem: z.string().optional().describe("a fault in the task's set-up; its keys may then hold anything"),
})

export const detailedTaskShape = taskShape.extend({ upcoming: z.array(time), warnings: z.array(z.string()) })

export const keyChanges = z
  .array(
    z.object({
      key: z.string(),
      from: z.unknown(),
      to: z.unknown(),
      hidden: z.array(z.string()).optional().describe('masked fields that changed along with what is shown'),
    }),
  )
  .describe('the keys that differ, with null for one that is not set; secrets are masked')

export const editedTaskShape = detailedTaskShape.extend({
  changes: keyChanges.optional(),
  dryRun: z.literal(true).optional(),
})

export const previewShape = z.object({
  next: z.array(time),
  description: z.string(),
  dialect: z.enum(DIALECTS).nullable(),
  zone: z.string(),
  warnings: z.array(z.string()),
})

export const secretKeyShape = z.enum(KEY_PLACES).describe('where the key to the secrets is kept')

export const statusShape = z.object({
  running: z.boolean(),
  pid: z.int().nullable(),
  home: z.string(),
  socket: z.string(),
  web: z.string().nullable(),
  host: z.enum(['desktop', 'serve', 'command']),
  version: z.string(),
  zone: z.string(),
  secretKey: secretKeyShape,
  paused: z.boolean(),
  pausedUntil: time.optional().describe('when the pause ends by itself'),
  quitting: z.boolean(),
  notices: z.array(z.string()).describe('faults that belong to no task'),
})

export type RunView = z.output<typeof runShape>
export type TaskView = z.output<typeof taskShape>
export type DetailedTaskView = z.output<typeof detailedTaskShape>
export type EditedTaskView = z.output<typeof editedTaskShape>
export type KeyChanges = z.output<typeof keyChanges>
export type Preview = z.output<typeof previewShape>
export type Status = z.output<typeof statusShape>
