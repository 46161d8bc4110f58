import { copyFileSync, fdatasync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { promisify } from 'node:util'
import { attempt } from '../../../../src-shared/errors'
import { message, type Text } from '../../../../src-shared/messages/message'
import { isLive, type RunRecord, type RunStatus } from '../../model/run'
import { discardDraft } from '../drafts'
import { asideName, folderMoved, pinFolder, statOf, storageError } from '../files'
import {
  LOSS_NOTE,
  UNWRITABLE_NOTE,
  type Checkpoint,
  type History,
  type HistoryBatch,
  type HistoryLimits,
  type Notify,
  type RunQuery,
  type MustStay,
} from '../types'
import { CheckpointFile } from './checkpoint'
import { compact, type Contents } from './compact'
import { decodeRun, eachRun, encodeFrame, encodeRun, placeholder, type Head, type Place, type RunFacts } from './frame'
import { HISTORY_FILE, Journal } from './journal'
import { loadJournal } from './load'
import { Pruner } from './pruner'
import { matches, RECENT } from './query'
import { RunIndex } from './run-index'
import { isSnooze, readSnoozes, saveSnoozes } from './snooze-copy'

/** The journal is compacted when it has grown by a share of its size, so that a batch bears a constant part of the cost. */
const GROWTH_SHARE = 0.25
const LEAST_GROWTH = 1024 * 1024

class JournalHistory implements History, Contents {
  lastId = 0
  stamp = 0
  readonly index = new RunIndex()
  readonly notes = new Map<string, unknown>()
  readonly corrupt = new Set<number>()
  private readonly pruner = new Pruner(this.index)
  /** The last run of each removed task that has no logs left, so that its runs are not looked through again. */
  private readonly clearedUpTo = new WeakMap<object, number | undefined>()
  private readonly checkpointFile: CheckpointFile
  private checkpoint: Checkpoint
  private readonly isInPlace: () => boolean
  /** Pruned since the last batch. A crash brings them back, only to be pruned again. */
  private dropped: number[] = []
  /** The runs whose `logBytes` in the index is newer than that on disk. */
  private readonly resized = new Set<number>()
  /** The file on disk is not what is in memory, and must be written anew before anything is appended. */
  private needsRewrite = false
  /** When writes began to fail, if the last one did. */
  private failedFrom?: number
  private compactAt = 0
  private compaction?: { steps: Generator; done: Promise<void> }

  constructor(
    private readonly home: string,
    private readonly journal: Journal,
    private readonly notify: Notify,
  ) {
    this.isInPlace = pinFolder(home)
    this.checkpointFile = new CheckpointFile(home)
    const found = loadJournal(journal, this.checkpointFile, ({ head, recordsAt }) => this.apply(head, recordsAt))
    const { stamp = 0, checkpoint = {}, unwritable } = this.checkpointFile.found ?? {}
    this.stamp = Math.max(this.stamp, stamp)
    this.checkpoint = found.loss ?? checkpoint
    for (const id of found.corrupt) this.corrupt.add(id)
    if (found.fault) notify(message(`journal.${found.fault}`, { copy: this.keepCopy() }))
    if (found.fault) for (const [key, until] of readSnoozes(home)) this.notes.set(key, until)
    if (found.end < journal.end) journal.cut(found.end)
    // As a note, the loss outlasts a crash until the batch in which the scheduler deals with it.
    if (found.loss) this.notes.set(LOSS_NOTE, found.loss)
    if (unwritable) this.notes.set(UNWRITABLE_NOTE, unwritable)
    this.failedFrom = unwritable?.failedFrom
    this.needsRewrite = found.fault !== undefined
    this.planCompaction(found.compactedEnd)
    discardDraft(journal.path)
    this.repair()
  }

  /** Returns a sentence that says where the copy is. */
  private keepCopy(): Text {
    const { path } = this.journal
    const aside = asideName(path, 'damaged')
    try {
      if (!statOf(path)?.size) return ''
      copyFileSync(path, aside)
      return message('journal.kept', { path: aside })
    } catch (error) {
      return message('journal.notKept', { cause: storageError('save', aside, error).text })
    }
  }

  private apply(head: Head, recordsAt: number): void {
    this.lastId = Math.max(this.lastId, head.lastId)
    this.stamp = Math.max(this.stamp, head.stamp ?? 0)
    if (head.dropped.length > 0) this.index.drop(head.dropped)
    eachRun(head, recordsAt, (run) => this.pruner.wrote(this.index.put(run)))
    for (const [key, value] of head.notes) {
      if (value === null) this.notes.delete(key)
      else this.notes.set(key, value)
    }
  }

  takeNotes(): Map<string, unknown> {
    return new Map(this.notes)
  }

  repair(): void {
    // If it fails, the next write tries again, and says why.
    if (this.isInPlace()) attempt(() => this.rewriteIfNeeded())
  }

  /** What a running engine knows is newer than any file that another program can have put in the journal's place. */
  private rewriteIfNeeded(): void {
    if (!this.needsRewrite && !this.journal.isUntouched) {
      this.needsRewrite = true
      this.notify(message('journal.replaced', { copy: this.keepCopy() }))
    }
    if (!this.needsRewrite) return
    this.compaction?.steps.return(undefined)
    Array.from(compact(this.journal, this))
    this.needsRewrite = false
    this.planCompaction(this.journal.end)
    this.checkpointFile.save(this.stamp, this.checkpoint)
  }

  write({ runs, notes, checkpoint = this.checkpoint }: HistoryBatch): void {
    if (runs.length + notes.length + this.dropped.length + this.resized.size === 0) return
    const isInPlace = this.isInPlace()
    // The open file moved with its folder, so the ends of the runs under way can still be recorded there.
    if (!isInPlace && runs.some(({ id, status }) => status === 'running' && this.index.get(id)?.started !== true)) {
      throw folderMoved(this.home)
    }
    const lastId = runs.reduce((highest, { id }) => Math.max(highest, id), this.lastId)
    const stamp = Math.max(this.stamp + 1, Date.now())
    const resized = [...this.resized].flatMap((id) => this.get(id) ?? [])
    const records = [...resized, ...runs].map(encodeRun)
    const frame = encodeFrame({ lastId, stamp, runs: records, notes, dropped: this.dropped }, false, this.journal.end)
    let start: number
    try {
      if (isInPlace) this.rewriteIfNeeded()
      start = this.journal.append(frame.bytes)
    } catch (error) {
      // Else the next engine would take this time for one in which Belfry was not running.
      const failures = { failedFrom: (this.failedFrom ??= Date.now()), failedTo: Date.now() }
      if (isInPlace && !this.notes.has(LOSS_NOTE)) {
        this.checkpointFile.save(this.stamp, { ...this.checkpoint, ...failures })
      }
      throw storageError('save', this.journal.path, error)
    }
    this.failedFrom = undefined
    this.dropped = []
    this.resized.clear()
    this.apply(frame.head, start + frame.recordsAt)
    if (!isInPlace) return
    this.checkpointFile.save(stamp, (this.checkpoint = checkpoint))
    if (notes.some(isSnooze)) saveSnoozes(this.home, this.notes)
    if (this.journal.end < this.compactAt || this.compaction) return
    const steps = compact(this.journal, this)
    this.compaction = { steps, done: this.compactInBackground(steps) }
  }

  wakeDisk(): void {
    this.journal.wakeDisk()
  }

  private async compactInBackground(steps: ReturnType<typeof compact>): Promise<void> {
    try {
      await nextTurn()
      for (const draft of steps) {
        await (draft === undefined ? nextTurn() : promisify(fdatasync)(draft))
        if (!this.isInPlace() || !this.journal.isUntouched) break
      }
    } catch {
      // As on a full disk. Nothing is lost, and it is tried again when the journal has grown as much again.
    }
    this.planCompaction(this.journal.end)
    this.compaction = undefined
  }

  private planCompaction(size: number): void {
    this.compactAt = size + Math.max(LEAST_GROWTH, size * GROWTH_SHARE)
  }

  private record(run: RunFacts & Place): RunRecord {
    const record = this.corrupt.has(run.id) ? undefined : decodeRun(run, this.journal.read(run.offset, run.length))
    if (record?.logBytes && run.logBytes === 0) record.isLogGone = true
    if (record && run.logBytes !== (record.logBytes ?? 0)) record.logBytes = run.logBytes
    return record ?? placeholder(run)
  }

  get(id: number): RunRecord | undefined {
    const run = this.index.get(id)
    return run && this.record(run)
  }

  list(query: RunQuery): RunRecord[] {
    const { taskId, before = Infinity, limit } = query
    const found: RunRecord[] = []
    if (limit <= 0) return found
    this.index.descend(taskId, before, (run) => {
      if (matches(run, query)) found.push(this.record(run))
      return found.length < limit
    })
    return found
  }

  unfinished(): RunRecord[] {
    return [...this.index.live].sort((one, other) => one - other).flatMap((id) => this.get(id) ?? [])
  }

  summary(taskId: string): { last: RunRecord; recent: RunStatus[] } | undefined {
    let last: RunRecord | undefined
    const recent: RunStatus[] = []
    this.index.descend(taskId, Infinity, (run) => {
      last ??= this.record(run)
      return recent.push(run.status) < RECENT
    })
    return last && { last, recent }
  }

  prune(limits: HistoryLimits, exists: (taskId: string) => boolean, mustStay?: MustStay): number[] {
    const ids = this.pruner.prune(limits, exists, mustStay)
    for (const id of ids) this.dropped.push(id)
    return ids
  }

  resizeLog(id: number, logBytes: number): void {
    const run = this.index.get(id)
    if (!run || run.logBytes === logBytes) return
    this.index.put({ ...run, logBytes })
    // A run that is under way is written again when it ends.
    if (!isLive(run.status)) this.resized.add(id)
  }

  logsOfRemoved(limit: number, exists: (taskId: string) => boolean): number[] {
    const { index } = this
    const ids: number[] = []
    let excess = index.logBytes - limit
    for (const [taskId, task] of index.tasks) {
      if (excess <= 0) break
      if (exists(taskId) || this.clearedUpTo.get(task) === task.ids.at(-1)) continue
      for (const id of task.ids) {
        const { logBytes, status } = index.get(id) as RunFacts
        if (excess > 0 && logBytes > 0 && !isLive(status) && ids.push(id)) excess -= logBytes
      }
      if (excess > 0 && !task.ids.some((id) => index.live.has(id))) this.clearedUpTo.set(task, task.ids.at(-1))
    }
    return ids
  }

  oldestLogs(bytes: number, exists: (taskId: string) => boolean): number[] {
    const ids: number[] = []
    for (const ofExisting of [false, true]) {
      this.index.ascend(0, ({ id, taskId, logBytes }) => {
        if (bytes > 0 && logBytes > 0 && exists(taskId) === ofExisting && ids.push(id)) bytes -= logBytes
        return bytes > 0
      })
    }
    return ids
  }

  async close(): Promise<void> {
    try {
      this.repair()
      this.write({ runs: [], notes: [] })
    } catch {
      // Only what was pruned is unwritten, and the next engine prunes it again.
    }
    await this.compaction?.done
    this.journal.close()
  }
}

export async function openHistory({ home, notify }: { home: string; notify: Notify }): Promise<History> {
  const path = join(home, HISTORY_FILE)
  let journal: Journal | undefined
  try {
    journal = new Journal(path)
    return new JournalHistory(home, journal, notify)
  } catch (error) {
    journal?.close()
    throw storageError('read', path, error)
  }
}
