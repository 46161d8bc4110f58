import * as z from 'zod'
import { invalid } from '../../src-shared/errors'
import { message } from '../../src-shared/messages/message'
import type { Engine, Version } from '../engine/engine'
import { nameKey } from '../../src-shared/name-key'
import { filter, map, type Work } from '../slices'
import { AUTHORS } from '../engine/model/version'
import { command } from './command'
import { differences, editedView } from './edit-views'
import { dryRun, editedTaskShape, keyChanges, taskShape, time } from './shapes'
import { iso, taskViews } from './views'

const versionShape = z.object({
  task: z.string(),
  taskId: z.string(),
  revision: z.int(),
  at: time.nullable().describe('null, like `by`, for a version from before what is kept'),
  by: z.enum(AUTHORS).nullable(),
  kind: z.enum(['added', 'changed', 'removed', 'restored', 'earlier']),
  changes: keyChanges,
  change: z.string().nullable().describe('for `tasks.undo`'),
})

const removedShape = z.object({ id: z.string(), name: z.string(), at: time, by: z.enum(AUTHORS), action: z.string() })

export type VersionView = z.output<typeof versionShape>
export type RemovedView = z.output<typeof removedShape>

function versionView(taskId: string, { revision, transition, fields }: Version): VersionView {
  const { before = null, change } = transition ?? {}
  const kind = !transition
    ? 'earlier'
    : !fields
      ? 'removed'
      : before
        ? 'changed'
        : transition.revision > 1
          ? 'restored'
          : 'added'
  return {
    task: (fields ?? before)?.name ?? '',
    taskId,
    revision,
    at: change ? iso(change.at) : null,
    by: change?.by ?? null,
    kind,
    changes: differences(before, fields).filter(({ key }) => key !== 'enabled'),
    change: change?.id ?? null,
  }
}

/** A task that is there, else the last one removed that had the name. */
function* idOf({ catalog, versions }: Engine, name: string): Work<string> {
  const found =
    catalog.find(name) ??
    (yield* filter(yield* versions.removed(), ({ before }) => nameKey(before.name) === nameKey(name)))[0]
  return (found ?? catalog.named(name)).id
}

function* newestOfAll({ versions }: Engine, limit: number): Work<VersionView[]> {
  return yield* map(yield* versions.newest(limit), (transition) =>
    versionView(transition.id, { revision: transition.revision, transition, fields: transition.after }),
  )
}

function* newestOf(engine: Engine, name: string, limit: number): Work<VersionView[]> {
  const id = yield* idOf(engine, name)
  return (yield* engine.versions.of(id)).slice(0, limit).map((version) => versionView(id, version))
}

function* removedViews({ versions }: Engine): Work<RemovedView[]> {
  return yield* map(yield* versions.removed(), ({ id, before, change }) => {
    const action = differences(null, before).find(({ key }) => ['command', 'script', 'url'].includes(key))
    return { id, name: before.name, at: iso(change.at), by: change.by, action: String(action?.to ?? '') }
  })
}

export const versionCommands = {
  'tasks.changes': command({
    summary: "List a task's last 50 versions, or the newest of all tasks; newest first",
    input: z.strictObject({ name: z.string().optional(), limit: z.int().min(1).default(50) }),
    output: z.array(versionShape),
    run: ({ name, limit }, { engine }) =>
      engine.read(() => (name === undefined ? newestOfAll(engine, limit) : newestOf(engine, name, limit))),
  }),

  'tasks.revert': command({
    summary: 'Take a task back by one change, or to revision `to`; each secret keeps its current value',
    input: z.strictObject({ name: z.string(), to: z.int().optional() }),
    output: editedTaskShape,
    run: async ({ name, to }, context) =>
      editedView(context.engine, await context.engine.edits.by(context.caller).revert(name, to)),
  }),

  'tasks.removed': command({
    summary: 'List the tasks that were removed in the last 30 days, newest first',
    input: z.strictObject({}),
    output: z.array(removedShape),
    run: (_input, { engine }) => engine.read(() => removedViews(engine)),
  }),

  'tasks.restore': command({
    summary: 'Bring back removed tasks as they were, with their history',
    input: z.strictObject({
      ids: z.array(z.string()).optional(),
      name: z.string().optional().describe('the last task removed that had this name'),
      as: z.string().optional().describe('a new name, for one task whose own is taken'),
    }),
    output: z.array(taskShape),
    async run(which, context) {
      if (!which.ids && which.name === undefined) throw invalid('name', message('invalid.required'))
      return taskViews(context.engine, await context.engine.edits.by(context.caller).restore(which))
    },
  }),

  'tasks.undo': command({
    summary: 'Take back a whole change; by default the newest removal, apply or import that can still be taken back',
    input: z.strictObject({ change: z.string().optional(), dryRun }),
    output: z.object({
      change: z.string().describe('the one that was taken back'),
      restored: z.array(z.string()),
      reverted: z.array(z.string()),
      removed: z.array(z.string()),
      left: z.array(z.string()).describe('tasks that stay as they are: edited since, or their name is taken'),
    }),
    async run({ change, dryRun }, context) {
      const { put, remove, restored, left, undoes } = await context.engine.edits.by(context.caller).undo(change, dryRun)
      const names = (isRestored: boolean): string[] =>
        put.filter((row) => restored.has(row) === isRestored).map(({ fields }) => fields.name)
      return {
        change: undoes,
        restored: names(true),
        reverted: names(false),
        removed: remove.map(({ name }) => name),
        left,
      }
    },
  }),
}
