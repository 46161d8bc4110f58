import * as z from 'zod'
import { DAY } from '../../src-shared/duration'
import { inSlices } from '../slices'
import { RUN_STATUSES } from '../engine/model/run'
import { desktopOf } from './app'
import { answerWith, command } from './command'
import { readOutput, reserveTaps, saveOutput } from './output'
import { periodOf, searchRuns } from './search'
import { locale, paramsShape, runShape, time } from './shapes'
import { taskInput } from './tasks'
import { timeline } from './timeline'
import { runView } from './views'

const MAX_PIECE = 4 * 1024 * 1024

const target = z.strictObject({
  task: z.string().optional(),
  id: z.int().optional().describe('one run, in place of all of a task'),
})

function control(
  summary: string,
  action: 'stop' | 'pause' | 'resume',
): ReturnType<typeof command<typeof target, z.ZodArray<typeof runShape>>> {
  return command({
    summary,
    input: target,
    output: z.array(runShape),
    run: async (input, { engine }) => (await engine.controls.control(action, input)).map((run) => runView(engine, run)),
  })
}

export const runCommands = {
  'runs.start': command({
    summary: 'Run a task now, whatever its schedule and conditions; answers once the run is recorded',
    input: z.strictObject({
      task: z.string(),
      ...paramsShape.shape,
      again: z.int().optional().describe('a run of the task whose env, args and noChain to repeat'),
      insteadOf: z.int().optional().describe('a run of the task, such as a retry, to stop if it has not yet started'),
      whole: z.boolean().default(false).describe('keep all of its output for a reader that follows it with `whole`'),
    }),
    output: runShape,
    async run({ task, whole, again, insteadOf, ...given }, { engine }) {
      const run = await engine.controls.runWith(task, given, again, insteadOf)
      // A quit ends the wait for its attempts.
      if (whole) reserveTaps(engine, run.id).catch(() => undefined)
      return runView(engine, run)
    },
  }),

  'runs.restart': command({
    summary: "Stop a task's runs, and run it again; answers once the new run is recorded",
    input: z.strictObject({ task: z.string() }),
    output: runShape,
    run: async ({ task }, { engine }) => runView(engine, await engine.controls.restart(task)),
  }),

  'runs.test': command({
    summary: 'Run a task once without saving it; `id` is the stored task whose secrets it uses',
    input: z.strictObject({ id: z.string().optional(), task: taskInput }),
    output: runShape,
    run: ({ id, task }, { engine }) =>
      runView(engine, engine.controls.runDraft(engine.edits.draft(engine.withAbsoluteMoments(task), id))),
  }),

  'runs.wait': command({
    summary: 'Answer when a run has ended, with its next attempt if it is to be tried again',
    input: z.strictObject({ id: z.int() }),
    output: z.object({ run: runShape, retry: runShape.nullable() }),
    async run({ id }, { engine }) {
      const { run, retry } = await engine.waitFor(id)
      return { run: runView(engine, run), retry: retry ? runView(engine, retry) : null }
    },
  }),

  'runs.stop': control(
    "Stop a task's runs with their process trees, and drop those that are queued; answers once they are gone",
    'stop',
  ),
  'runs.pause': control("Freeze a task's running processes", 'pause'),
  'runs.resume': control("Let a task's frozen processes go on", 'resume'),

  'runs.list': command({
    summary: 'List runs, newest first',
    input: z.strictObject({
      task: z.string().optional(),
      limit: z.int().min(1).default(100),
      before: z.int().optional().describe('only ids below this, for the next page'),
      statuses: z.array(z.enum(RUN_STATUSES)).optional(),
      started: z.boolean().optional().describe('only runs that started, and so may have a log'),
      since: z.string().optional().describe('only runs due at or after this moment, such as "3 days ago"'),
      until: z.string().optional().describe('only runs due at or before this moment'),
      grep: z.string().min(1).max(1000).optional().describe('only runs whose output holds this text, in any case'),
      locale,
    }),
    output: z.array(
      runShape.extend({ match: z.string().optional().describe('with `grep`, the first line that holds it') }),
    ),
    async run({ task, locale, grep, ...filters }, context) {
      const { engine } = context
      const taskId = task === undefined ? undefined : engine.catalog.named(task).id
      const query = { ...filters, taskId, ...periodOf(engine, filters) }
      if (grep === undefined) {
        const runs = await inSlices(engine.runs.listAll(query))
        return inSlices(answerWith(context, runs, (run) => runView(engine, run, locale)))
      }
      const found = await searchRuns(engine, query, grep)
      return found.map(({ run, line }) => ({ ...runView(engine, run, locale), match: line }))
    },
  }),

  'runs.show': command({
    summary: 'Show one run',
    input: z.strictObject({ id: z.int(), locale }),
    output: runShape,
    run: ({ id, locale }, { engine }) => runView(engine, engine.findRun(id), locale),
  }),

  'runs.log': command({
    summary: "Read a piece of a run's output",
    input: z.strictObject({
      id: z.int(),
      offset: z.int().default(0).describe('in bytes; a negative one counts from the end'),
      limit: z.int().min(0).max(MAX_PIECE).default(MAX_PIECE),
    }),
    output: z.object({
      offset: z
        .int()
        .describe('where the piece starts: past what was asked for, where the log limit dropped that part'),
      base64: z.string(),
      end: z.int().describe('the offset to read from next'),
      size: z.int().describe('all the output so far'),
    }),
    async run({ id, offset, limit }, { engine }) {
      const piece = await engine.logs.read(engine.findRun(id).id, offset, limit)
      return {
        offset: piece.offset,
        base64: piece.bytes.toString('base64'),
        end: piece.offset + piece.bytes.length,
        size: piece.size,
      }
    },
  }),

  'runs.saveLog': command({
    summary: "Ask the user where to save a run's output, and save it",
    input: z.strictObject({ id: z.int() }),
    output: z.object({ path: z.string().nullable() }),
    run: ({ id }, { engine, host }) =>
      saveOutput(desktopOf(host), engine.findRun(id).id, async () => readOutput(engine, id)),
  }),

  'runs.timeline': command({
    summary: 'The last and the next 24 hours: runs, gaps and due times, thinned where they are too many to draw',
    input: z.strictObject({ locale }),
    output: z.object({
      from: time,
      now: time,
      to: time,
      gaps: z.array(z.object({ kind: z.enum(['asleep', 'off', 'paused', 'unwritable']), from: time, to: time })),
      lanes: z
        .array(
          z.object({
            taskId: z.string(),
            task: z.string(),
            runs: z.array(runShape),
            failed: z.int().describe('of all its runs in the span, also those thinned out'),
            missed: z.int(),
            due: z.array(time),
          }),
        )
        .describe('up to 50 tasks: those in trouble first, then those due soonest'),
      moreLanes: z.int(),
    }),
    run: ({ locale }, { engine }) => engine.read(() => timeline(engine, DAY, locale)),
  }),
}
