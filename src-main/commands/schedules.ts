import * as z from 'zod'
import { DIALECTS } from '../../src-shared/task/choices'
import { whenSchema } from '../engine/model/task'
import { cronFromTime } from '../engine/engine'
import { command } from './command'
import { locale, previewShape } from './shapes'
import { previewView } from './views'

const range = {
  from: z.string().optional().describe('only times later than this; now by default'),
  count: z.int().min(1).max(10_000).default(10),
  locale,
}
const reading = { dialect: z.enum(DIALECTS).optional(), zone: z.string().optional() }

export const scheduleCommands = {
  'cron.next': command({
    summary: 'Read a cron expression in words, and give its next times',
    input: z.strictObject({ cron: whenSchema.shape.cron.unwrap(), ...reading, ...range }),
    output: previewShape,
    run: ({ cron, dialect, zone, ...options }, { engine }) => previewView(engine, { cron, dialect, zone }, options),
  }),

  'cron.from': command({
    summary: 'Turn a time into a cron expression',
    input: z.strictObject({
      daily: z.string().optional().describe('a time of day, such as 09:30'),
      weekly: z.strictObject({ day: z.string(), time: z.string() }).optional(),
      once: z.string().optional().describe('a date and time'),
    }),
    output: previewShape.extend({ cron: z.string() }),
    run(time, { engine }) {
      const cron = cronFromTime(time, engine.zone)
      return { cron, ...previewView(engine, { cron }, { count: 3, locale: 'en' }) }
    },
  }),

  'tasks.next': command({
    summary: "Read a task's schedule in words, and give its next times",
    input: z.strictObject({ name: z.string(), ...reading, ...range }),
    output: previewShape,
    run({ name, dialect, zone, ...options }, { engine }) {
      const entry = engine.catalog.named(name)
      const task = engine.catalog.taskOf(entry)
      return previewView(engine, { ...task, dialect: dialect ?? task.dialect, zone: zone ?? task.zone }, options, entry)
    },
  }),

  'schedule.preview': command({
    summary: 'Read the keys of a schedule in words, and give its next times, as if it were saved now',
    input: z.strictObject({
      when: whenSchema,
      id: z.string().optional().describe('the task that it would be saved as; a new one if there is none'),
      ...range,
    }),
    output: previewShape,
    run: ({ when, id, ...options }, { engine }) =>
      previewView(engine, when, options, id === undefined ? undefined : engine.catalog.get(id)),
  }),
}
