import { useIntervalFn } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import { attempt } from '../../src-shared/errors'

export const HOUR = 3_600_000
const DAY = 24 * HOUR
const UNITS = [
  ['day', DAY],
  ['hour', HOUR],
  ['minute', 60_000],
  ['second', 1000],
] as const
/** Hours run to 23, as in cron and its readings. */
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const DATE = { weekday: 'short', month: 'short', day: 'numeric' } as const

const dateFormats = new Map<string, Intl.DateTimeFormat>()

/** Making a format takes far longer than using one, and every row of the list needs one. */
function dateFormat(tag: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  // A format keeps the zone that the machine had when it was made.
  const key = JSON.stringify([tag, options, new Date().getTimezoneOffset()])
  const format = dateFormats.get(key) ?? new Intl.DateTimeFormat(tag, options)
  dateFormats.set(key, format)
  return format
}

/** One spelling for a zone's aliases; the page's own zone by default, and undefined for one that it does not know. */
function canonicalZone(timeZone: string | undefined): string | undefined {
  return attempt(() => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone)
}

/** At most two units: `340ms`, `4.2s`, `3m 20s`. */
export function formatDuration(duration: number, locale: string): string {
  const amount = (value: number, unit: string): string =>
    value.toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'narrow', maximumFractionDigits: 1 })
  if (duration < 1000) return amount(Math.max(0, Math.round(duration)), 'millisecond')
  if (duration < 10_000) return amount(duration / 1000, 'second')
  const first = UNITS.findIndex(([, size]) => duration >= size)
  let rest = duration
  return UNITS.slice(first, first + 2)
    .flatMap(([unit, size]) => {
      const whole = Math.floor(rest / size)
      rest -= whole * size
      return whole > 0 ? amount(whole, unit) : []
    })
    .join(' ')
}

/** In the largest unit of which there are two or more, as rounding would make "1h" of 89 minutes. */
export function roughly(span: number): [amount: number, unit: (typeof UNITS)[number][0]] {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(span) >= 2 * size) ?? ['second', 1000]
  return [Math.round(span / size), unit]
}

/** Times and numbers in the window's language, and a clock that keeps "in 5 min" true. */
export const useFormat = defineStore('format', () => {
  const { t, locale } = useI18n()
  const now = ref(Date.now())
  useIntervalFn(() => (now.value = Date.now()), 1000)
  /** The engine's zone. Its readings and reasons are in that, so every time is shown in it too. */
  const zone = ref<string>()
  /** The same, but only where the page is in another, as a browser on another machine may be. */
  const foreignZone = computed(() => {
    const [theirs, ours] = [zone.value, undefined].map((timeZone) => canonicalZone(timeZone))
    return theirs && theirs !== ours ? zone.value : undefined
  })
  const thisYear = computed(() => new Date(now.value).getFullYear())

  const formats = computed(() => {
    // The system's own variant, such as en-GB, knows the order of a date.
    const system = new Intl.DateTimeFormat().resolvedOptions().locale
    const tag = system.startsWith(locale.value) ? system : locale.value
    return { tag, relative: new Intl.RelativeTimeFormat(locale.value, { style: 'narrow' }) }
  })

  function relative(time: string): string {
    const ahead = Date.parse(time) - Math.max(now.value, Date.now())
    return Math.abs(ahead) < 1000 ? t('ui.now') : formats.value.relative.format(...roughly(ahead))
  }

  /** The year, the seconds and the zone are shown only where they tell something. A caller that gives a zone names it. */
  function moment(time: string, timeZone?: string): string {
    const date = new Date(time)
    return dateFormat(formats.value.tag, {
      ...DATE,
      ...CLOCK,
      year: date.getFullYear() === thisYear.value ? undefined : 'numeric',
      second: date.getSeconds() === 0 ? undefined : '2-digit',
      timeZone: timeZone ?? foreignZone.value,
      timeZoneName: !timeZone && foreignZone.value ? 'short' : undefined,
    }).format(date)
  }

  return {
    now,
    zone,
    foreignZone,
    relative,
    moment,
    clock: (time: string | number): string =>
      dateFormat(formats.value.tag, { ...CLOCK, timeZone: foreignZone.value }).format(new Date(time)),
    duration: (duration: number): string => formatDuration(duration, locale.value),
    number: (value: number): string => value.toLocaleString(locale.value),
  }
})

/** The last part of a path of any system. */
export function fileNameOf(path: string): string {
  return path.replace(/^.*[\\/]/, '')
}
