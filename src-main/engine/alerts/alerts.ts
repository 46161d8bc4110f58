import { DAY, MINUTE, SECOND } from '../../../src-shared/duration'
import { message, type Text } from '../../../src-shared/messages/message'
import { Moments } from '../../../src-shared/messages/moments'
import type { Cancel, Clock } from '../clock'
import type { Events } from '../events'
import type { AlertContent } from '../model/alert'
import type { RunRecord } from '../model/run'
import type { Task } from '../model/task'
import type { Notices } from '../notices'
import type { SchedulerState, StateTable } from '../runs/scheduler-state'
import type { DowntimeLog } from '../scheduler/downtime-log'
import type { Scheduler } from '../scheduler/scheduler'
import type { Catalog, Entry } from '../task/catalog'
import type { Timers } from '../timers/timers'
import { messageAlert, noticeAlert, outcomeAlert, overdueAlert, problemAlert } from './content'
import type { Dispatcher } from './dispatcher'
import type { Health } from './health'
import type { Pinger } from './ping'
import { decide, hasDayPassed, quietUntil, type Told } from './policy'

/** How long a quit waits for alerts and pings that are on their way. */
const QUIT_GRACE = 5 * SECOND
/** Some problems, such as a folder that cannot be watched, are found again only a while after a start. */
const PROBLEMS_FOUND_AFTER = MINUTE

interface Dependencies {
  clock: Clock
  timers: Timers
  catalog: Catalog
  state: SchedulerState
  scheduler: Pick<Scheduler, 'zone'>
  downtime: DowntimeLog
  notices: Notices
  events: Events
  health: Health
  dispatcher: Dispatcher
  pinger: Pinger
  scheduling: boolean
}

/** A row that is no valid task may still say whom to tell. */
const notifyOf = ({ fields }: Entry): Task['notify'] => fields.notify as Task['notify']

/** Decides what is told. Every alert is raised inside a pass of the loop, and saved with what it was told of. */
export class Alerts {
  private readonly told: StateTable<Told>
  /** When each notice was last told, by topic. */
  private readonly toldNotices: StateTable<number>
  /** Only a task that has `expect`, or a run queued or under way, has one. */
  private readonly checks = new Map<string, { at: number; cancel: Cancel }>()
  private readonly dueChecks: string[] = []
  /** The tasks that listeners last heard were overdue. */
  private readonly shownOverdue = new Set<string>()
  private pause: { since?: number; until?: number; cancel?: Cancel } = {}
  private isWatching = false

  constructor(private readonly deps: Dependencies) {
    const { state, events, timers } = deps
    this.told = state.table('told')
    this.toldNotices = state.table('notice')
    events.on('tasks', (changed, removed) =>
      timers.soon(() => [...changed, ...removed].forEach((id) => this.followEdit(id))),
    )
    events.on('message', (run, text) => timers.soon(() => this.tellMessage(run, text)))
    events.on('status', () => timers.soon(() => this.followStatus()))
  }

  /** Call it once the tasks are loaded. */
  load(): void {
    const { dispatcher, catalog, health, timers } = this.deps
    dispatcher.load()
    for (const entry of catalog.all()) health.remember(entry)
    timers.soon(() => this.followStatus())
  }

  /** Begins to watch for what no run reports. A command that opened the store itself never does. */
  start(): void {
    const { catalog, dispatcher, timers } = this.deps
    this.isWatching = true
    dispatcher.retry()
    timers.soon(() => {
      for (const entry of catalog.all()) {
        if (entry.problem) this.followProblem(entry)
        this.watch(entry.id)
      }
      this.followStatus()
    })
    const mended = [...this.told.entries()].flatMap(([id, { problem }]) => (problem ? id : []))
    if (mended.length > 0) timers.afterAwake(PROBLEMS_FOUND_AFTER, () => mended.forEach((id) => this.followEdit(id)))
  }

  /** Overdue tasks come last, as a run that has ended in the same pass may have put one right. */
  judge(outcomes: RunRecord[]): void {
    for (const run of outcomes) this.judgeOutcome(run)
    for (const taskId of this.dueChecks.splice(0)) this.check(taskId)
  }

  /** These runs have changed, and were committed. */
  followRuns(runs: RunRecord[]): void {
    for (const taskId of new Set(runs.map(({ taskId }) => taskId))) this.watch(taskId)
  }

  /** The machine slept, or its clock was set. */
  followClock(): void {
    const { dispatcher, health, catalog } = this.deps
    dispatcher.retry()
    for (const entry of health.atRisk().flatMap((id) => catalog.get(id) ?? [])) health.remember(entry)
    this.watchAll()
  }

  async close(): Promise<void> {
    const { dispatcher, pinger, clock } = this.deps
    this.isWatching = false
    await new Promise<void>((resolve) => {
      const cancel = clock.after(QUIT_GRACE, resolve)
      void Promise.all([dispatcher.flush(), pinger.flush()]).then(cancel).then(resolve)
    })
    dispatcher.close()
    pinger.close()
  }

  private get moments(): Moments {
    return new Moments(this.deps.scheduler.zone, this.deps.clock.now())
  }

  private raise(content: AlertContent, entry?: Entry, isLocal = this.deps.scheduling): void {
    const group = entry?.fields.group
    this.deps.dispatcher.raise(content, { group: typeof group === 'string' ? group : undefined, isLocal })
  }

  private setTold(taskId: string, told: Told): void {
    const text = JSON.stringify(told)
    if (text !== JSON.stringify(this.told.get(taskId) ?? {})) this.told.set(taskId, text === '{}' ? undefined : told)
  }

  private judgeOutcome(run: RunRecord): void {
    const { catalog, clock, health } = this.deps
    const entry = catalog.get(run.taskId)
    if (!entry) return
    const now = clock.now()
    health.noteOutcome(entry, run)
    if (run.status === 'succeeded') health.remember(entry, now)
    const before = this.told.get(entry.id) ?? {}
    const { events, told } = decide(notifyOf(entry), before, run, now)
    for (const event of events) {
      const content = outcomeAlert(event, entry, run, this.moments)
      if (event === 'failed' || event === 'recovered') {
        content.notBefore = told.quietUntil = quietUntil(before, now)
        if (content.notBefore === undefined && quietUntil(told, now) !== undefined) {
          content.message = message('sentences', { first: content.message, rest: message('alert.flapping') })
        }
      }
      // Whoever ran it from a terminal, with Belfry off, has seen how it ended.
      this.raise(content, entry, this.deps.scheduling || run.status === 'interrupted')
    }
    this.setTold(entry.id, told)
  }

  private tellMessage(run: RunRecord, text: string): void {
    const entry = this.deps.catalog.get(run.taskId)
    if (entry) this.raise(messageAlert(entry, run, text), entry)
  }

  private followEdit(taskId: string): void {
    const entry = this.deps.catalog.get(taskId)
    if (entry) {
      this.deps.health.remember(entry)
      this.followProblem(entry)
    }
    this.watch(taskId)
  }

  private followProblem(entry: Entry): void {
    const { id, problem, fields } = entry
    const told = this.told.get(id)
    if (!problem || fields.enabled === false) {
      if (told?.problem) this.setTold(id, { ...told, problem: undefined })
    } else if (this.isWatching && !told?.problem && notifyOf(entry) !== 'never') {
      this.raise(problemAlert(entry, problem), entry)
      this.setTold(id, { ...told, problem: true })
    }
  }

  private followStatus(): void {
    const { notices, downtime, timers } = this.deps
    for (const [topic, text] of notices.takeUntold()) this.tellNotice(topic, text)
    const { pausedAt: since, pausedUntil: until } = downtime
    if (!this.isWatching || (since === this.pause.since && until === this.pause.until)) return
    this.pause.cancel?.()
    const tell = (): void => this.tellNotice('pause', message('alert.longPause'))
    const hasNoEnd = since !== undefined && until === undefined
    this.pause = { since, until, cancel: hasNoEnd ? timers.at(since + DAY, tell) : undefined }
    this.watchAll()
  }

  /** A notice whose cause lasts comes up again at each start, and is told at most once a day. */
  private tellNotice(topic: string, text: Text): void {
    const now = this.deps.clock.now()
    for (const [old, at] of [...this.toldNotices.entries()]) {
      if (hasDayPassed(at, now)) this.toldNotices.set(old, undefined)
    }
    if (this.toldNotices.get(topic) !== undefined) return
    this.toldNotices.set(topic, now)
    this.raise(noticeAlert(text), undefined, true)
  }

  private watchAll(): void {
    for (const taskId of new Set([...this.checks.keys(), ...this.deps.health.atRisk()])) this.watch(taskId)
  }

  /** Shows whether the task is overdue, and sets its timer for when that is to be told or may change. */
  private watch(taskId: string): void {
    if (!this.isWatching) return
    const { catalog, health, timers, events } = this.deps
    const entry = catalog.get(taskId)
    const { overdue, isCatchingUp, until = Infinity } = entry ? health.assess(entry) : {}
    const isShown = entry !== undefined && overdue !== undefined && health.overdueOf(entry) !== undefined
    if (isShown !== this.shownOverdue.has(taskId)) {
      if (isShown) this.shownOverdue.add(taskId)
      else this.shownOverdue.delete(taskId)
      if (entry) events.emit('tasks', [taskId], [])
    }
    const at = Math.min(until, entry && overdue && !isCatchingUp ? this.nextOverdueAlert(entry) : Infinity)
    const check = this.checks.get(taskId)
    if (check?.at === at) return
    check?.cancel()
    if (at === Infinity) this.checks.delete(taskId)
    else this.checks.set(taskId, { at, cancel: timers.at(at, () => this.dueChecks.push(taskId)) })
  }

  private nextOverdueAlert(entry: Entry): number {
    const now = this.deps.clock.now()
    const last = this.told.get(entry.id)?.overdueAt
    if (notifyOf(entry) === 'never') return Infinity
    return last === undefined || hasDayPassed(last, now) ? now : last + DAY
  }

  private check(taskId: string): void {
    const { catalog, health, clock } = this.deps
    this.checks.get(taskId)?.cancel()
    this.checks.delete(taskId)
    const entry = catalog.get(taskId)
    const overdue = entry && this.isWatching && !health.assess(entry).isCatchingUp && health.explainOverdue(entry)
    if (overdue && this.nextOverdueAlert(entry) <= clock.now()) {
      this.raise(overdueAlert(entry, overdue), entry)
      this.setTold(taskId, { ...this.told.get(taskId), overdueAt: clock.now() })
    }
    this.watch(taskId)
  }
}
