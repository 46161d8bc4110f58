import { version } from '../../package.json'
import {
  cleanSchedule,
  compileSchedule,
  describeSchedule,
  maskedFields,
  probedWarnings,
  quotingLastLine,
  reasonOf,
  calendarWarnings,
  isOnlyTimed,
  nextMoment,
  scheduleWarnings,
  timesAfter,
  type Engine,
  type Entry,
} from '../engine/engine'
import { listOf } from '../../src-shared/list'
import type { Locale } from '../../src-shared/messages/locale'
import { message, word } from '../../src-shared/messages/message'
import { Moments } from '../../src-shared/messages/moments'
import { durationOf, type RunRecord } from '../engine/model/run'
import type { Task, When } from '../engine/model/task'
import { dialectOf } from '../../src-shared/cron/dialect'
import { flatMap } from '../slices'
import type { Context } from './command'
import type { DetailedTaskView, Preview, RunView, Status, TaskView } from './shapes'

export const UPCOMING = 5

export function iso(time: number): string {
  return new Date(time).toISOString()
}

function isoOrNull(time: number | null | undefined): string | null {
  return time === null || time === undefined ? null : iso(time)
}

export function runView(engine: Engine, run: RunRecord, locale: Locale = 'en'): RunView {
  const { id, taskId, trigger, status, attempt, count, lastDueAt, action } = run
  const reason = reasonOf(engine.withLiveCause(run), new Moments(engine.zone, engine.now()))
  return {
    id,
    task: engine.catalog.get(taskId)?.name ?? run.task,
    taskId,
    trigger,
    status,
    reason: reason === undefined ? null : word(quotingLastLine(reason, run), locale),
    dueAt: iso(run.dueAt),
    startedAt: isoOrNull(run.startedAt),
    endedAt: isoOrNull(run.endedAt),
    durationMs: durationOf(run) ?? null,
    pausedMs: run.pausedFor,
    asleepMs: engine.asleepFor(run),
    exitCode: run.exitCode ?? null,
    attempt,
    count,
    lastDueAt: lastDueAt === undefined ? undefined : iso(lastDueAt),
    action,
    lastLine: run.lastLine,
    logGone: run.isLogGone,
    progress: engine.progressOf(run),
    params: engine.paramsOf(run),
  }
}

/** The due times after this one are neither past nor in the task's snooze. */
function unsnoozedFrom(engine: Engine, { id }: Entry): number {
  return Math.max(engine.now(), (engine.snoozes.until(id) ?? 0) - 1)
}

/** When the task is next due. One that is overdue, as while no engine runs, gives the first time still to come. */
export function nextOf(engine: Engine, entry: Entry): number | null {
  const plan = engine.schedules.planOf(entry)
  if (!plan || plan.next === null) return null
  const from = unsnoozedFrom(engine, entry)
  return plan.next < from ? plan.schedule.next(from) : plan.next
}

function hasNoTimeLeft(engine: Engine, entry: Entry): boolean {
  return entry.task !== undefined && isOnlyTimed(entry.task) && engine.schedules.planOf(entry)?.next === null
}

/** The warnings that come of time passing, which the user did not see when the task was saved. */
function listWarnings(engine: Engine, task: Task, next: string | null, locale: Locale): string[] {
  const here = { now: engine.now(), zone: engine.zone }
  return calendarWarnings(task, here, next ? [Date.parse(next)] : [], locale).map((warning) => word(warning, locale))
}

export function taskView(engine: Engine, entry: Entry, locale: Locale = 'en'): TaskView {
  const { id, task, fields } = entry
  const next = isoOrNull(nextOf(engine, entry))
  const current = engine.currentRun(id)
  const { last: newest, recent = [] } = engine.runs.summary(id) ?? {}
  const last = engine.runs.outlasting(newest)
  const failure = engine.health.failureOf(id)
  const overdue = engine.health.explainOverdue(entry)
  // A spread with more keys after it takes V8's slow path, which shows in a list of thousands.
  return Object.assign({}, maskedFields(fields) as Task, {
    enabled: fields.enabled !== false,
    id,
    revision: engine.schedules.revisionOf(id),
    schedule: task ? describeSchedule(task, locale) : '',
    next,
    current: current ? runView(engine, current, locale) : null,
    lastRun: last ? runView(engine, last, locale) : null,
    snoozedUntil: isoOrNull(engine.snoozes.until(id)) ?? undefined,
    service: task?.keepAlive ? engine.services.statusOf(id) : undefined,
    recent,
    done: (next === null && !current && last?.startedAt !== undefined && hasNoTimeLeft(engine, entry)) || undefined,
    warnings: task?.calendar === undefined ? undefined : listWarnings(engine, task, next, locale),
    failure: failure ? runView(engine, failure, locale) : null,
    overdue: overdue !== undefined,
    overdueReason: overdue && word(overdue.reason, locale),
    overdueRemedy: overdue && word(overdue.remedy, locale),
    problem: entry.problem && word(entry.problem, locale),
  })
}

/** Ids of tasks that are gone are passed over. */
export function taskViews(engine: Engine, ids: string[]): Promise<TaskView[]> {
  return engine.read(() =>
    flatMap(ids, (id) => {
      const entry = engine.catalog.get(id)
      return entry ? taskView(engine, entry) : []
    }),
  )
}

export async function detailedTaskView(engine: Engine, entry: Entry, locale: Locale = 'en'): Promise<DetailedTaskView> {
  const { schedules, catalog } = engine
  const { id, task } = entry
  const view = taskView(engine, entry, locale)
  const { schedule, next } = schedules.planOf(entry) ?? {}
  // A time that is past but still owed will run, so it is no cause for a warning.
  const now = Math.min(engine.now(), (next ?? Infinity) - 1)
  const isReadable = task && !catalog.hasProblem(id, 'schedule')
  return {
    ...view,
    upcoming: schedule && view.next ? timesAfter(schedule, Date.parse(view.next) - 1, UPCOMING).map(iso) : [],
    warnings:
      isReadable && !view.done
        ? [
            ...scheduleWarnings(task, schedules.contextOf(id), now, locale),
            ...(task.retryDelay && !task.retries ? [word(message('scheduler.noRetries'), locale)] : []),
            ...(await probedWarnings(task)).map((warning) => word(warning, locale)),
          ]
        : [],
  }
}

/** A schedule's reading and next times: as if it were saved now as that of `entry`, else at `from` as a new task's. */
export function previewView(
  engine: Engine,
  given: When,
  { from, count, locale }: { from?: string; count: number; locale: Locale },
  entry?: Entry,
): Preview {
  const when = cleanSchedule(
    Object.fromEntries(
      Object.entries(engine.withAbsoluteMoments(given)).filter(([, value]) => value !== undefined),
    ) as When,
  )
  const zone = when.zone ?? engine.zone
  const start = from === undefined ? engine.now() : nextMoment(from, 'from', { now: engine.now(), zone })
  const context = entry
    ? engine.schedules.contextAfterEdit(entry, when)
    : { ...engine.schedules.contextOf(undefined), anchor: start }
  const after = entry && from === undefined ? unsnoozedFrom(engine, entry) : start
  const [expression] = listOf(when.cron)
  return {
    next: timesAfter(compileSchedule(when, context), after, count).map(iso),
    description: describeSchedule(when, locale),
    dialect: expression === undefined ? null : dialectOf(expression, when.dialect),
    zone,
    warnings: [
      ...scheduleWarnings(when, context, start, locale, count),
      ...(when.jitter && !entry ? [word(message('scheduler.jitterToCome', { jitter: when.jitter }), locale)] : []),
    ],
  }
}

export function statusView({ engine, host }: Context): Status {
  const running = host.kind !== 'command'
  return {
    running,
    pid: running ? process.pid : null,
    home: host.home,
    socket: host.socket,
    web: host.web,
    host: host.kind,
    version,
    zone: engine.zone,
    secretKey: engine.vault.place,
    paused: engine.downtime.pausedAt !== undefined,
    pausedUntil: isoOrNull(engine.downtime.pausedUntil) ?? undefined,
    quitting: engine.isQuitting,
    notices: engine.notices.all,
  }
}
