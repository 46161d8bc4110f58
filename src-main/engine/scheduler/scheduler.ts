import { SECOND } from '../../../src-shared/duration'
import { textOf } from '../../../src-shared/errors'
import type { Cancel, Clock } from '../clock'
import type { When } from '../model/task'
import type { RunRequest } from '../runs/policy'
import type { RunQueue } from '../runs/run-queue'
import type { RunStore } from '../runs/run-store'
import type { Catalog, Entry } from '../task/catalog'
import type { Timers } from '../timers/timers'
import { calendarStamp, compileSchedule } from '../triggers/schedule'
import type { Schedule, ScheduleContext } from '../triggers/types'
import type { DowntimeLog } from './downtime-log'
import type { EditBacklog } from './edit-backlog'
import { applyMissed, Spread } from './misfires'
import { afterEdit, hasStalled, type ScheduleState } from './schedule-state'

/** How long before its due time a run's process is spawned and held. */
const PRESPAWN_LEAD = 2 * SECOND
const RETRY_AFTER_FAULT = 10 * SECOND

interface Dependencies {
  clock: Clock
  timers: Timers
  catalog: Catalog
  runs: RunStore
  queue: RunQueue
  downtime: DowntimeLog
  backlog: EditBacklog
}

/** A due time, and the one after it. */
type DueTimes = [first: number, second: number | null]

interface Plan {
  schedule: Schedule
  /** The first due time that has no outcome yet. */
  next: number | null
  cancelTimer: Cancel | undefined
}

/** Works out when each task is due, and hands each due time to the run queue exactly once. */
export class Scheduler {
  private readonly plans = new Map<string, Plan>()
  /** The `calendarStamp` of each task that reads a calendar file. */
  private readonly stamps = new Map<string, string>()
  private isFiring = false
  /** The tasks whose timers ran out or were reset while it was not firing. Until it first fires, no task has a timer. */
  private untimed: Set<string> | undefined
  private readonly spread = new Spread()

  constructor(
    private readonly deps: Dependencies,
    public zone: string,
  ) {}

  stateOf(id: string): ScheduleState | undefined {
    return this.deps.runs.state.get<ScheduleState>('bookmark', id)
  }

  /** Counts the task's edits, so that an editor can tell that it has changed elsewhere. */
  revisionOf(id: string): number {
    return this.stateOf(id)?.revision ?? 0
  }

  contextOf(id: string | undefined): ScheduleContext {
    return this.contextFrom(id, id === undefined ? undefined : this.stateOf(id))
  }

  /** What the task's context would be if it were saved now, enabled, with these keys. */
  contextAfterEdit(entry: Entry, when: When): ScheduleContext {
    const task = { ...when, name: entry.name, enabled: true }
    const edited = { ...entry, task, fields: task }
    return this.contextFrom(entry.id, afterEdit(this.stateOf(entry.id), edited, this.deps.clock.now()))
  }

  private contextFrom(id: string | undefined, state: ScheduleState | undefined): ScheduleContext {
    const { anchor = this.deps.clock.now(), lastEnded, served, pinned } = state ?? {}
    const isBusy = id !== undefined && this.deps.queue.runsOf(id).length > 0
    return {
      machineZone: this.zone,
      // Format 1 may hold a fraction of a millisecond, from a file's time.
      anchor: Math.floor(anchor),
      lastEnded: isBusy ? Infinity : lastEnded && Math.floor(lastEnded),
      seed: id,
      served,
      pinnedAt: pinned?.to,
    }
  }

  /** An enabled task's schedule, with its first due time that has no outcome yet. */
  planOf({ id, task }: Entry): Plan | undefined {
    const known = this.plans.get(id)
    if (known || !task?.enabled) return known
    try {
      const stamp = calendarStamp(task)
      if (stamp !== '') this.stamps.set(id, stamp)
      const { cursor = this.deps.clock.now() } = this.stateOf(id) ?? {}
      const schedule = compileSchedule(task, this.contextOf(id))
      const plan = { schedule, next: schedule.next(cursor), cancelTimer: undefined }
      this.plans.set(id, plan)
      this.deps.catalog.setProblem(id, 'schedule', undefined)
      return plan
    } catch (error) {
      this.deps.catalog.setProblem(id, 'schedule', textOf(error))
      return undefined
    }
  }

  /** Now if the task's calendar permits today, or never will again; else the start of the next day that it does. */
  permittedFrom(id: string, now: number): number {
    const entry = this.deps.catalog.get(id)
    return (entry && this.planOf(entry)?.schedule.permittedFrom(now)) ?? now
  }

  forget(id: string): void {
    this.plans.get(id)?.cancelTimer?.()
    this.plans.delete(id)
    this.stamps.delete(id)
  }

  /** Due times that pass while it is not firing are caught up on once it is. */
  setFiring(isFiring: boolean): void {
    const { catalog } = this.deps
    this.isFiring = isFiring
    if (!isFiring) return
    const entries = this.untimed ? [...this.untimed].flatMap((id) => catalog.get(id) ?? []) : catalog.all()
    this.untimed = new Set()
    for (const entry of entries) this.setTimer(entry)
  }

  /** A task began or ceased to have runs, queued or under way, which `delay` counts from. */
  followQueue(id: string): void {
    const { catalog, queue, clock } = this.deps
    const entry = catalog.get(id)
    if (entry?.task?.delay === undefined) return
    if (queue.runsOf(id).length === 0) this.amend(id, { lastEnded: clock.now() })
    this.replan(entry)
  }

  /**
   * Starts a task now for something that happened, if its `from`, `until` and `calendar` allow, and says whether they do.
   * `takeChanges` is called only then.
   */
  trigger(id: string, facts: Omit<RunRequest, 'dueAt' | 'changes'>, takeChanges?: () => string[]): boolean {
    const { catalog, clock, runs, queue } = this.deps
    const entry = catalog.get(id)
    if (!entry?.task?.enabled) return false
    const dueAt = clock.now()
    const request = { ...facts, dueAt }
    if (this.deps.backlog.hurry(id)) this.forget(id)
    const schedule = this.planOf(entry)?.schedule
    // Changed files and a finished step would not come again, so their runs wait for the end of a snooze.
    const until = facts.trigger === 'watch' || facts.trigger === 'after' ? 0 : this.deps.runs.state.snoozeEnd(id)
    if (dueAt < until) {
      runs.putUnrun(entry, request, 'skipped', { kind: 'snoozed', until })
    } else if (schedule && !schedule.inBounds(dueAt)) {
      runs.putUnrun(entry, request, 'skipped', { kind: 'bounds' })
    } else if (schedule?.permittedFrom(dueAt) !== dueAt) {
      runs.putUnrun(entry, request, 'skipped', { kind: schedule ? 'calendar' : 'broken' })
    } else {
      queue.submit(entry, { ...request, changes: takeChanges?.() })
      return true
    }
    return false
  }

  /** Follows changes to calendar files. */
  checkCalendars(now: number): void {
    const fresh = new Map<string, string>()
    for (const [id, stamp] of [...this.stamps]) {
      const entry = this.deps.catalog.get(id)
      const calendar = entry?.task?.calendar
      const key = String(calendar)
      if (!fresh.has(key)) fresh.set(key, calendarStamp({ calendar }))
      if (!entry || fresh.get(key) === stamp) continue
      // A day that was left out when it passed is not owed afterwards.
      const plan = this.plans.get(id)
      if (plan && (plan.next ?? Infinity) > now) {
        this.amend(id, { cursor: now })
        this.unstall(entry, now)
      }
      this.replan(entry)
      this.deps.queue.review(id, entry)
    }
  }

  save(id: string, state: ScheduleState): void {
    // V8 gives an object that was spread and then got more keys a hidden class of its own, of 300 bytes. A copy shares one.
    this.deps.runs.state.setFor('bookmark', id, Object.assign({}, state))
  }

  amend(id: string, changes: Partial<ScheduleState>): void {
    const state = this.stateOf(id)
    if (state) this.save(id, { ...state, ...changes })
  }

  /** A `delay` whose due time led to no run has no end to count from, so it counts from `time`. */
  unstall({ id, task }: Entry, time: number): void {
    const state = this.stateOf(id)
    if (task?.enabled && state && hasStalled(state, task)) this.amend(id, { lastEnded: time })
  }

  /** Goes on from `time`, after the cursor was moved past due times that led to no run. */
  resume(entry: Entry, time: number): void {
    this.unstall(entry, time)
    this.replan(entry)
  }

  replan(entry: Entry): void {
    this.forget(entry.id)
    this.setTimer(entry)
  }

  private setTimer(entry: Entry): void {
    this.plans.get(entry.id)?.cancelTimer?.()
    if (!this.isFiring) return void this.untimed?.add(entry.id)
    const plan = this.planOf(entry)
    if (!plan || plan.next === null) return
    const { timers, clock } = this.deps
    const dueAt = plan.next
    // Not before half the wait is over, which leaves the processor to the runs that have just begun.
    const spawnAt = dueAt - Math.min(PRESPAWN_LEAD, Math.max(0, dueAt - clock.now()) / 2)
    // Every idle task holds this closure, so it makes what else it needs only when it is called.
    plan.cancelTimer = timers.at(spawnAt, () =>
      this.retryingOnFault(entry, plan, () => this.onNearlyDue(entry, plan, dueAt)),
    )
  }

  private onNearlyDue(entry: Entry, plan: Plan, dueAt: number): void {
    const { timers, clock, runs, queue } = this.deps
    if (clock.now() < dueAt && dueAt >= runs.state.snoozeEnd(entry.id)) {
      queue.prespawn(entry, { trigger: 'schedule', dueAt })
    }
    // Worked out now, so that it adds nothing to the run's lateness.
    const following = plan.schedule.next(dueAt)
    const fire = (): void => this.retryingOnFault(entry, plan, () => this.onDue(entry, plan, [dueAt, following]))
    plan.cancelTimer = timers.at(dueAt, fire, { isPunctual: true })
  }

  private onDue(entry: Entry, plan: Plan, times: DueTimes): void {
    if (times[0] < this.deps.runs.state.snoozeEnd(entry.id)) this.fireSnoozed(entry, plan, times[0])
    else this.fire(entry, plan, times)
    if (entry.task?.delay === undefined) return this.setTimer(entry)
    this.resume(entry, this.deps.clock.now())
  }

  private retryingOnFault(entry: Entry, plan: Plan, step: () => void): void {
    if (!this.isFiring) return this.setTimer(entry)
    // An edit comes first. Handing it over sets the task's timer anew.
    if (this.deps.backlog.hurry(entry.id)) return
    try {
      step()
    } catch (error) {
      // Wait before trying again, or a fault that lasts would keep the loop spinning.
      plan.cancelTimer = this.deps.timers.afterAwake(RETRY_AFTER_FAULT, () => this.resume(entry, this.deps.clock.now()))
      throw error
    }
  }

  private fire(entry: Entry, plan: Plan, [first, second]: DueTimes): void {
    const { id, task } = entry
    const { schedule } = plan
    const { clock, runs, queue } = this.deps
    const now = clock.now()
    const { missed, toRun, isCatchUp, isLate, newest } = applyMissed(schedule, task?.missed, [first, second], now)
    plan.next = newest === first ? second : schedule.next(newest)
    const served = this.stateOf(id)?.served?.filter(([, end]) => end > newest)
    this.amend(id, { cursor: newest, served: served?.length ? served : undefined })

    const gap = isCatchUp ? this.deps.downtime.gapAt(first) : undefined
    if (missed) runs.putUnrun(entry, { trigger: 'schedule', ...missed, gap }, 'missed', { kind: 'late' })
    const permitted = isLate ? schedule.permittedFrom(now) : now
    const notBefore = isCatchUp && permitted === now ? this.spread.startAt(now, plan.next) : permitted
    for (const dueAt of toRun) {
      const request = { trigger: isCatchUp ? 'catch-up' : 'schedule', dueAt, gap } as const
      if (notBefore === null) runs.putUnrun(entry, request, 'missed', { kind: 'calendar' })
      else if (notBefore === now) queue.submit(entry, request)
      else if (permitted === now) queue.submit(entry, { ...request, notBefore })
      else queue.submit(entry, { ...request, notBefore, cause: { kind: 'calendar', until: notBefore } })
    }
  }

  /** Skips the recurring times that have passed in a snooze. An `at` would not come again, so its run waits for the end. */
  private fireSnoozed(entry: Entry, plan: Plan, first: number): void {
    const { clock, catalog, runs, queue } = this.deps
    const until = this.deps.runs.state.snoozeEnd(entry.id)
    const { cron, every, delay, ...oneOff } = catalog.taskOf(entry)
    const at = (oneOff.at && compileSchedule(oneOff, this.contextOf(entry.id)).next(first - 1)) || Infinity
    const end = at === first ? at : Math.min(clock.now(), until - 1, at - 1)
    const {
      count,
      newest: [last = first],
    } = plan.schedule.between(first - 1, end, 1)
    plan.next = plan.schedule.next(last)
    this.amend(entry.id, { cursor: last })
    const request = { trigger: 'schedule', dueAt: first } as const
    if (at === first) {
      queue.submit(entry, request)
    } else {
      runs.putUnrun(entry, count > 1 ? { ...request, count, lastDueAt: last } : request, 'skipped', {
        kind: 'snoozed',
        until,
      })
    }
  }
}
