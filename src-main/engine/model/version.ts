import { isDeepStrictEqual } from 'node:util'
import type { TaskFields } from './task'

/** Who changed a task. */
export const AUTHORS = ['window', 'command', 'api', 'apply', 'import', 'sql', 'backup'] as const
export type Author = (typeof AUTHORS)[number]

export type NamedFields = TaskFields & { name: string }

/** How far a task's schedule had got, as only the scheduler reads it. */
export type Snapshot = Record<string, unknown>

/**
 * What a change did to one task. Only the state before it is stored: the state after is the next step's `before`, or
 * the task as it is now. So a step can be written ahead of its save, and one whose save never happened changes nothing.
 */
export interface Step {
  id: string
  /** The task's revision after it. */
  revision: number
  /** Null if the task was not there. Its secrets are sealed. */
  before: NamedFields | null
  snapshot?: Snapshot
  /** It turned the task on or off, perhaps among other things. */
  toggles?: true
}

/** One save, or one commit of another tool. It is undone as a whole. */
export interface Change {
  id: string
  at: number
  by: Author
  /** The id of the change that it took back. */
  undoes?: string
  /** It came with a backup, so it is not what was last done here, and `undo` passes it over. */
  isAdopted?: true
  steps: Step[]
}

/** The keys whose values differ. A task that is not there has none. */
export function changedKeys(before: TaskFields | null, after: TaskFields | null): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before?.[key], after?.[key]))
}

/** Turning a task on or off makes no new version of it. */
export function isSameVersion(one: TaskFields | null, other: TaskFields | null): boolean {
  return changedKeys(one, other).every((key) => key === 'enabled')
}
