import {
  AlarmClock,
  AlarmClockOff,
  Copy,
  Pause,
  Pencil,
  Play,
  RotateCw,
  SlidersHorizontal,
  Square,
  ToggleLeft,
  ToggleRight,
  Trash,
} from '@lucide/vue'
import { defineStore } from 'pinia'
import { useI18n } from 'vue-i18n'
import type { RunView, TaskView } from '../../src-main/commands/shapes'
import type { Input } from '../../src-main/commands/table'
import { call } from '../api'
import { useNavigation } from '../navigation/store'
import { callOnce, isUnanswered } from '../state/once'
import { useSettings } from '../state/settings'
import type { Action } from '../ui/action'
import { useFeedback } from '../ui/feedback'
import { useTaskDialog } from './dialogs/store'
import { useTasks } from './store'

type TaskActions = Record<'run' | 'runWith' | 'edit' | 'toggle' | 'duplicate' | 'remove', Action> &
  Partial<Record<'stop' | 'pause' | 'restart' | 'snooze', Action>>
type RunOptions = Omit<Input<'runs.start'>, 'task'>

const MAX_NAMED = 5
const namesOf = (tasks: TaskView[]): string[] => tasks.map(({ name }) => name)
const someOf = (names: string[]): string => names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? '…' : '')

/** A run by hand that waits for its next attempt is still going, so a second one would be skipped. */
function retryInTheWay({ current, overlap = 'skip' }: TaskView): RunView | undefined {
  const isWaiting = current?.trigger === 'manual' && current.attempt > 1 && !current.startedAt
  return isWaiting && overlap === 'skip' ? current : undefined
}

/** What can be done to tasks. A refusal becomes a toast. */
export const useTaskActions = defineStore('task-actions', () => {
  const { t } = useI18n()
  const tasks = useTasks()
  const navigation = useNavigation()
  const settings = useSettings()
  const dialog = useTaskDialog()
  const feedback = useFeedback()
  const { attempt, tell, ask } = feedback
  /** A removal that is still to be answered. It gives undefined if it is refused. */
  let removal: Promise<unknown> | undefined

  function setEnabled(chosen: TaskView[], enabled: boolean): Promise<TaskView[] | undefined> {
    return attempt(call(enabled ? 'tasks.enable' : 'tasks.disable', { names: namesOf(chosen) }))
  }

  /** To enable a task also ends its snooze, which is not meant for one that is on already. */
  async function enableAll(chosen: TaskView[]): Promise<void> {
    const rest = chosen.filter(({ enabled, snoozedUntil }) => !enabled || !snoozedUntil)
    if (rest.length > 0) await setEnabled(rest, true)
  }

  /** Unlike `run`, it leaves a refusal to its caller, and the skipping of a run whose input was typed for it. */
  async function start(task: TaskView, options: RunOptions = {}): Promise<void> {
    const show = navigation.showTaskLater()
    const retry = retryInTheWay(task)
    const started = await callOnce('runs.start', { task: task.name, ...options, insteadOf: retry?.id })
    if (!started) return
    await show(task.id)
    if (!task.current || started.startedAt || (retry && started.status !== 'skipped')) return
    // The page goes on showing the earlier run, so nothing else would say what became of this one.
    const shown = await attempt(call('runs.show', { id: started.id, locale: settings.locale }))
    if (!shown?.reason) return
    const text = t('editor.summary', { label: t(`status.${shown.status}`), value: shown.reason })
    if (shown.status === 'skipped' && (options.env || options.args)) throw new Error(text)
    tell({ text })
  }

  const run = (task: TaskView, options?: RunOptions): Promise<void> => attempt(start(task, options))

  /** The page shows one run, so it asks before it ends several. */
  async function mayStopAll({ name }: TaskView): Promise<boolean> {
    const runs = await attempt(call('runs.list', { task: name, statuses: ['running', 'paused', 'queued', 'waiting'] }))
    if (!runs || runs.length < 2) return runs !== undefined
    const started = runs.filter(({ startedAt }) => startedAt).length
    return ask({
      title: t('tasks.stopAll.title', { count: runs.length }),
      text: t('tasks.stopAll.text', { started, queued: runs.length - started }),
      yes: t('tasks.stopAll.yes'),
      no: t('ui.cancel'),
    })
  }

  async function restart(task: TaskView): Promise<void> {
    if (!(await mayStopAll(task))) return
    const show = navigation.showTaskLater()
    if (await attempt(callOnce('runs.restart', { task: task.name }))) await show(task.id)
  }

  /** Starts a snooze, or ends it if all of them have one. One that is off has nothing to snooze. */
  function snoozeFor(chosen: TaskView[]): Action | undefined {
    const tasks = chosen.filter(({ enabled }) => enabled)
    if (tasks.length === 0) return undefined
    return tasks.every(({ snoozedUntil }) => snoozedUntil)
      ? { label: t('snooze.end'), icon: AlarmClock, run: () => setEnabled(tasks, true) }
      : {
          label: t('snooze.open'),
          icon: AlarmClockOff,
          run: () => (dialog.open = { kind: 'snooze', ids: tasks.map(({ id }) => id) }),
        }
  }

  async function duplicate(task: TaskView): Promise<void> {
    const show = navigation.showTaskLater()
    const copy = await attempt(callOnce('tasks.duplicate', { name: task.name }))
    if (!copy) return
    tasks.accept(copy)
    tell({ text: t('tasks.duplicated', { name: copy.name }) })
    await show(copy.id)
  }

  /** The newest removal, apply or import may be anyone's and long past, so all but a removal that is on offer needs a question. */
  async function undoLast(): Promise<void> {
    // Asked any sooner, the engine would name the change before the one that is meant.
    if (removal && !(await removal)) return
    const plan = await attempt(callOnce('tasks.undo', { dryRun: true }))
    if (!plan) return
    const lines = (['removed', 'reverted', 'restored'] as const).flatMap((what) =>
      plan[what].length > 0
        ? t(`versions.undoing.${what}`, { names: someOf(plan[what]), count: plan[what].length })
        : [],
    )
    const question = { title: t('versions.undoing'), text: lines.join('\n'), yes: t('ui.undo'), no: t('ui.cancel') }
    const isOnOffer = feedback.toasts.some(({ key, undo }) => undo && key === plan.change)
    if ((isOnOffer && plan.removed.length + plan.reverted.length === 0) || (await ask(question))) {
      await undo(plan.change)
    }
  }

  async function undo(change: string): Promise<void> {
    const undone = await attempt(callOnce('tasks.undo', { change }))
    if (!undone) return
    const { restored, reverted, removed, left } = undone
    const counts = { restored: restored.length, reverted: reverted.length, removed: removed.length }
    const lines =
      counts.reverted + counts.removed > 0
        ? [t('versions.undone', counts), someOf([...restored, ...reverted, ...removed])]
        : [t('tasks.restored', { name: restored[0] }, restored.length)]
    if (left.length > 0) lines.push(t('versions.left', { names: someOf(left) }))
    tell({ key: undone.change, text: lines.join('\n') })
  }

  function offerUndo(text: string, change: string | undefined, isOutdated?: () => boolean): void {
    tell({ key: change, text, undo: change === undefined ? undefined : () => undo(change), isOutdated })
  }

  /** Whether they were removed. */
  async function remove(chosen: TaskView[]): Promise<boolean> {
    // A removal can be undone, but the stopping of a run cannot.
    const stopsRuns = chosen.some(({ current }) => current?.startedAt)
    const question = {
      title: t('tasks.removeRunning.title'),
      text: t('tasks.removeRunning.text'),
      yes: t('tasks.removeRunning.yes'),
      no: t('ui.cancel'),
    }
    if (stopsRuns && !(await ask(question))) return false
    const names = namesOf(chosen)
    if (isUnanswered('tasks.remove', { names })) return false
    const answer = attempt(callOnce('tasks.remove', { names }))
    removal = answer
    const result = await answer
    if (removal === answer) removal = undefined
    if (!result) return false
    const { removed, ids, dependents, change } = result
    tasks.forget(ids)
    const lines = [t('tasks.removed', { name: removed[0] }, removed.length)]
    if (dependents.length > 0) lines.push(t('tasks.dependents', { names: someOf(dependents) }))
    offerUndo(lines.join('\n'), change, () => ids.every((id) => tasks.get(id)))
    return true
  }

  function actionsFor(task: TaskView): TaskActions {
    const { status, startedAt } = task.current ?? {}
    const retry = retryInTheWay(task)
    const isRepeat = task.lastRun?.startedAt && !task.lastRun.params
    const snooze = snoozeFor([task])
    // A run may take its time to end, and the engine answers only once it has.
    const labelOf = (verb: 'stop' | 'restart'): string =>
      t(isUnanswered(`runs.${verb}`, { task: task.name }) ? `tasks.${verb}.underWay` : `tasks.${verb}`)
    const control = (verb: 'stop' | 'pause' | 'resume', icon: Action['icon'], keys?: string): Action => ({
      label: verb === 'stop' ? labelOf(verb) : t(`tasks.${verb}`),
      icon,
      keys,
      run: async () =>
        (verb !== 'stop' || (await mayStopAll(task))) && attempt(callOnce(`runs.${verb}`, { task: task.name })),
    })
    return {
      run: {
        label: t(retry ? 'tasks.retryNow' : isRepeat ? 'tasks.runAgain' : 'tasks.run'),
        icon: Play,
        keys: 'Mod+Enter',
        run: () => run(task, { again: retry?.id }),
      },
      runWith: {
        label: t('runWith.open'),
        icon: SlidersHorizontal,
        run: () => (dialog.open = { kind: 'run-with', ids: [task.id] }),
      },
      ...(startedAt && {
        restart: { label: labelOf('restart'), icon: RotateCw, run: () => restart(task) },
      }),
      ...(snooze && { snooze }),
      ...(status && { stop: control('stop', Square, 'Mod+.') }),
      ...(status === 'running' && { pause: control('pause', Pause) }),
      ...(status === 'paused' && { pause: control('resume', Play) }),
      edit: { label: t('tasks.edit'), icon: Pencil, keys: 'E', run: () => navigation.go({ kind: 'edit', task }) },
      toggle: {
        label: t(task.enabled ? 'tasks.disable' : 'tasks.enable'),
        icon: task.enabled ? ToggleLeft : ToggleRight,
        run: () => setEnabled([task], !task.enabled),
      },
      duplicate: { label: t('tasks.duplicate'), icon: Copy, keys: 'Mod+D', run: () => duplicate(task) },
      remove: { label: t('tasks.remove'), icon: Trash, isDestructive: true, run: () => remove([task]) },
    }
  }

  return { start, run, snoozeFor, setEnabled, enableAll, remove, undoLast, offerUndo, actionsFor }
})
