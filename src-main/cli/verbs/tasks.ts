import { asJsonValues } from '../../../src-shared/task/arguments'
import type { EditedTaskView } from '../../commands/shapes'
import type { Session } from '../session'
import { unservedNotes } from '../status'
import { FLAG_KEYS, kebabCase, TASK_FLAGS } from '../task-flags'
import { asWarning, counted, verb, wrongCall, type Flag, type Outcome, type Verb } from '../verb'

const TRIGGER_KEYS = ['cron', 'every', 'delay', 'at', 'on', 'watch', 'after', 'keepAlive']
export const DRY_RUN: Flag = { spec: '--dry-run', help: 'show what would change, and change nothing' }
const GROUP: Flag = { spec: '--group <group>', help: 'the tasks of this group', offers: 'groups' }

/** Says so if any of these tasks waits for a scheduler that is not there. */
export async function notesOnSaving(session: Session, tasks: Iterable<Record<string, unknown>>): Promise<string[]> {
  for (const task of tasks) {
    if (task.enabled && TRIGGER_KEYS.some((key) => key in task)) return unservedNotes(session.home)
  }
  return []
}

export async function saved(session: Session, done: string, task: EditedTaskView): Promise<Outcome> {
  const faults = [...(task.problem ? [task.problem] : []), ...task.warnings].map(asWarning)
  const notes = [...faults, ...(task.dryRun ? [] : await notesOnSaving(session, [task]))]
  return { value: task, text: (view) => view.savedTask(done, task), notes }
}

function selecting(
  name: string,
  summary: string,
  act: (session: Session, selection: { names: string[]; group?: string }) => Promise<Outcome>,
): Verb {
  return verb<string[], { group?: string }>({
    takes: '[names...]',
    offers: 'tasks',
    summary,
    examples: [`belfry ${name} backup prune`, `belfry ${name} --group crontab`],
    flags: [GROUP],
    async run({ args: names, flags: { group }, session }) {
      if (names.length === 0 && group === undefined) throw wrongCall(`name the tasks to ${name}, or give --group`)
      return act(session, { names, group })
    },
  })
}

export const taskVerbs = {
  add: verb<[name: string], Record<string, unknown> & { replace?: boolean; dryRun?: boolean }>({
    takes: '<name>',
    summary: 'Add a task',
    examples: [
      `belfry add backup --cron '30 2 * * *' --script backup.sh --require power=ac`,
      'belfry add ping --every 5m --url https://example.com/health --retries 2',
      'belfry add report --script report.py --arg --all --secret API_KEY < key.txt',
    ],
    flags: [
      { spec: '--replace', help: 'take the place of a task of this name, and keep its history' },
      DRY_RUN,
      ...TASK_FLAGS,
    ],
    async run({ args: [name], flags, session }) {
      const { fieldsFromFlags } = await import('../task-fields')
      const fields = await fieldsFromFlags(flags)
      if (fields.args && fields.function) fields.args = asJsonValues(fields.args as string[])
      const task = await session.call('tasks.add', { ...fields, name, replace: flags.replace, dryRun: flags.dryRun })
      return saved(session, flags.dryRun ? 'Would save' : flags.replace ? 'Saved' : 'Added', task)
    },
  }),

  set: verb<[name: string], Record<string, unknown> & { unset?: string[]; dryRun?: boolean }>({
    takes: '<name>',
    offers: 'tasks',
    summary: "Change some of a task's keys; a list is replaced, and a map is merged",
    examples: [
      `belfry set backup --cron '0 3 * * *' --timeout 2h`,
      'belfry set backup --unset timeout --unset env.DEBUG',
    ],
    flags: [
      {
        spec: '--unset <key>',
        help: 'remove a key, or one entry of a map such as env.A (repeatable)',
        kind: 'list',
        offers: FLAG_KEYS.map(kebabCase),
      },
      DRY_RUN,
      ...TASK_FLAGS,
    ],
    async run({ args: [name], flags, session }) {
      const { fieldsFromFlags, keyToUnset } = await import('../task-fields')
      const fields = await fieldsFromFlags(flags)
      const unset = (flags.unset ?? []).map(keyToUnset)
      if (Object.keys(fields).length + unset.length === 0) throw wrongCall('give a flag to change, or --unset KEY')
      if (fields.args && !unset.includes('function')) {
        const isCall = fields.function ?? (await session.call('tasks.show', { name })).function
        if (isCall) fields.args = asJsonValues(fields.args as string[])
      }
      const task = await session.call('tasks.set', { ...fields, name, unset, dryRun: flags.dryRun })
      return saved(session, flags.dryRun ? 'Would change' : 'Changed', task)
    },
  }),

  rename: verb<[name: string, to: string]>({
    takes: '<old> <new>',
    offers: 'tasks',
    summary: 'Rename a task; its history and the tasks that run after it follow',
    examples: [`belfry rename backup 'nightly backup'`],
    async run({ args: [name, to], session }) {
      const task = await session.call('tasks.rename', { name, to })
      return { value: task, text: (view) => view.lines([`Renamed ${name} to ${task.name}`]) }
    },
  }),

  remove: selecting(
    'remove',
    'Remove tasks, and stop their runs; "restore" brings one back',
    async (session, selection) => {
      const result = await session.call('tasks.remove', selection)
      return {
        value: result,
        text: (view) => view.lines(result.removed.map((name) => `Removed ${name}`)),
        notes: result.dependents.map((name) =>
          asWarning(`${name} runs after a task that is now gone: change its "after"`),
        ),
      }
    },
  ),

  enable: selecting('enable', 'Let tasks run on their schedules', async (session, selection) => {
    const tasks = await session.call('tasks.enable', selection)
    const notes = await notesOnSaving(session, tasks)
    return { value: tasks, text: (view) => view.lines(tasks.map(({ name }) => `Enabled ${name}`)), notes }
  }),

  disable: selecting('disable', 'Let tasks run only by hand; a run under way finishes', async (session, selection) => {
    const tasks = await session.call('tasks.disable', selection)
    return { value: tasks, text: (view) => view.lines(tasks.map(({ name }) => `Disabled ${name}`)) }
  }),

  list: verb<[], { group?: string }>({
    summary: 'List the tasks, each with its next time and last run',
    examples: ['belfry list', 'belfry list --group crontab --json'],
    flags: [GROUP],
    async run({ flags: { group, json }, session }) {
      const tasks = await session.listTasks({ group })
      if (json) return { value: tasks }
      const facts = Array.from(tasks, ({ name, problem, warnings }) => ({ name, problem, warnings }))
      const broken = facts.filter(({ problem }) => problem).length
      const notes = await notesOnSaving(session, tasks)
      if (broken > 0) notes.push(`${counted(broken, 'task')} with a problem: "belfry why NAME" says what to do.`)
      for (const { name, warnings = [] } of facts) notes.push(...warnings.map((text) => `Warning: ${name}: ${text}`))
      if (facts.length === 0) {
        notes.push(group ? `No task is in the group ${group}.` : 'No tasks: see "belfry add --help".')
      }
      return { text: (view) => view.taskTable(tasks), notes }
    },
  }),

  show: verb<[name: string]>({
    takes: '<name>',
    offers: 'tasks',
    summary: 'Show every key of a task, with its next times',
    examples: ['belfry show backup'],
    async run({ args: [name], session }) {
      const task = await session.call('tasks.show', { name })
      return { value: task, text: (view) => view.taskDetails(task) }
    },
  }),
}
