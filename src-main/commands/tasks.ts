import * as z from 'zod'
import type { Engine, Entry } from '../engine/engine'
import { about, BelfryError, invalid } from '../../src-shared/errors'
import { message } from '../../src-shared/messages/message'
import { flatMap, map, type Work } from '../slices'
import type { Task } from '../engine/model/task'
import { chainCommand } from './chain'
import { answerWith, command } from './command'
import { editedView } from './edit-views'
import { secretStamps, stampsInput } from './secret-stamps'
import { detailedTaskShape, editedTaskShape, locale, taskShape, dryRun } from './shapes'
import { detailedTaskView, taskView, taskViews } from './views'

/** A task's keys on their way to `parseTask`, which checks them. The OpenAPI page shows the task's schema here. */
export const taskInput = z.looseObject({}) as z.ZodType<Partial<Task>, Partial<Task>>

type AddInput = Partial<Task> & { replace?: boolean; dryRun?: boolean }
type SetInput = Partial<Task> & { name: string; unset?: string[]; dryRun?: boolean }

const name = z.string()
export const selection = z.strictObject({
  name: name.optional(),
  names: z.array(name).optional(),
  group: z.string().optional(),
})

export function* select(engine: Engine, { name, names = [], group }: z.output<typeof selection>): Work<Entry[]> {
  const named = yield* map(name === undefined ? names : [name, ...names], (each) => engine.catalog.named(each))
  if (group === undefined) {
    if (named.length === 0) throw invalid('name', message('request.noSelection'))
    return [...new Set(named)]
  }
  const members = yield* engine.catalog.sorted(group)
  if (members.length === 0) {
    throw new BelfryError('not-found', about('group', message('request.emptyGroup', { group })), 'group')
  }
  return [...new Set([...named, ...members])]
}

function toggle(
  summary: string,
  enabled: boolean,
): ReturnType<typeof command<typeof selection, z.ZodArray<typeof taskShape>>> {
  return command({
    summary,
    input: selection,
    output: z.array(taskShape),
    async run(input, { engine, caller }) {
      const toggle = (): Promise<string[]> => engine.edits.by(caller).toggle(() => select(engine, input), enabled)
      const ids = await (enabled ? toggle() : engine.makingRoom(toggle))
      if (enabled) {
        engine.controls.snooze(
          ids.flatMap((id) => engine.catalog.get(id) ?? []),
          undefined,
        )
      }
      return taskViews(engine, ids)
    },
  })
}

export const taskCommands = {
  'tasks.list': command({
    summary: 'List tasks by name',
    input: z.strictObject({
      group: z.string().optional(),
      ids: z.array(z.string()).optional().describe('only these; ids of tasks that are gone are passed over'),
      stamps: stampsInput,
      locale,
    }),
    output: z.array(taskShape),
    run: ({ group, ids, stamps, locale }, context) =>
      context.engine.read(function* () {
        const { engine } = context
        const { catalog } = engine
        const entries = yield* ids ? flatMap(ids, (id) => catalog.get(id) ?? []) : catalog.sorted(group)
        return yield* answerWith(context, entries, (entry) => {
          const view = taskView(engine, entry, locale)
          if (stamps) view.secretStamps = secretStamps(entry.fields)
          return view
        })
      }),
  }),

  'tasks.show': command({
    summary: 'Show one task, with its next times and any warnings',
    input: z.strictObject({ name, locale }),
    output: detailedTaskShape,
    run: ({ name, locale }, { engine }) => detailedTaskView(engine, engine.catalog.named(name), locale),
  }),

  'tasks.add': command({
    summary: 'Add a task; with `replace`, one of that name gives way and keeps its history',
    input: z.looseObject({ replace: z.boolean().optional(), dryRun }) as z.ZodType<AddInput, AddInput>,
    output: editedTaskShape,
    run: async ({ replace = false, dryRun, ...fields }, context) =>
      editedView(
        context.engine,
        await context.engine.edits.by(context.caller).add(context.engine.withAbsoluteMoments(fields), replace, dryRun),
        dryRun,
      ),
  }),

  'tasks.set': command({
    summary: "Change some of a task's keys; a map is merged, and `unset` takes keys such as `timeout` or `env.A`",
    input: z.looseObject({ name, unset: z.array(z.string()).optional(), dryRun }) as z.ZodType<SetInput, SetInput>,
    output: editedTaskShape,
    async run({ name, unset = [], dryRun, ...typed }, { engine, caller }) {
      const zone = unset.includes('zone') ? undefined : engine.catalog.find(name)?.task?.zone
      const fields = engine.withAbsoluteMoments(typed, zone)
      return editedView(engine, await engine.edits.by(caller).set(name, fields, unset, dryRun), dryRun)
    },
  }),

  'tasks.update': command({
    summary: 'Replace a task whole, its name too, unless it has changed since `revision`',
    input: z.strictObject({ id: z.string(), revision: z.int(), task: taskInput }),
    output: detailedTaskShape,
    run: async ({ id, revision, task }, { engine, caller }) =>
      detailedTaskView(engine, await engine.edits.by(caller).update(id, revision, engine.withAbsoluteMoments(task))),
  }),

  'tasks.check': command({
    summary: 'Refuse a task as saving it would, and save nothing; `id` is the task that it would replace',
    input: z.strictObject({ id: z.string().optional(), task: taskInput }),
    output: z.object({ valid: z.literal(true) }),
    run({ id, task }, { engine }) {
      engine.edits.check(engine.withAbsoluteMoments(task), id)
      return { valid: true as const }
    },
  }),

  'tasks.rename': command({
    summary: 'Rename a task; its history and the tasks that run after it follow',
    input: z.strictObject({ name, to: name }),
    output: detailedTaskShape,
    run: async ({ name, to }, { engine, caller }) =>
      detailedTaskView(engine, await engine.edits.by(caller).rename(name, to)),
  }),

  'tasks.duplicate': command({
    summary: 'Copy a task, secrets too; the copy is disabled',
    input: z.strictObject({ name, to: name.optional() }),
    output: detailedTaskShape,
    run: async ({ name, to }, { engine, caller }) =>
      detailedTaskView(engine, await engine.edits.by(caller).duplicate(name, to)),
  }),

  'tasks.enable': toggle('Enable tasks, and end their snoozes', true),
  'tasks.disable': toggle('Disable tasks; a run under way finishes', false),

  'tasks.remove': command({
    summary: 'Remove tasks, and stop their runs',
    input: selection,
    output: z.object({
      removed: z.array(z.string()),
      ids: z.array(z.string()).describe('for `tasks.restore`'),
      change: z.string().describe('for `tasks.undo`'),
      dependents: z.array(z.string()).describe('tasks that ran after a removed one, and now have a problem'),
    }),
    async run(input, { engine, caller }) {
      const { removed, dependents, change } = await engine.makingRoom(() =>
        engine.edits.by(caller).remove(() => select(engine, input)),
      )
      return { removed: removed.map(({ name }) => name), ids: removed.map(({ id }) => id), change, dependents }
    },
  }),

  'tasks.chain': chainCommand,

  'tasks.why': command({
    summary: 'Say why a task did or did not run, and what to do about it',
    input: z.strictObject({ name, locale }),
    output: z.object({ task: z.string(), answer: z.string(), remedy: z.string().nullable(), run: z.int().nullable() }),
    run({ name, locale }, { engine }) {
      const entry = engine.catalog.named(name)
      return { task: entry.name, ...engine.explain(entry, locale) }
    },
  }),
}
