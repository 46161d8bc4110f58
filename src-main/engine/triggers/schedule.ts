import { createHash } from 'node:crypto'
import { invalid } from '../../../src-shared/errors'
import { message } from '../../../src-shared/messages/message'
import type { When } from '../model/task'
import { cleanCalendar, openCalendar } from './calendars/calendar'
import { millisecondsIn } from './durations'
import { cleanMoment, parseEnd, parseMoment } from '../../../src-shared/time/moment'
import { triggersOf } from './table'
import { Timetable, type Rules } from './timetable'
import type { Schedule, ScheduleContext, Stretch } from './types'
import { zoneNamed } from '../../../src-shared/time/zone'

export { calendarStamp } from './calendars/calendar'

/** Shared by every schedule that has an empty list. */
const NONE: never[] = []

/** UTC+14 and UTC-12. */
const EXTREME_ZONES = ['Etc/GMT-14', 'Etc/GMT+12']

function checkDates({ from, until, zone }: When): void {
  if (from === undefined || until === undefined) return
  // Without `zone` the machine's counts, which can change. Dates are then compared only if any zone orders them alike.
  const zones = zone === undefined ? EXTREME_ZONES : [zone]
  const backwards = zones.every((name) => parseMoment(from, name, 'from') > parseEnd(until, name, 'until'))
  if (backwards) throw invalid('until', message('schedule.untilBeforeFrom', { until, from }))
}

/** Checks a task's `when` keys and tidies their spelling. It reads no file and no clock, so a valid task stays valid. */
export function cleanSchedule<T extends When>(task: T): T {
  const clean = { ...task }
  for (const [key, trigger] of triggersOf(task)) {
    if (trigger.clean) Object.assign(clean, { [key]: trigger.clean(task[key], task) })
  }
  if (task.calendar !== undefined) clean.calendar = cleanCalendar(task.calendar)
  if (task.zone !== undefined) zoneNamed((clean.zone = task.zone.normalize('NFKC').trim()))
  if (task.from !== undefined) clean.from = cleanMoment(task.from, 'from')
  if (task.until !== undefined) clean.until = cleanMoment(task.until, 'until')
  checkDates(clean)
  return clean
}

function shiftOf(jitter: string | undefined, seed: string | undefined): number {
  if (jitter === undefined || seed === undefined) return 0
  const share = createHash('sha256').update(seed).digest().readUInt32BE() / 2 ** 32
  return Math.floor(share * millisecondsIn(jitter))
}

/** Makes the due times of a task. Throws where a calendar file cannot be read. */
export function compileSchedule(when: When, context: ScheduleContext): Schedule {
  const { from, until, calendar, zone: zoneName = context.machineZone } = when
  const zone = zoneNamed(zoneName)
  const shift = shiftOf(when.jitter, context.seed)
  const rules: Rules = {
    zone,
    crons: NONE,
    grid: undefined,
    sequences: NONE,
    delayed: undefined,
    from: from === undefined ? undefined : parseMoment(from, zoneName, 'from'),
    until: until === undefined ? undefined : parseEnd(until, zoneName, 'until'),
    calendar: calendar === undefined ? undefined : openCalendar(when, zone),
    served: context.served?.length ? context.served.map(([from, to]): Stretch => [from - shift, to - shift]) : NONE,
    shift,
  }
  for (const [key, trigger] of triggersOf(when)) trigger.addTimes?.(rules, when[key], when, context)
  return new Timetable(rules)
}

/** Up to `count` due times later than `from`. */
export function timesAfter(schedule: Schedule, from: number, count: number): number[] {
  const times: number[] = []
  while (times.length < count) {
    const time = schedule.next(times.at(-1) ?? from)
    if (time === null) break
    times.push(time)
  }
  return times
}
