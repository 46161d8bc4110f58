import { BelfryError } from '../../../src-shared/errors'
import { lastToStart, RUNS_COMPARED } from '../../../src-shared/last-to-start'
import { message } from '../../../src-shared/messages/message'
import type { Work } from '../../slices'
import { factsOf } from '../store/history/frame'
import { matches, RECENT } from '../store/history/query'
import type { Checkpoint, History, RunQuery } from '../store/types'
import type { RunRequest } from './policy'
import { SchedulerState } from './scheduler-state'
import { isLive, type Cause, type RunRecord, type RunStatus } from '../model/run'

const PAGE = 500

/**
 * The history, with the changes that are on their way to it. The loop commits them once in each pass, and
 * what a full disk refuses is kept for the next.
 */
export class RunStore {
  readonly state: SchedulerState
  /** Why the last commit failed, if it did. */
  fault: unknown
  private lastId: number
  private readonly unwritten = new Map<number, RunRecord>()
  private readonly unwrittenByTask = new Map<string, Map<number, RunRecord>>()
  /** For each task, the highest id that this engine has put. */
  private readonly newestIds = new Map<string, number>()
  private readonly changed = new Map<number, RunRecord>()

  constructor(
    private readonly history: History,
    private readonly onChange: () => void,
  ) {
    this.lastId = history.lastId
    this.state = new SchedulerState(history.takeNotes(), onChange)
  }

  get hasUnwritten(): boolean {
    return this.unwritten.size > 0 || this.state.hasUnwritten
  }

  newId(): number {
    return ++this.lastId
  }

  /** Takes the ids from `first` to `last`, or as many later ones. Returns how much later they are. */
  reserveIds(first: number, last: number): number {
    const shift = Math.max(0, this.lastId + 1 - first)
    this.lastId = last + shift
    return shift
  }

  /** Whether the task has a record from `id` on, where that is an id from `newId`. It reads nothing from the disk. */
  hasNewer(taskId: string, id: number): boolean {
    return (this.newestIds.get(taskId) ?? 0) >= id
  }

  put(run: RunRecord): RunRecord {
    this.unwritten.set(run.id, run)
    this.unwrittenByTask.set(run.taskId, (this.unwrittenByTask.get(run.taskId) ?? new Map()).set(run.id, run))
    this.changed.set(run.id, run)
    if (run.trigger !== 'test' && !this.hasNewer(run.taskId, run.id)) this.newestIds.set(run.taskId, run.id)
    this.onChange()
    return run
  }

  /** Records due times that did not run. A stretch with one cause grows, so that it cannot flood the history. */
  putUnrun(
    task: { id: string; name: string },
    request: RunRequest,
    status: 'skipped' | 'missed',
    cause: Cause,
  ): RunRecord {
    const { trigger, dueAt, lastDueAt, gap } = request
    const run = {
      taskId: task.id,
      task: task.name,
      trigger,
      status,
      attempt: 1,
      dueAt,
      count: request.count,
      lastDueAt,
      cause,
      gap,
    }
    const last = this.latest(run.taskId)
    const continues =
      last?.status === run.status &&
      last.trigger === run.trigger &&
      last.trigger !== 'manual' &&
      last.attempt === run.attempt &&
      last.dueAt <= run.dueAt &&
      JSON.stringify([last.cause, last.gap]) === JSON.stringify([run.cause, run.gap])
    if (!continues) return this.put({ ...run, id: this.newId() })
    const count = (last.count ?? 1) + (run.count ?? 1)
    return this.put({ ...last, count, lastDueAt: run.lastDueAt ?? run.dueAt })
  }

  get(id: number): RunRecord | undefined {
    return this.unwritten.get(id) ?? this.history.get(id)
  }

  /** Like `get`, for an id that a user gave. */
  require(id: number): RunRecord {
    const run = this.get(id)
    if (!run) throw new BelfryError('not-found', message('scheduler.noSuchRun', { id }), 'id')
    return run
  }

  /** Highest id first. */
  list(query: RunQuery): RunRecord[] {
    const stored = this.history.list(query)
    const unwritten = query.taskId === undefined ? this.unwritten : this.unwrittenByTask.get(query.taskId)
    if (!unwritten?.size) return stored
    const fresh = [...unwritten.values()].filter((run) => matches(factsOf(run), query))
    const all = [...fresh, ...stored.filter(({ id }) => !this.unwritten.has(id))]
    return all.sort((a, b) => b.id - a.id).slice(0, query.limit)
  }

  /** `list`, a page at a time, for a limit that may be high. */
  *listAll(query: RunQuery): Work<RunRecord[]> {
    const all: RunRecord[] = []
    for (;;) {
      const limit = Math.min(PAGE, query.limit - all.length)
      const page = this.list({ ...query, before: all.at(-1)?.id ?? query.before, limit })
      if (all.push(...page) === query.limit || page.length < limit) return all
      yield
    }
  }

  /** The runs that the last engine left queued or under way, oldest first. */
  unfinished(): RunRecord[] {
    return this.history.unfinished().filter(({ id }) => !this.unwritten.has(id))
  }

  /** Another attempt for the same due time. */
  attemptOf({ taskId, dueAt, trigger }: RunRecord, attempt: number): RunRecord | undefined {
    return this.list({ taskId, since: dueAt, limit: Infinity }).find(
      (other) => other.dueAt === dueAt && other.trigger === trigger && other.attempt === attempt,
    )
  }

  /** A retry that was skipped was never made, so the failure before it stands. */
  lastAttemptMade(run: RunRecord): RunRecord {
    return (run.status === 'skipped' && this.attemptOf(run, run.attempt - 1)) || run
  }

  /** How the task's run before this one ended. */
  statusBefore({ taskId, id, attempt, dueAt }: RunRecord): RunStatus | undefined {
    const earlier = this.list({ taskId, before: id, started: true, limit: attempt })
    return earlier.find((other) => other.dueAt !== dueAt && !isLive(other.status))?.status
  }

  latest(taskId: string): RunRecord | undefined {
    return this.summary(taskId)?.last
  }

  /** The task's newest record, unless an older run outlasted it. */
  lastRun(taskId: string): RunRecord | undefined {
    return this.outlasting(this.latest(taskId))
  }

  lastStarted(taskId: string): RunRecord | undefined {
    return lastToStart(this.list({ taskId, started: true, limit: RUNS_COMPARED }))
  }

  /** The older run that ended after `run` did, as one in parallel or one that was held up may. Else `run`. */
  outlasting(run: RunRecord | undefined): RunRecord | undefined {
    if (run?.endedAt === undefined) return run
    const last = this.lastVerdict(run.taskId)
    return (last?.endedAt ?? 0) > run.endedAt ? last : run
  }

  /** The task's last run to succeed or fail, where a newer record stood by then, so that the ids do not tell. */
  lastVerdict(taskId: string): RunRecord | undefined {
    const id = this.state.get<number>('verdict', taskId)
    const run = id === undefined ? undefined : this.get(id)
    return run?.taskId === taskId ? run : undefined
  }

  /** A task's newest record, and the statuses of its newest five, newest first. */
  summary(taskId: string): ReturnType<History['summary']> {
    if (!this.unwrittenByTask.has(taskId)) return this.history.summary(taskId)
    const runs = this.list({ taskId, limit: RECENT })
    return runs[0] && { last: runs[0], recent: runs.map(({ status }) => status) }
  }

  wakeDisk(): void {
    this.history.wakeDisk()
  }

  /** Puts every change on disk, and says whether it could. */
  commit(checkpoint: Checkpoint): boolean {
    if (!this.hasUnwritten) return true
    try {
      this.state.flush((notes) => this.history.write({ runs: [...this.unwritten.values()], notes, checkpoint }))
    } catch (error) {
      this.fault = error
      return false
    }
    this.fault = undefined
    this.unwritten.clear()
    this.unwrittenByTask.clear()
    return true
  }

  /** The runs that changed since this was last asked. */
  takeChanged(): RunRecord[] {
    const changed = [...this.changed.values()]
    this.changed.clear()
    return changed
  }
}
