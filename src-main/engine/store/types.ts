import type { Text } from '../../../src-shared/messages/message'
import type { Work } from '../../slices'
import type { RunRecord, RunStatus } from '../model/run'
import type { Settings } from '../model/settings'
import type { TaskFields } from '../model/task'

/** Tells the user of something that belongs to no task, such as a restored database. */
export type Notify = (message: Text) => void

export interface TaskRow {
  /** Stays through a rename, also one made with SQL, and is never given to another task. */
  id: string
  /** Unchecked, since any SQLite tool may have written them. Columns that are NULL or blank are left out. */
  fields: TaskFields & { name: string }
  /** Why the row could not be read whole. */
  unreadable?: Text
}

export interface TaskChanges {
  put: TaskRow[]
  removed: string[]
  records?: RecordChange[]
  /** Rebuilds the file in the current format, so that no free space holds what was once stored. */
  vacuum?: boolean
}

/** Something that is kept beside the tasks, such as a shared variable. Each `kind` has names of its own. */
export interface NamedRecord {
  kind: string
  name: string
  /** Unchecked, since any SQLite tool may have written it. */
  value: Record<string, unknown>
  /** Sealed by the vault. */
  secret?: string
}

/** A record to put, or without a `value` one to delete. */
export type RecordChange = NamedRecord | { kind: string; name: string; value?: undefined; secret?: undefined }

/** What another tool did to one task. */
export interface OutsideEdit {
  id: string
  /** Absent for a task that was added. */
  before?: TaskRow
  /** Absent for a task that was deleted. */
  after?: TaskRow
}

/** Works out a save from what is stored. */
export type Plan = () => TaskChanges | Work<TaskChanges>

/** Is given a save's changes before it is made. If it then succeeds, the listener gets the very same object. */
export type ReadAhead = (changes: TaskChanges) => Work

/** `tasks.sqlite`. */
export interface TaskStore {
  /** Calls `listener` at once with every row, then with each change, whether Belfry's or another tool's. */
  subscribe(listener: (changes: TaskChanges) => void, readAhead?: ReadAhead): void
  /** Calls `listener` when another tool has changed tasks or records, just before the subscribers are called. */
  onOutsideEdit(listener: (edits: OutsideEdit[]) => void): void
  /** What other tools did while no engine ran. Only the first call returns it. */
  takeEarlierEdits(): OutsideEdit[]
  /** In the order in which they were first put. */
  records(kind: string): NamedRecord[]
  /** The rows and records that hold a secret in the clear, as SQL or format 1 left it. */
  unsealed(): { put: TaskRow[]; records: NamedRecord[] }
  /** Whether the file is in an older format, as it stays until the next save. */
  readonly isOutdated: boolean
  /** When the file was last written, before this engine opened it. */
  readonly modifiedAt: number
  /** Takes in another tool's changes now. One `stat` if there are none; never throws. */
  refresh(): void
  /**
   * Waits until the file can be replaced safely, takes in other tools' changes, then saves what `plan` returns.
   * If the file changes meanwhile, `plan` is given up and called again. If it or the save throws, nothing has
   * changed. Once the promise settles the change is on disk, and the listener has had it.
   */
  save(plan: Plan): Promise<void>
  close(): Promise<void>
}

/** The little that the scheduler needs to go on safely if the journal is lost. It is kept outside the journal. */
export interface Checkpoint {
  /** Nothing that was due after this time has been started. Absent if that is not known. */
  ranUntil?: number
  pausedAt?: number
  pausedUntil?: number
}

/** The note that the history adds, with the last checkpoint, when batches that were once confirmed may be missing. */
export const LOSS_NOTE = 'loss:'
export type HistoryLoss = Checkpoint

/** The note that the history adds when the last writes before it was opened all failed: the times of the first and last. */
export const UNWRITABLE_NOTE = 'unwritable:'
export interface Unwritable {
  failedFrom: number
  failedTo: number
}

export interface HistoryBatch {
  /** Left out, the last one stands. */
  checkpoint?: Checkpoint
  /** New records, and new versions of old ones. */
  runs: RunRecord[]
  /** The scheduler's own notes, as JSON values by key. Null deletes one. */
  notes: [key: string, value: unknown][]
}

export interface RunQuery {
  taskId?: string
  statuses?: readonly RunStatus[]
  /** Only runs that have a `startedAt`. */
  started?: boolean
  /** Only ids below this one, for paging. */
  before?: number
  /** Only runs with `dueAt` at or after this time. */
  since?: number
  /** Only runs with `dueAt` at or before this time. */
  until?: number
  limit: number
}

export interface HistoryLimits {
  perTask: number
  total: number
  logBytes: number
}

/** Whether a task needs this run, beyond those that the history keeps by itself. */
export type MustStay = (taskId: string, runId: number) => boolean

/** Runs and the scheduler's notes, in one journal so that they change together. */
export interface History {
  /** The highest run id ever written, pruned or not; 0 at first. */
  readonly lastId: number
  /** The notes as they were on opening. */
  takeNotes(): Map<string, unknown>
  /** All of it is on disk when this returns, or none and it throws. Takes the same time however long the history. */
  write(batch: HistoryBatch): void
  /** Makes a `write` that soon follows quicker. It changes nothing, and cannot fail. */
  wakeDisk(): void
  get(id: number): RunRecord | undefined
  /** Highest id first. */
  list(query: RunQuery): RunRecord[]
  /** Every run with a live status, lowest id first. */
  unfinished(): RunRecord[]
  /** A task's newest record, and the statuses of its newest five, newest first. Quick enough to ask of every task. */
  summary(taskId: string): { last: RunRecord; recent: RunStatus[] } | undefined
  /**
   * Drops the oldest finished runs past the limits, and returns their ids. For a task that `exists`, the latest
   * record, the latest started run and the latest failure stay, and so do failures up to half of its runs.
   * Costs only as much as there is to drop.
   */
  prune(limits: HistoryLimits, exists: (taskId: string) => boolean, mustStay?: MustStay): number[]
  /** Counts a log that has changed since its run's record was written. The next batch saves the new size. */
  resizeLog(id: number, bytes: number): void
  /** The runs of removed tasks whose logs must go for all logs to fit in `limit` bytes, or all such runs. */
  logsOfRemoved(limit: number, exists: (taskId: string) => boolean): number[]
  /** The oldest runs whose logs come to `bytes`, taking those of removed tasks first. */
  oldestLogs(bytes: number, exists: (taskId: string) => boolean): number[]
  /** Writes the journal anew if another program has replaced, deleted or changed it. Every write does so first. */
  repair(): void
  close(): Promise<void>
}

export interface SettingsStore {
  readonly current: Settings
  /** False while the file has a fault that may hide the user's limits on the history. Nothing may be pruned then. */
  areLimitsKnown(): boolean
  /** Checks one setting, and gives the settings as they would be with it. */
  preview(key: string, value: unknown): Settings
  /** Checks and saves one setting; null puts back its default. */
  set(key: string, value: unknown): Settings
}
