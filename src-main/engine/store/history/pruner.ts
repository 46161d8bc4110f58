import { isFailure, isLive } from '../../model/run'
import type { HistoryLimits, MustStay } from '../types'
import type { RunFacts } from './frame'
import type { RunIndex, TaskRuns } from './run-index'

/** A run that had to stay may be free to go later, as its task has run again. It is met again after this many prunes. */
const RESTART_EVERY = 100

type Limit = 'total' | 'logBytes'

export class Pruner {
  /** The tasks that may be past `perTask`. */
  private readonly grown = new Set<TaskRuns>()
  private perTask = Infinity
  /** The id at which the walk from the oldest run goes on, so that it does not pass the runs that must stay each time. */
  private from: Record<Limit, number> = { total: 0, logBytes: 0 }
  private prunes = 0

  constructor(private readonly index: RunIndex) {}

  wrote(task: TaskRuns): void {
    if (task.ids.length > this.perTask) this.grown.add(task)
  }

  /** Drops what is past the limits from the index, oldest first, and returns the ids. */
  prune(limits: HistoryLimits, exists: (taskId: string) => boolean, mustStay?: MustStay): number[] {
    const { index } = this
    const dropped = new Set<number>()
    const taken = new Map<TaskRuns, { runs: number; failures: number }>()
    const left = { total: index.count, logBytes: index.logBytes }

    /** A failure stays while failures are at most half of `kept`: by default, of what its task would have left. */
    function take({ id, taskId, status, logBytes }: RunFacts, kept?: number): boolean {
      if (dropped.has(id) || isLive(status)) return false
      const task = index.tasks.get(taskId) as TaskRuns
      const gone = taken.get(task) ?? { runs: 0, failures: 0 }
      const isLatest = id === task.ids.at(-1) || id === task.lastStarted || id === task.lastFailure
      const isRare =
        isFailure(status) && 2 * (task.failures - gone.failures) <= (kept ?? task.ids.length - gone.runs - 1)
      if ((isLatest || isRare || mustStay?.(taskId, id)) && exists(taskId)) return false
      taken.set(task, { runs: gone.runs + 1, failures: gone.failures + Number(isFailure(status)) })
      dropped.add(id)
      left.total--
      left.logBytes -= logBytes
      return true
    }

    for (const task of limits.perTask === this.perTask ? this.grown : index.tasks.values()) {
      let excess = task.ids.length - limits.perTask
      for (let at = 0; excess > 0 && at < task.ids.length; at++) {
        if (take(index.get(task.ids[at] as number) as RunFacts, limits.perTask)) excess--
      }
    }
    this.perTask = limits.perTask
    this.grown.clear()

    if (++this.prunes % RESTART_EVERY === 0) this.from = { total: 0, logBytes: 0 }
    for (const limit of ['total', 'logBytes'] as const) {
      const walk = (from: number, kept?: number): void => {
        if (left[limit] <= limits[limit]) return
        index.ascend(from, (run) => {
          if (limit === 'total' || run.logBytes > 0) take(run, kept)
          this.from[limit] = run.id + 1
          return left[limit] > limits[limit]
        })
      }
      const resumedAt = this.from[limit]
      walk(resumedAt)
      if (resumedAt > 0) walk(0)
      // The limit comes before the failures' share.
      walk(0, 0)
    }

    const ids = [...dropped].sort((one, other) => one - other)
    index.drop(ids)
    return ids
  }
}
