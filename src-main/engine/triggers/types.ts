/** A closed stretch of time, in milliseconds since the epoch. */
export type Stretch = [from: number, to: number]

/** What a task's due times depend on, beside its own keys. */
export interface ScheduleContext {
  /** Used where the task names no zone. */
  machineZone: string
  /** When `every` or `delay` was set: `initialDelay` counts from here. */
  anchor: number
  /** When the last run ended, for `delay`: absent before the first run, and `Infinity` while one is under way. */
  lastEnded?: number
  /** Makes `jitter` the same for a task each time, and different between tasks. Without it, `jitter` moves nothing. */
  seed: string | undefined
  /** Stretches lived through before the clock was set back, in which `cron` and `at` are not due again. */
  served?: Stretch[]
  /** The moment of an `at` that no longer follows the machine's zone. */
  pinnedAt?: string
}

export interface DueTimes {
  count: number
  /** The newest ones, oldest first. */
  newest: number[]
}

/** A task's due times. It is pure, and small enough to keep for each of 100,000 tasks. */
export interface Schedule {
  /** The first due time later than `after`, or null if there is none. */
  next(after: number): number | null
  /** The due times in (`after`, `until`], with up to `keep` listed. Quick even where they are millions. */
  between(after: number, until: number, keep: number): DueTimes
  /** `time` if `calendar` permits its day, else the start of the next day that it does, or null. */
  permittedFrom(time: number): number | null
  /** Whether `time` is within `from` and `until`. */
  inBounds(time: number): boolean
}
