import { MINUTE } from '../../../src-shared/duration'
import { message, type Message, type Param, type Text } from '../../../src-shared/messages/message'
import { toMinute, type Moments } from '../../../src-shared/messages/moments'
import type { Unmet } from '../model/run'
import type { Cause, Gap, RunRecord } from '../model/run'

/** Under this length, a gap is told to the second. */
const SHORT_GAP = 5 * MINUTE

/** Why a run has its status or, for one that went well, why it was late. */
export function reasonOf({ cause, gap, status }: RunRecord, moments: Moments): Text | undefined {
  if (gap && (!cause || cause.kind === 'late')) return gapText(gap, moments)
  // The snooze may have been ended since.
  if (cause?.kind === 'snoozed' && status === 'skipped') return message('reason.wasSnoozed')
  return cause && causeText(cause, moments)
}

/** A failure's own last words say more than its exit code. They are output, which not every channel may see. */
export function quotingLastLine<Reason extends Text>(reason: Reason, { lastLine }: RunRecord): Reason | Message {
  return lastLine === undefined ? reason : message('reason.lastLine', { reason, lastLine })
}

export function gapText({ kind, from, to }: Gap, moments: Moments): Message {
  const tell = (time: number): Param => moments.time(to - from < SHORT_GAP ? time : toMinute(time))
  return message(`reason.gap.${kind}`, { from: tell(from), to: tell(to) })
}

function needText({ condition, wanted = '', unknown }: Unmet): Message {
  const need = message(`need.${condition}`, { wanted })
  return unknown ? message('need.unknown', { need }) : need
}

export function causeText(cause: Cause, moments: Moments): Text {
  switch (cause.kind) {
    case 'error':
      return cause.message
    case 'exit':
      return message('reason.exit', { code: cause.code })
    case 'timeout':
      return message('reason.timeout', { limit: { duration: cause.limit } })
    case 'overlap': {
      const state = cause.status === 'queued' || cause.status === 'waiting' ? cause.status : 'going'
      return message(`reason.overlap.${state}`, { dueAt: moments.time(cause.dueAt) })
    }
    case 'unmet': {
      const id = cause.conditions[0]?.condition === 'os' ? 'reason.unmet.os' : 'reason.unmet'
      return message(id, { needs: { list: cause.conditions.map(needText), last: 'and' } })
    }
    case 'retry':
      return message('reason.retry', { at: moments.at(cause.at) })
    case 'restart':
      return message('reason.restart', { at: moments.at(cause.at) })
    case 'snoozed':
      return message('reason.snoozed', { until: moments.time(cause.until) })
    case 'lock': {
      const { lock, holder } = cause
      return holder === undefined ? message('reason.lock', { lock }) : message('reason.lock.holder', { lock, holder })
    }
    case 'concurrency':
      return message('reason.concurrency', { count: cause.limit })
    case 'calendar':
      return cause.until === undefined
        ? message('reason.calendar')
        : message('reason.calendar.until', { until: moments.time(cause.until) })
    case 'key':
      return message('secrets.outOfReach', { reason: cause.reason })
    case 'unrecorded':
      return message('reason.unrecorded', { cause: cause.message })
    default:
      return message(`reason.${cause.kind}`)
  }
}

/** Clauses as whole sentences. */
export function sentences(...clauses: (Param | undefined)[]): Message {
  return message('alert.text', { text: { sentences: clauses.filter((clause) => clause !== undefined) } })
}
