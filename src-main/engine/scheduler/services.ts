import { DAY, MINUTE } from '../../../src-shared/duration'
import type { Clock } from '../clock'
import { isFailure, type RunRecord } from '../model/run'
import type { RunQueue } from '../runs/run-queue'
import { isRunning, type LiveRun } from '../runs/run-state'
import type { SchedulerState } from '../runs/scheduler-state'
import type { Catalog, Entry } from '../task/catalog'
import type { Timers } from '../timers/timers'

/** A service that has been up this long counts as having started well. */
const STABLE_AFTER = MINUTE
const BACKOFF = { first: 100, longest: MINUTE }
/** This many ends in a row, each before it was stable, are a failure. */
const QUICK_ENDS_TO_FAIL = 5

/** The run with which a service failed, though it may have exited with 0. */
export function asFailure(run: RunRecord): RunRecord {
  return isFailure(run.status) ? run : { ...run, status: 'failed', cause: { kind: 'exit', code: run.exitCode ?? 0 } }
}

/** Kept across restarts of Belfry, for a service whose last run ended too soon. */
interface Trouble {
  quickEnds: number
  /** The end that was last passed on as a failure. */
  failure?: { runId: number; at: number }
}

export interface ServiceStatus {
  /** Since it was last started by Belfry's start, by being enabled or by hand. */
  restarts: number
  /** `stop` has it kept down. */
  stopped: boolean
}

interface Dependencies {
  clock: Clock
  timers: Timers
  catalog: Catalog
  state: SchedulerState
  queue: RunQueue
}

/** Keeps the tasks that have `keepAlive` running, and tells a service that fails from one that was only restarted. */
export class Services {
  private readonly statuses = new Map<string, ServiceStatus>()
  private isOn = false

  constructor(private readonly deps: Dependencies) {}

  statusOf(taskId: string): ServiceStatus {
    return this.statuses.get(taskId) ?? { restarts: 0, stopped: false }
  }

  /** The id of the run with which the service failed, until it has recovered. */
  failureOf(taskId: string): number | undefined {
    return this.troubleOf(taskId)?.failure?.runId
  }

  start(): void {
    this.isOn = true
    for (const { id, task } of this.deps.catalog.all()) if (task?.keepAlive) this.ensure(id)
  }

  /** A service never finishes, so a quit does not wait for it. */
  stop(): void {
    const { queue } = this.deps
    this.isOn = false
    queue.stop(queue.all().filter(isServiceProcess), { kind: 'quit' })
  }

  /** Notes a start or a stop by hand. */
  setStopped(taskId: string, stopped: boolean): void {
    if (this.wanted(taskId)) this.statuses.set(taskId, { restarts: 0, stopped })
  }

  /** Follows an edit or a removal. What is running goes on as it began, unless the task was disabled. */
  review(taskId: string, before: Entry | undefined): void {
    const { catalog, queue, state } = this.deps
    const entry = catalog.get(taskId)
    if (!entry?.task?.keepAlive && !before?.fields.keepAlive) return
    if (entry?.task?.keepAlive && entry.task.enabled) return this.ensure(taskId)
    // A stop outlasts a removal, so that undoing that starts nothing.
    if (entry || !this.statusOf(taskId).stopped) this.statuses.delete(taskId)
    // A failure outlasts `disable`, so that the service is said to have recovered once it is mended and enabled.
    const failure = entry?.fields.keepAlive ? this.troubleOf(taskId)?.failure : undefined
    state.setFor('service', taskId, failure && { quickEnds: 0, failure })
    const runs = queue.runsOf(taskId)
    if (entry?.fields.enabled === false && before?.fields.enabled !== false) {
      queue.stop(runs.filter(isServiceProcess), { kind: 'disabled' })
    }
    const starts = runs.filter((run) => run.record.trigger === 'service' && !isRunning(run))
    queue.stop(starts, { kind: 'no-service' })
  }

  /** Queues a start of the task, if it is a service that should be up and has no run. */
  ensure(taskId: string, wait = 0): void {
    const { clock, queue } = this.deps
    const entry = this.wanted(taskId)
    if (!entry || !this.isOn || this.statusOf(taskId).stopped || queue.runsOf(taskId).length > 0) return
    const dueAt = clock.now()
    const at = dueAt + wait
    queue.submit(entry, {
      trigger: 'service',
      dueAt,
      ...(wait > 0 && { notBefore: at, cause: { kind: 'restart', at } }),
    })
  }

  /**
   * What a run's end counts as for alerts and followers. An ordinary run counts as it is. A service is started again,
   * and its end counts only if it makes the service fail: once, and then once a day.
   */
  outcomeOf(run: RunRecord): RunRecord | undefined {
    const { taskId, status, startedAt = 0, endedAt } = run
    const isService = run.trigger === 'service' || this.wanted(taskId) !== undefined
    // With no end, it is the recovery that `watch` reported.
    if (!isService || endedAt === undefined) return run
    if (!this.wanted(taskId) || status === 'stopped' || status === 'interrupted') return undefined

    const trouble = this.troubleOf(taskId)
    const quickEnds = endedAt - startedAt < STABLE_AFTER ? (trouble?.quickEnds ?? 0) + 1 : 0
    const wasToldToday = trouble?.failure !== undefined && Math.abs(endedAt - trouble.failure.at) < DAY
    const fails = quickEnds >= QUICK_ENDS_TO_FAIL && !wasToldToday
    const failure = fails ? { runId: run.id, at: endedAt } : trouble?.failure
    this.deps.state.setFor('service', taskId, quickEnds > 0 || failure ? { quickEnds, failure } : undefined)
    const { restarts, stopped } = this.statusOf(taskId)
    this.statuses.set(taskId, { restarts: restarts + 1, stopped })
    this.ensure(taskId, quickEnds > 0 ? Math.min(BACKOFF.first * 2 ** (quickEnds - 1), BACKOFF.longest) : 0)
    return fails ? asFailure(run) : undefined
  }

  /** Sees whether a service that was in trouble stays up. One that had failed has then recovered. */
  watch(started: LiveRun[]): void {
    const { timers, state, queue } = this.deps
    for (const run of started) {
      const { taskId } = run.record
      if (!this.troubleOf(taskId)) continue
      timers.afterAwake(STABLE_AFTER, () => {
        if (!isRunning(run)) return
        if (this.failureOf(taskId) !== undefined) queue.outcomes.push({ ...run.record, status: 'succeeded' })
        state.setFor('service', taskId, undefined)
      })
    }
  }

  private troubleOf(taskId: string): Trouble | undefined {
    return this.deps.state.get<Trouble>('service', taskId)
  }

  private wanted(taskId: string): Entry | undefined {
    const entry = this.deps.catalog.get(taskId)
    return entry?.task?.keepAlive && entry.task.enabled ? entry : undefined
  }
}

function isServiceProcess({ state }: LiveRun): boolean {
  return state.kind === 'running' && state.prepared.task.keepAlive === true
}
