import type { Text } from '../../../src-shared/messages/message'
import { MACHINE_EVENTS } from '../../../src-shared/task/choices'
import type { Requirements } from './task'

const LIVE_STATUSES = ['queued', 'waiting', 'running', 'paused'] as const
export const RUN_STATUSES = [
  ...LIVE_STATUSES,
  'succeeded',
  'failed',
  'timed-out',
  'stopped',
  'interrupted',
  'skipped',
  'missed',
] as const
export const TRIGGERS = [
  'schedule',
  'catch-up',
  'manual',
  'test',
  'watch',
  'after',
  'service',
  ...MACHINE_EVENTS,
] as const

export type RunStatus = (typeof RUN_STATUSES)[number]
export type Trigger = (typeof TRIGGERS)[number]

/** A stretch in which no run could start. */
export interface Gap {
  kind: 'asleep' | 'off' | 'paused' | 'unwritable'
  from: number
  to: number
}

/** A condition that does not hold. */
export interface Unmet {
  condition: keyof Requirements
  /** The duration, path or systems that were asked for. */
  wanted?: string
  /** This machine cannot tell. */
  unknown?: boolean
}

/** Tells a run's process from any other that later gets its pid. */
export interface ProcessMark {
  pid: number
  identity: string
}

export interface Progress {
  /** From 0 to 100. */
  percent: number
  message?: string
}

/** The round of a chain that a run belongs to: for each task above it that has several followers, the id of its run. */
export type Origins = Record<string, number>

/** What a run by hand was given. */
export interface RunParams {
  /** Sealed sets of variables, as any of them may be a secret. */
  env?: string[]
  /** The variables whose values are never shown. */
  secretNames?: string[]
  args?: string[]
  /** Its outcome starts no follower. */
  noChain?: true
}

/** The run that completed a step's links. */
export interface Predecessor {
  task: string
  run: number
  status: RunStatus
}

/** A cause with no facts beside its kind. */
export type PlainCause =
  | 'late'
  | 'turn'
  | 'line-full'
  | 'held'
  | 'loop'
  | 'bounds'
  | 'by-hand'
  | 'replaced'
  | 'gave-way'
  | 'disabled'
  | 'moved'
  | 'removed'
  | 'restored'
  | 'broken'
  | 'no-service'
  | 'quit'
  | 'crash'
  | 'history-lost'

/** Why a run has its status. It is kept as facts, and put into words in the reader's language. */
export type Cause =
  | { kind: 'error'; message: Text }
  | { kind: 'exit'; code: number }
  | { kind: 'timeout'; limit: number }
  | { kind: 'overlap'; run: number; dueAt: number; status: RunStatus }
  | { kind: 'unmet'; conditions: Unmet[] }
  | { kind: 'retry'; at: number }
  | { kind: 'restart'; at: number }
  | { kind: 'snoozed'; until: number }
  | { kind: 'lock'; lock: string; holder?: string }
  | { kind: 'concurrency'; limit: number }
  | { kind: 'calendar'; until?: number }
  | { kind: 'key'; reason: Text }
  | { kind: 'unrecorded'; message: Text }
  | { kind: PlainCause }

/** One attempt, or one stretch of missed or skipped due times. Times are milliseconds since the epoch. */
export interface RunRecord {
  id: number
  taskId: string
  /** The task's name at the time. */
  task: string
  trigger: Trigger
  status: RunStatus
  attempt: number
  dueAt: number
  startedAt?: number
  endedAt?: number
  /** How long it has run, once paused or ended, if a pause or a sleep makes that less than the time since its start. */
  ranFor?: number
  /** How long it was paused in all, not counting a pause that goes on. */
  pausedFor?: number
  exitCode?: number
  cause?: Cause
  /** The gap that made it missed or late. */
  gap?: Gap
  /** For a stretch: how many due times it stands for, and the last of them. */
  count?: number
  lastDueAt?: number
  /** What ran, in one line, with secrets masked. */
  action?: string
  logBytes?: number
  /** It printed something, and its log was deleted for room or left out of a backup. */
  isLogGone?: true
  /** For a failure: its last line of output, masked. */
  lastLine?: string
  /** For a success under `notify: change`: of its output. */
  digest?: string
  origins?: Origins
  params?: RunParams
  after?: Predecessor
  /** The `outputs` of the runs that met its links. */
  inputs?: string[]
  /** What it wrote to `BELFRY_OUTPUT`, as the sealed variables that its followers get. */
  outputs?: string
  /** While queued: the earliest it may start. */
  notBefore?: number
  /** While queued or running: the paths that a `watch` saw change. */
  changes?: string[]
  /** While running: how to find its process again after a crash. */
  process?: ProcessMark
}

export function isLive(status: RunStatus): boolean {
  return (LIVE_STATUSES as readonly RunStatus[]).includes(status)
}

export function isFailure(status: RunStatus): boolean {
  return status === 'failed' || status === 'timed-out' || status === 'interrupted'
}

/** A run that was skipped or stopped says nothing of whether its task works. */
export const VERDICTS = RUN_STATUSES.filter((status) => status === 'succeeded' || isFailure(status))

/**
 * How long a run has run, if it has ended or is paused. Time paused or asleep does not count. An interrupted run is
 * ended by the next engine, however much later that is, so its length is not known.
 */
export function durationOf({ status, startedAt, endedAt, ranFor }: RunRecord): number | undefined {
  if (status === 'interrupted' || startedAt === undefined) return undefined
  return ranFor ?? (endedAt === undefined ? undefined : endedAt - startedAt)
}
