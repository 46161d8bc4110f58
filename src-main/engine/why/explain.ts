import { DAY, parseDuration } from '../../../src-shared/duration'
import type { Clock } from '../clock'
import { listOf } from '../../../src-shared/list'
import type { Locale } from '../../../src-shared/messages/locale'
import { message, word, type Message, type Param, type Text } from '../../../src-shared/messages/message'
import { Moments, toMinute } from '../../../src-shared/messages/moments'
import type { Overdue } from '../model/alert'
import { durationOf, isLive, type RunRecord, type RunStatus } from '../model/run'
import type { RunQueue } from '../runs/run-queue'
import { isInherited } from '../runs/run-state'
import type { RunStore } from '../runs/run-store'
import type { Chains } from '../scheduler/chains'
import type { DowntimeLog } from '../scheduler/downtime-log'
import type { Scheduler } from '../scheduler/scheduler'
import type { Services } from '../scheduler/services'
import type { Snoozes } from '../scheduler/snoozes'
import type { Catalog, Entry } from '../task/catalog'
import type { Task } from '../model/task'
import { isMetBy, type Link } from '../triggers/after'
import { momentOf, parseEnd } from '../../../src-shared/time/moment'
import { catchUpFinding } from './catch-up'
import { explainOverdue } from './overdue'
import { calendarWarnings } from '../triggers/warnings'
import { remedyFor, typed } from './remedy'
import { causeText, quotingLastLine, reasonOf } from './reasons'

/** How far back to look for a run that did not happen, when the newest did. */
const RECENT_RUNS = 20
const MOST_FINDINGS = 2

/** One thing to say, and what to do about it. */
interface Finding {
  clause: Message
  remedy?: Message
  /** The run that it is about. */
  run?: RunRecord
}

/** The parts of the engine that an answer is read from. */
interface Sources {
  clock: Clock
  catalog: Catalog
  runs: RunStore
  queue: RunQueue
  scheduler: Scheduler
  chains: Chains
  services: Services
  snoozes: Snoozes
  downtime: DowntimeLog
  health: { overdueOf(entry: Entry): Overdue | undefined }
  scheduling: boolean
}

interface Case {
  engine: Sources
  entry: Entry
  task: Task
  moments: Moments
  /** The task's name, as it would be typed in a shell. */
  name: string
  now: number
}

function hasTimes({ cron, every, delay, at }: Task): boolean {
  return [cron, every, delay, at].some((key) => key !== undefined)
}

function because(clause: Message, reason: Text | undefined): Message {
  return reason ? message('why.because', { clause, reason }) : clause
}

function did(status: RunStatus | 'by-hand'): Message {
  return message(`why.did.${status}`)
}

function notStarted(run: RunRecord, moments: Moments): Message {
  const { status, dueAt, attempt, count = 1 } = run
  const at = moments.at(dueAt)
  const reason = reasonOf(run, moments) ?? ''
  if (isLive(status)) {
    return because(attempt > 1 ? message('why.queued.attempt', { at, attempt }) : message('why.queued', { at }), reason)
  }
  return count > 1 && (status === 'missed' || status === 'skipped')
    ? message(`why.notRun.${status}`, { count, from: moments.time(dueAt), reason })
    : message('why.notRun', { at, did: did(status), reason })
}

function aboutRun(run: RunRecord, { engine, task, moments, name }: Case): Finding {
  const { status, startedAt, endedAt, attempt, cause } = run
  const remedy = remedyFor(run, task, name, engine.runs)
  if (startedAt === undefined) return { clause: notStarted(run, moments), remedy, run }
  const at = moments.at(startedAt)
  if (endedAt === undefined) {
    return status === 'paused'
      ? { clause: message('why.paused', { at }), remedy: message('remedy.resume', { name }), run }
      : { clause: message('why.running', { since: moments.time(startedAt) }), run }
  }
  const how = cause?.kind === 'by-hand' ? 'by-hand' : status
  const duration = durationOf(run)
  const ended = {
    at,
    did: duration === undefined ? did(how) : message('why.ended.after', { did: did(how), took: { duration } }),
  }
  const clause = attempt > 1 ? message('why.ended.attempt', { ...ended, attempt }) : message('why.ended', ended)
  const reason = how === 'by-hand' || how === 'timed-out' ? undefined : cause && causeText(cause, moments)
  return { clause: quotingLastLine(because(clause, reason), run), remedy, run }
}

function linksText(links: Link[]): Param {
  return { list: links.map(({ name, when }) => message(`why.link.${when}`, { name })), last: 'and' }
}

/** What keeps the task from starting by itself at all. */
function obstacle({ engine, entry, task, moments, name, now }: Case): Finding | undefined {
  const { downtime, scheduler, scheduling, queue } = engine
  if (!task.enabled) {
    const since = scheduler.stateOf(entry.id)?.disabledAt
    const clause =
      since === undefined
        ? message('why.disabled')
        : message('why.disabledSince', { since: moments.time(toMinute(since)) })
    return { clause, remedy: message('remedy.enable', { name }) }
  }
  const leftInLine = queue.runsOf(entry.id).find(isInherited)
  const plan = scheduler.planOf(entry)
  const next = leftInLine?.record.dueAt ?? plan?.next ?? null
  if (entry.problem) {
    return { clause: message('why.problem', { problem: entry.problem }), remedy: message('remedy.fix', { name }) }
  }
  const snoozedUntil = engine.snoozes.until(entry.id)
  if (snoozedUntil !== undefined) {
    return {
      clause: message('why.snoozed', { until: moments.time(snoozedUntil) }),
      remedy: message('remedy.endSnooze', { name }),
    }
  }
  if (engine.services.statusOf(entry.id).stopped) {
    return { clause: message('why.serviceStopped'), remedy: message('remedy.run', { name }) }
  }
  if (next === null && !task.keepAlive && !task.on && !task.watch) return undefined
  if (!scheduling) {
    const { aliveAt } = downtime
    const lastSeen =
      aliveAt === undefined ? '' : message('why.notRunning.lastSeen', { at: moments.at(toMinute(aliveAt)) })
    const clause =
      next !== null && next <= now
        ? message('why.notRunning.overdue', { lastSeen, at: moments.at(next) })
        : message('why.notRunning', { lastSeen })
    return { clause, remedy: message('remedy.start') }
  }
  if (downtime.pausedAt === undefined) return undefined
  return {
    clause:
      downtime.pausedUntil === undefined
        ? message('why.schedulerPaused', { since: moments.time(toMinute(downtime.pausedAt)) })
        : message('why.schedulerSnoozed', { until: moments.time(downtime.pausedUntil) }),
    remedy: message('remedy.resumeScheduler'),
  }
}

/** The task that it runs after has ended since, in a way that does not start it. */
function brokenLink({ engine, entry, moments }: Case, latest: RunRecord | undefined): Finding | undefined {
  const links = engine.chains.awaitedLinks(entry)
  for (const link of links) {
    const id = engine.catalog.find(link.name)?.id ?? ''
    const run = engine.runs.lastRun(id)
    if (!run || engine.queue.currentOf(id) || run.id < (latest?.id ?? 0) || isMetBy(link, run.status)) continue
    const upstream = { name: link.name, did: did(run.status), at: moments.at(run.endedAt ?? run.dueAt) }
    return {
      clause: message('why.awaitsLinks.unmet', { links: linksText(links), ...upstream }),
      remedy: message('remedy.upstream', { name: typed(link.name) }),
      run,
    }
  }
  return undefined
}

/** The newest due time of the last day that did not run, or ran late. */
function lapse(runs: RunRecord[], subject: Case): Finding | undefined {
  const { engine, moments, now } = subject
  const run = runs.find(
    ({ status, trigger, attempt }) =>
      status === 'skipped' || status === 'missed' || (trigger === 'catch-up' && attempt === 1),
  )
  if (!run || (run !== runs[0] && now - (run.startedAt ?? run.lastDueAt ?? run.dueAt) > DAY)) return undefined
  const caughtUp = run.trigger === 'catch-up' ? catchUpFinding(run, engine.runs, moments) : undefined
  if (caughtUp) return { ...caughtUp, run }
  return run.startedAt !== undefined || isLive(run.status) ? undefined : aboutRun(run, subject)
}

/** When a run that waits for its retry, or a service that ended too soon, starts again. */
function nextTry(run: RunRecord, { engine, task, moments, name }: Case): Finding | undefined {
  const { cause, attempt } = run
  if (cause?.kind === 'retry') return { clause: message('why.nextAttempt', { attempt, at: moments.at(cause.at) }) }
  if (cause?.kind !== 'restart') return undefined
  const isFailing = engine.services.failureOf(run.taskId) !== undefined
  return {
    clause: message(isFailing ? 'why.serviceFailing' : 'reason.restart', { at: moments.at(cause.at) }),
    remedy: remedyFor(run, task, name, engine.runs),
  }
}

function dayOff({ engine, entry, now }: Case): Finding | undefined {
  const permitted = engine.scheduler.planOf(entry)?.schedule.permittedFrom(now)
  return permitted === undefined || permitted === now ? undefined : { clause: message('why.dayOff') }
}

function awaitedChanges(list: string[], debounce: string | undefined): Message {
  const paths: Param = { list, last: 'and' }
  return debounce === undefined
    ? message('why.awaitsChanges', { paths })
    : message('why.awaitsQuiet', { paths, quiet: { duration: parseDuration(debounce) } })
}

/** What will start it next. */
function outlook({ engine, entry, task, moments, name, now }: Case, isBusy: boolean): Finding | undefined {
  const next = engine.scheduler.planOf(entry)?.schedule.next(now) ?? null
  if (next !== null) return { clause: message('why.next', { at: moments.at(next) }) }
  if (isBusy || !task.enabled) return undefined
  const zone = task.zone ?? engine.scheduler.zone
  const over = (clause: Message): Finding => ({ clause, remedy: message('remedy.schedule', { name }) })
  const end = task.until === undefined ? Infinity : parseEnd(task.until, zone, 'until')
  if (end < now) return over(message('why.pastUntil', { at: moments.at(toMinute(end)) }))
  const links = engine.chains.awaitedLinks(entry)
  if (links[0]) {
    return {
      clause: message('why.awaitsLinks', { links: linksText(links) }),
      remedy: message('remedy.upstream', { name: typed(links[0].name) }),
    }
  }
  if (task.watch) return { clause: awaitedChanges(task.watch, task.debounce) }
  if (task.on) {
    const list = listOf(task.on).map((event) => message(`why.event.${event}`))
    return { clause: message('why.awaitsEvents', { events: { list, last: 'or' } }) }
  }
  const at = momentOf(task, engine.scheduler.contextOf(entry.id)) ?? Infinity
  if (at <= now) return over(message('why.pastAt', { time: moments.time(at) }))
  return over(hasTimes(task) ? message('why.noMoreTimes') : message('why.byHandOnly'))
}

export interface Explanation {
  answer: string
  remedy: string | null
  /** The first run that the answer speaks of. It may be that of an earlier step. */
  run: number | null
}

/** Says in a sentence or two why a task did or did not run, most pressing first, and what to do about it. */
export function explain(engine: Sources, entry: Entry, locale: Locale): Explanation {
  const now = engine.clock.now()
  const moments = new Moments(engine.scheduler.zone, now)
  const name = typed(entry.name)
  const { task } = entry
  if (!task) {
    return {
      answer: word({ sentences: [message('why.broken', { problem: entry.problem ?? '' })] }, locale),
      remedy: word(message('remedy.fix', { name }), locale),
      run: null,
    }
  }

  const subject: Case = { engine, entry, task, moments, name, now }
  const runs = engine.runs.list({ taskId: entry.id, limit: RECENT_RUNS })
  const live = engine.queue.currentOf(entry.id)
  // Of a wait to start again, what matters is how the run before it ended.
  const again = live && nextTry(live.record, subject)
  const current = again || (live && isInherited(live)) ? undefined : live && engine.queue.withLiveCause(live.record)
  const run = current ?? engine.runs.outlasting(engine.runs.lastStarted(entry.id))
  const blocked = obstacle(subject)
  // A service has no due times to miss.
  const lapsed = task.keepAlive ? undefined : lapse(runs, subject)
  const last = run && aboutRun(run, subject)
  // A run that is held up or went wrong matters more than a lapse before it.
  const isLastPressing =
    again !== undefined || (run?.cause !== undefined && (run === current || run.id === runs[0]?.id))
  // A skip is no loss once a later run has made up for it.
  const isMadeUp = lapsed?.run?.status === 'skipped' && run !== undefined && run.id > lapsed.run.id
  const found: (Finding | undefined)[] = [
    blocked,
    brokenLink(subject, runs[0]),
    ...(isLastPressing || isMadeUp ? [last, again ?? lapsed] : [lapsed, dayOff(subject) ?? last]),
  ]
  if (runs.length === 0 && !found.some(Boolean)) found.push({ clause: message('why.neverRan') })
  if (!blocked && !found[1]) found.push(outlook(subject, live !== undefined))

  const overdue = engine.health.overdueOf(entry)
  if (overdue) {
    const { clause, remedy } = explainOverdue(overdue, task, moments, engine.runs)
    found.unshift({ clause: message('why.overdue', { clause }), remedy: blocked?.remedy ?? remedy })
  }

  const findings = found.flatMap((finding) => finding ?? []).slice(0, MOST_FINDINGS)
  const remedies = findings.flatMap(({ remedy }) => remedy ?? [])
  // A run that failed for want of a program fails again whether or not Belfry is started.
  const remedy = (isLastPressing && task.enabled && !entry.problem ? last?.remedy : undefined) ?? remedies[0]
  const warnings = calendarWarnings(task, { now, zone: engine.scheduler.zone }, [], locale)
  return {
    answer: [{ sentences: findings.map(({ clause }) => clause) }, ...warnings]
      .map((text) => word(text, locale))
      .join(' '),
    remedy: remedy ? word(remedy, locale) : null,
    run: (findings.find((finding) => finding.run)?.run ?? run ?? runs[0])?.id ?? null,
  }
}
