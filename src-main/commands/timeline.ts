import { uniqBy } from 'es-toolkit/array'
import { sumBy } from 'es-toolkit/math'
import type { Engine, Entry, Schedule } from '../engine/engine'
import type { Locale } from '../../src-shared/messages/locale'
import { flatMap, sort, type Work } from '../slices'
import { isFailure, isLive, type Gap, type RunRecord } from '../engine/model/run'
import type { RunView } from './shapes'
import { iso, nextOf, runView } from './views'

const MOST_LANES = 50
/** Marks on each side of now: about one for every four pixels. */
const MARKS = 96

export interface Timeline {
  from: string
  now: string
  to: string
  gaps: { kind: Gap['kind']; from: string; to: string }[]
  lanes: { taskId: string; task: string; runs: RunView[]; failed: number; missed: number; due: string[] }[]
  moreLanes: number
}

function weightOf({ status }: RunRecord): number {
  if (isLive(status)) return 3
  return isFailure(status) ? 2 : Number(status !== 'succeeded')
}

/** For each `step` of time, the newest run of each status; oldest first. */
function thinned(runs: RunRecord[], step: number): RunRecord[] {
  return uniqBy(
    runs,
    ({ startedAt, dueAt, status }) => `${Math.floor((startedAt ?? dueAt) / step)} ${status}`,
  ).reverse()
}

function dueTimes(schedule: Schedule | undefined, from: number, to: number, step: number): string[] {
  const times: string[] = []
  for (
    let time = schedule?.next(from);
    typeof time === 'number' && time <= to;
    time = schedule?.next(time + step - 1)
  ) {
    times.push(iso(time))
  }
  return times
}

/** The runs of the last `span`, and the due times of the next. */
export function* timeline(engine: Engine, span: number, locale: Locale): Work<Timeline> {
  const { catalog, runs, schedules, snoozes, downtime } = engine
  const now = engine.now()
  const [from, to, step] = [now - span, now + span, span / MARKS]
  const { pausedAt, pausedUntil = to + 1 } = downtime
  const isInSpan = (run: RunRecord): boolean =>
    isLive(run.status) || (run.endedAt ?? run.lastDueAt ?? run.dueAt) >= from

  const candidates = yield* flatMap(yield* catalog.sorted(), (entry) => {
    const telling = [engine.currentRun(entry.id), runs.lastRun(entry.id)]
    const weights = telling.flatMap((run) => (run && isInSpan(run) ? weightOf(run) : []))
    const next = Math.min(nextOf(engine, entry) ?? Infinity, to + 1)
    return weights.length > 0 || next <= to ? { entry, next, weight: Math.max(0, ...weights) } : []
  })
  function lane(entry: Entry): Timeline['lanes'][number] {
    const all = runs.list({ taskId: entry.id, limit: Infinity }).filter(isInSpan)
    const dueFrom = Math.max(now, pausedAt === undefined ? 0 : pausedUntil - 1, (snoozes.until(entry.id) ?? 0) - 1)
    return {
      taskId: entry.id,
      task: entry.name,
      runs: thinned(all, step).map((run) => runView(engine, run, locale)),
      failed: all.filter(({ status }) => isFailure(status)).length,
      missed: sumBy(all, ({ status, count = 1 }) => (status === 'missed' ? count : 0)),
      due: dueTimes(schedules.planOf(entry)?.schedule, dueFrom, to, step),
    }
  }
  const ranked = yield* sort(candidates, (a, b) => b.weight - a.weight || a.next - b.next)
  const lanes: Timeline['lanes'] = []
  // A lane may read a thousand runs.
  for (const { entry } of ranked.slice(0, MOST_LANES)) yield void lanes.push(lane(entry))
  const gaps: Gap[] =
    pausedAt === undefined
      ? [...downtime.gaps]
      : [...downtime.gaps, { kind: 'paused', from: pausedAt, to: pausedUntil }]
  return {
    from: iso(from),
    now: iso(now),
    to: iso(to),
    gaps: gaps
      .filter((gap) => gap.to > from)
      .map((gap) => ({ kind: gap.kind, from: iso(Math.max(gap.from, from)), to: iso(Math.min(gap.to, to)) })),
    lanes,
    moreLanes: Math.max(0, candidates.length - MOST_LANES),
  }
}
