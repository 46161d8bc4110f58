import { isDeepStrictEqual } from 'node:util'
import { DAY, HOUR, MINUTE, parseDuration, SECOND } from '../../../src-shared/duration'
import type { Text } from '../../../src-shared/messages/message'
import { Moments } from '../../../src-shared/messages/moments'
import type { Clock } from '../clock'
import type { Overdue } from '../model/alert'
import { durationOf, isFailure, VERDICTS, type RunRecord } from '../model/run'
import { isByHand } from '../runs/policy'
import type { RunQueue } from '../runs/run-queue'
import type { LiveRun } from '../runs/run-state'
import type { RunStore } from '../runs/run-store'
import type { SchedulerState, StateTable } from '../runs/scheduler-state'
import type { DowntimeLog } from '../scheduler/downtime-log'
import type { Scheduler } from '../scheduler/scheduler'
import { asFailure, type Services } from '../scheduler/services'
import type { Snoozes } from '../scheduler/snoozes'
import type { Catalog, Entry } from '../task/catalog'
import { linksOf } from '../task/links'
import { explainOverdue } from '../why/overdue'
import { deadline, followSnooze, isHeld, type Hold } from './holds'
import type { Told } from './policy'

const LONGEST_WAIT = DAY
const LONGEST_RUN = HOUR
/** After a gap: how long catching up may take to begin, and how long a condition such as the network to come back. */
const AFTER_GAP = { start: 3 * SECOND, conditions: 2 * MINUTE }

interface Dependencies {
  clock: Clock
  catalog: Catalog
  runs: RunStore
  queue: RunQueue
  state: SchedulerState
  scheduler: Scheduler
  downtime: DowntimeLog
  services: Services
  snoozes: Snoozes
  scheduling: boolean
}

export interface Assessment {
  overdue?: Overdue
  /** It is overdue, but a gap has just ended, and what follows may yet put that right. */
  isCatchingUp?: boolean
  /** The earliest that time alone can change this. */
  until: number
}

/** Kept only for a task that has `expect`, or has been snoozed. */
interface Counted {
  /** What `expect` counts from: as a rule its last success, which the history may drop. */
  from?: number
  snoozes: Hold[]
}

const NEVER: Assessment = { until: Infinity }

/** Whether a task is failing or overdue, worked out from the engine's records. The window, `why` and alerts ask here. */
export class Health {
  private readonly counted: StateTable<Counted>

  constructor(private readonly deps: Dependencies) {
    this.counted = deps.state.table('expect')
  }

  /** Remembers an outcome that the history would not show as the last, or would prune, as that of a failing service. */
  noteOutcome({ id, task }: Entry, run: RunRecord): void {
    if (!VERDICTS.includes(run.status)) return
    const { runs, state } = this.deps
    const isPlain = !task?.keepAlive && runs.list({ taskId: id, limit: 1 })[0]?.id === run.id
    state.setFor('verdict', id, isPlain ? undefined : run.id)
  }

  /** The task's last failure, unless it has succeeded since. A run that is still being tried again has not failed. */
  failureOf(taskId: string): RunRecord | undefined {
    const { runs, queue, catalog, services } = this.deps
    // A service fails by ending again and again, whatever its exit code.
    if (catalog.get(taskId)?.task?.keepAlive) {
      const ended = runs.get(services.failureOf(taskId) ?? 0)
      return ended && asFailure(ended)
    }
    const recent = runs.summary(taskId)?.recent
    const hasSucceeded = recent?.find((status) => VERDICTS.includes(status)) === 'succeeded'
    if (!recent || (hasSucceeded && !runs.lastVerdict(taskId))) return undefined
    const retries = queue.runsOf(taskId).flatMap(({ record }) => (record.attempt > 1 ? record : []))
    const limit = retries.reduce((count, { attempt }) => count + attempt - 1, 1)
    const newest = runs
      .list({ taskId, statuses: VERDICTS, limit })
      .find((run) => !retries.some(({ dueAt, trigger }) => dueAt === run.dueAt && trigger === run.trigger))
    const verdict = runs.outlasting(newest)
    return verdict && isFailure(verdict.status) ? verdict : undefined
  }

  /** While it catches up, a task is overdue only if it already was before the gap. */
  overdueOf(entry: Entry): Overdue | undefined {
    const { state, scheduling } = this.deps
    const { overdue, isCatchingUp } = this.assess(entry)
    const isExcused = isCatchingUp && scheduling && state.table<Told>('told').get(entry.id)?.overdueAt === undefined
    return isExcused ? undefined : overdue
  }

  /** Why it is overdue, and what to do about it. */
  explainOverdue(entry: Entry): { reason: Text; remedy: Text; run?: RunRecord } | undefined {
    const overdue = this.overdueOf(entry)
    if (!overdue || !entry.task) return undefined
    const { scheduler, clock, runs } = this.deps
    return { ...explainOverdue(overdue, entry.task, new Moments(scheduler.zone, clock.now()), runs), run: overdue.run }
  }

  /** The ids of the tasks that time alone can make overdue. */
  atRisk(): string[] {
    const expected = [...this.counted.entries()].map(([id]) => id)
    return [...expected, ...this.deps.queue.all().map(({ record }) => record.taskId)]
  }

  /** Keeps what the rules count from, after an edit, a snooze or, given `succeededAt`, a success. */
  remember({ id, task }: Entry, succeededAt?: number): void {
    const { snoozes, clock } = this.deps
    const old = this.counted.get(id)
    const until = snoozes.until(id)
    if (!task || (!old && task.expect === undefined && until === undefined)) return
    const from = expectOf(task) === undefined ? undefined : (succeededAt ?? this.countsFrom(id))
    const counted = { from, snoozes: followSnooze(old?.snoozes ?? [], until, clock.now()) }
    if (isDeepStrictEqual([old?.from, old?.snoozes ?? []], [from, counted.snoozes])) return
    this.counted.set(id, from === undefined && counted.snoozes.length === 0 ? undefined : counted)
  }

  assess({ id, task }: Entry): Assessment {
    if (!task?.enabled || task.expect === 'never' || task.keepAlive) return NEVER
    const expect = expectOf(task)
    const runs = this.deps.queue.runsOf(id).filter(({ record }) => !isByHand(record) || this.isInTheWay(record))
    if (expect === undefined && runs.length === 0) return NEVER
    const now = this.deps.clock.now()
    const holds = this.holdsOf(id)
    if (isHeld(holds, now)) return { until: deadline(now, 1, holds) }
    if (expect !== undefined) return this.assessExpect(id, expect, holds, now)
    const all = runs.map((run) => this.assessRun(run, holds, now))
    return all.find(({ overdue }) => overdue) ?? { until: Math.min(...all.map(({ until }) => until)) }
  }

  /** Whether the task's own runs are being skipped for this one. */
  private isInTheWay({ id, taskId, status }: RunRecord): boolean {
    if (status !== 'running') return false
    const [skipped] = this.deps.runs.list({ taskId, statuses: ['skipped'], limit: 1 })
    return skipped?.cause?.kind === 'overlap' && skipped.cause.run === id && !isByHand(skipped)
  }

  private countsFrom(taskId: string): number {
    const { clock, runs, scheduler } = this.deps
    const now = clock.now()
    // Either time lies ahead only if the clock has been set back.
    const { enabledAt: stored = Infinity } = scheduler.stateOf(taskId) ?? {}
    const enabledAt = stored > now ? undefined : stored
    const success =
      this.counted.get(taskId)?.from ?? runs.list({ taskId, statuses: ['succeeded'], limit: 1 })[0]?.endedAt
    return Math.min(now, Math.max(success ?? enabledAt ?? now, enabledAt ?? 0))
  }

  private holdsOf(taskId: string): Hold[] {
    const { gaps, pausedAt, pausedUntil } = this.deps.downtime
    const pause = pausedAt === undefined ? [] : [{ from: pausedAt, to: pausedUntil }]
    return [...gaps.filter(({ kind }) => kind === 'paused'), ...pause, ...(this.counted.get(taskId)?.snoozes ?? [])]
  }

  private get gapEnd(): number {
    return this.deps.downtime.gaps.at(-1)?.to ?? -Infinity
  }

  private assessExpect(taskId: string, expect: number, holds: Hold[], now: number): Assessment {
    const { queue, runs } = this.deps
    const since = this.countsFrom(taskId)
    const due = deadline(since, expect, holds)
    if (now < due) return { until: due }
    const overdue = {
      kind: 'expect',
      since,
      expect,
      run: queue.currentOf(taskId)?.record ?? runs.latest(taskId),
    } as const
    const isCatchingUp = this.isCatchingUp(taskId, Math.min(expect, AFTER_GAP.conditions), now)
    return { overdue, isCatchingUp, until: isCatchingUp ? now + AFTER_GAP.start : Infinity }
  }

  /** Whether a run from the last gap, of the task or of one that it runs after, may still bring it a success. */
  private isCatchingUp(taskId: string, conditionsGrace: number, now: number): boolean {
    const { catalog, queue } = this.deps
    const { gapEnd } = this
    if (now < gapEnd + AFTER_GAP.start) return true
    const mayBringSuccess = (run: LiveRun): boolean => {
      const { dueAt, trigger, status } = run.record
      if (dueAt > gapEnd + (trigger === 'after' ? LONGEST_RUN : AFTER_GAP.start)) return false
      if (status === 'running') return !this.assessRun(run, [], now).overdue
      return now < gapEnd + (status === 'queued' ? LONGEST_RUN : conditionsGrace)
    }
    const chain = new Set([taskId])
    for (const id of chain) {
      if (queue.runsOf(id).some(mayBringSuccess)) return true
      for (const { name } of linksOf(catalog.get(id)?.fields)) chain.add(catalog.find(name)?.id ?? id)
    }
    return false
  }

  private assessRun({ record: run, state }: LiveRun, holds: Hold[], now: number): Assessment {
    if (state.kind !== 'running') return this.assessWait(run, holds, now)
    if (run.status === 'paused') return NEVER
    const took = state.execution.elapsed
    // The history is read only for a run that has already been long.
    const longest = took < LONGEST_RUN ? undefined : this.longestSuccess(run.taskId)
    // A run by hand gets as long as those behind it would get to wait.
    const least = isByHand(run) ? LONGEST_WAIT : LONGEST_RUN
    const due = deadline(now - took, Math.max(least, 2 * (longest ?? 0)), holds)
    return now < due ? { until: Math.ceil(due) } : { overdue: { kind: 'running', run, took, longest }, until: Infinity }
  }

  private assessWait(run: RunRecord, holds: Hold[], now: number): Assessment {
    const dueFrom = (start: number): number => deadline(start, LONGEST_WAIT, holds)
    // A catch-up begins to wait when its gap ends, and the pause before a retry is no wait at all.
    const start = Math.max(run.dueAt, run.gap?.to ?? 0, run.notBefore ?? 0)
    const due = now < dueFrom(start) ? dueFrom(start) : dueFrom(this.couldStartFrom(run.taskId, start))
    if (now < due) return { until: due }
    const settled = this.gapEnd + (run.status === 'queued' ? LONGEST_RUN : AFTER_GAP.conditions)
    return { overdue: { kind: 'waiting', run }, isCatchingUp: now < settled, until: now < settled ? settled : Infinity }
  }

  /** A run is not kept waiting by a day off, nor while the runs ahead of it are getting done. */
  private couldStartFrom(taskId: string, start: number): number {
    const { runs, scheduler } = this.deps
    const [last] = runs.list({ taskId, statuses: [...VERDICTS, 'stopped'], limit: 1 })
    return Math.max(scheduler.permittedFrom(taskId, start), last?.endedAt ?? 0)
  }

  private longestSuccess(taskId: string): number | undefined {
    const successes = this.deps.runs.list({ taskId, statuses: ['succeeded'], limit: Infinity })
    if (successes.length === 0) return undefined
    return successes.reduce((longest, run) => Math.max(longest, durationOf(run) ?? 0), 0)
  }
}

function expectOf({ expect }: { expect?: string }): number | undefined {
  return expect === undefined || expect === 'never' ? undefined : parseDuration(expect)
}
