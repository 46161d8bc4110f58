export const MODES = ['manual', 'minutes', 'hours', 'daily', 'weekly', 'monthly', 'lastDay', 'once', 'custom'] as const
/** Cron cannot count days or weeks, so these write `every` and `from`. */
const RATE_MODES = ['days', 'weeks'] as const
export const MENU = MODES.flatMap((mode) => (mode === 'monthly' ? [...RATE_MODES, mode] : [mode]))
export const DAY_STEPS = [2, 3, 4, 5, 6, 10, 15, 30]
export const WEEK_STEPS = [2, 3, 4, 5, 6, 8, 12]
export const WEEKDAYS = ['MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT', 'SUN']
/** Only steps that divide the hour or the day: with any other, cron's last interval comes up short. */
export const MINUTE_STEPS = [1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30]
export const HOUR_STEPS = [1, 2, 3, 4, 6, 8, 12]
/** What a new task starts with. */
export const FIRST_CRON = '0 9 * * *'

/** What the schedule builder shows. Each mode reads only its own parts, so the rest last through a change of mode. */
export interface Plan {
  mode: (typeof MENU)[number]
  minutes: number
  hours: number
  days: number
  weeks: number
  /** `HH:MM` */
  time: string
  weekdays: string[]
  day: number
  /** `YYYY-MM-DD` */
  date: string
}

const pad = (value: string | number): string => String(value).padStart(2, '0')

export function defaultPlan(now: Date): Plan {
  const tomorrow = new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1)
  const date = [tomorrow.getFullYear(), tomorrow.getMonth() + 1, tomorrow.getDate()].map(pad).join('-')
  return { mode: 'manual', minutes: 15, hours: 1, days: 2, weeks: 2, time: '09:00', weekdays: ['MON'], day: 1, date }
}

/** Undefined for `custom`, which has no expression of its own. Weekdays are named, as dialects number them differently. */
export function cronOf({ mode, minutes, hours, time, weekdays, day, date }: Plan): string | undefined {
  const at = time.split(':').map(Number).reverse().join(' ')
  const [year, month, dayOfMonth] = date.split('-').map(Number)
  const every = (step: number): string => (step === 1 ? '*' : `*/${step}`)
  return {
    manual: '',
    days: '',
    weeks: '',
    minutes: `${every(minutes)} * * * *`,
    hours: `0 ${every(hours)} * * *`,
    daily: `${at} * * *`,
    weekly: `${at} * * ${WEEKDAYS.filter((name) => weekdays.includes(name)).join(',')}`.replace(
      'MON,TUE,WED,THU,FRI',
      'MON-FRI',
    ),
    monthly: `${at} ${day} * *`,
    lastDay: `0 ${at} L * ?`,
    once: `0 ${at} ${dayOfMonth} ${month} ? ${year}`,
    custom: undefined,
  }[mode]
}

export interface Rate {
  every: string
  from: string
}

/** Undefined for a mode that is not a rate. */
export function rateOf({ mode, days, weeks, date, time }: Plan): Rate | undefined {
  if (mode !== 'days' && mode !== 'weeks') return undefined
  return { every: `${mode === 'days' ? days : 7 * weeks}d`, from: `${date} ${time}` }
}

/** Undefined for a moment that is written in any other way than the builder's. */
export function partsOfMoment(moment: string): Pick<Plan, 'date' | 'time'> | undefined {
  const [, date, time] = /^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)$/.exec(moment.trim()) ?? []
  return date && time ? { date, time } : undefined
}

/** The parts of a plan that a rate fixes, if the builder could have made it. */
export function planOfRate({ every, from }: Rate): Partial<Plan> | undefined {
  const [, count, unit] = /^(\d+)([dw])$/.exec(every.trim()) ?? []
  const start = partsOfMoment(from)
  const days = Number(count) * (unit === 'w' ? 7 : 1)
  if (!start) return undefined
  if (WEEK_STEPS.includes(days / 7)) return { mode: 'weeks', weeks: days / 7, ...start }
  return DAY_STEPS.includes(days) ? { mode: 'days', days, ...start } : undefined
}

function weekdaysOf(field: string): string[] | undefined {
  const numbered = field.replace(/[A-Z]{3}/g, (name) =>
    WEEKDAYS.includes(name) ? `${(WEEKDAYS.indexOf(name) + 1) % 7}` : name,
  )
  const days = new Set<number>()
  for (const part of numbered.split(',')) {
    const [, first, last = first] = /^([0-7])(?:-([0-7]))?$/.exec(part) ?? []
    if (first === undefined || Number(first) > Number(last)) return undefined
    for (let day = Number(first); day <= Number(last); day++) days.add(day % 7)
  }
  return WEEKDAYS.filter((_name, index) => days.has((index + 1) % 7))
}

const AT = String.raw`([0-5]?\d) ([01]?\d|2[0-3])`
const DAY = String.raw`(0?[1-9]|[12]\d|3[01])`
const timeOf = (minute = '', hour = ''): string => `${pad(hour)}:${pad(minute)}`

const READERS: [string, (parts: (string | undefined)[]) => Partial<Plan> | false | undefined][] = [
  ['', () => ({ mode: 'manual' })],
  [
    String.raw`\*(?:/(\d+))? \* \* \* \*`,
    ([step = 1]) => MINUTE_STEPS.includes(+step) && { mode: 'minutes', minutes: +step },
  ],
  [String.raw`0 \*(?:/(\d+))? \* \* \*`, ([step = 1]) => HOUR_STEPS.includes(+step) && { mode: 'hours', hours: +step }],
  [String.raw`${AT} \* \* \*`, ([minute, hour]) => ({ mode: 'daily', time: timeOf(minute, hour) })],
  [
    String.raw`${AT} \* \* (\S+)`,
    ([minute, hour, field = '']) => {
      const weekdays = weekdaysOf(field)
      return weekdays && { mode: 'weekly', time: timeOf(minute, hour), weekdays }
    },
  ],
  [
    String.raw`${AT} ${DAY} \* \*`,
    ([minute, hour, day]) => ({ mode: 'monthly', time: timeOf(minute, hour), day: Number(day) }),
  ],
  [String.raw`(?:0 )?${AT} L \* [*?]`, ([minute, hour]) => ({ mode: 'lastDay', time: timeOf(minute, hour) })],
  [
    String.raw`0 ${AT} ${DAY} (0?[1-9]|1[0-2]) \? (\d{4})`,
    ([minute, hour, day = '', month = '', year]) => ({
      mode: 'once',
      time: timeOf(minute, hour),
      date: `${year}-${pad(month)}-${pad(day)}`,
    }),
  ],
]

/** The parts of a plan that an expression fixes. One that the builder cannot make is `custom`. */
export function planOf(cron: string): Partial<Plan> {
  const clean = cron.trim().toUpperCase().replace(/\s+/g, ' ')
  for (const [pattern, read] of READERS) {
    const match = new RegExp(`^${pattern}$`).exec(clean)
    if (match) return read(match.slice(1)) || { mode: 'custom' }
  }
  return { mode: 'custom' }
}
