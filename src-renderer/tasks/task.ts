import type { TaskView } from '../../src-main/commands/shapes'
import type { TaskFields } from '../../src-main/engine/model/task'
import type { Shown } from '../ui/status'

/** A key's value as text. A task with a problem may hold anything in any key. */
export function textOf(value: unknown): string {
  if (value === undefined || value === null) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

export function itemsOf(value: unknown): unknown[] {
  return [value ?? []].flat()
}

export function actionOf(task: TaskFields): string {
  return textOf(task.command ?? task.script ?? task.url)
}

export function hasFailed(task: TaskView): boolean {
  return task.failure !== null
}

export function needsAttention(task: TaskView): boolean {
  return task.problem !== undefined || (task.enabled && (hasFailed(task) || task.overdue))
}

/** What is wrong with a task, even while it runs again. */
export function troubleOf(task: TaskView): Shown | undefined {
  if (task.problem !== undefined) return 'problem'
  return task.failure?.status ?? (task.overdue ? 'overdue' : undefined)
}

/** The one thing to know about a task now. Of a service that keeps ending, that is not its wait for the next start. */
export function stateOf(task: TaskView): Shown {
  const isDown = task.service && task.failure && !task.current?.startedAt
  return (isDown ? undefined : task.current?.status) ?? troubleOf(task) ?? task.lastRun?.status ?? 'never'
}

/** Ignores case and width, as a search or a look-up by name should. */
export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase()
}
