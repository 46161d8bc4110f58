import type { AlertEvent, ChannelKindName, DeliveryStatus } from '../../../src-shared/alerts'
import { message, type Param, type Text } from '../../../src-shared/messages/message'
import type { RunRecord } from './run'

/** A place that alerts go to. Its URL, or its command, is a secret and is kept apart. */
export interface Channel {
  id: string
  name: string
  kind: ChannelKindName
  /** Whether it gets the end of a run's output. */
  output: boolean
  /** With a group, it hears only of the tasks in that group. */
  group?: string
  to?: string
  from?: string
}

/** A channel as it is added. */
export type ChannelFields = Omit<Channel, 'id'> & { url?: string; command?: string }

/** How one alert is getting on with one channel. */
export interface Delivery {
  channelId: string
  /** The channel's name at the time. */
  channel: string
  status: DeliveryStatus
  attempts: number
  deliveredAt?: number
  /** It went out as part of a summary. */
  summarised?: boolean
  /** Why the last attempt failed. */
  error?: Text
}

/** What there is to tell, before it is given an id and its channels. */
export interface AlertContent {
  event: AlertEvent
  title: Text
  /** Holds nothing of a run's output, which only some channels may see. */
  message: Text
  taskId?: string
  task?: string
  run?: number
  lastLine?: Text
  /** The task is flapping, so a person hears of this no earlier than then. */
  notBefore?: number
}

export interface Alert extends AlertContent {
  id: string
  /** Orders alerts, which `at` cannot do once the clock has been set back. */
  sequence: number
  at: number
  deliveries: Delivery[]
}

/** An alert, or a summary of several, in words. It is what a webhook receives. */
export interface AlertPayload {
  id: string
  event: AlertEvent | 'summary' | 'test'
  task: string | null
  run: number | null
  title: string
  message: string
  /** ISO 8601 in UTC. */
  at: string
  host: string
  output?: string
}

/** Whether the reader has something to put right. */
export function isTrouble(event: AlertPayload['event']): boolean {
  return event === 'failed' || event === 'overdue' || event === 'problem' || event === 'notice'
}

/** An alert's message for a reader who may see the run's output. */
export function withLastLine({ message: text, lastLine }: Pick<AlertContent, 'message' | 'lastLine'>): Text {
  return lastLine === undefined ? text : message('alert.withLastLine', { text, lastLine })
}

/** The id and name of the machine's own channel: the desktop's notifications, and stderr under `serve`. */
export const LOCAL_CHANNEL = 'local'

/** A channel that alerts are not reaching. */
export interface ChannelFault {
  since: number
  error: Text
}

/** Why a task is overdue. */
export type Overdue =
  /** `run` is the one that is queued or under way, else the newest. */
  | { kind: 'expect'; since: number; expect: number; run?: RunRecord }
  | { kind: 'waiting'; run: RunRecord }
  /** `longest` is its longest success, if it has had one. */
  | { kind: 'running'; run: RunRecord; took: number; longest?: number }

/** What the desktop shows for an alert, or for several. */
export interface Notification {
  /** A newer notification of the same topic takes its place. */
  topic: string
  title: Text
  body: Param
  /** Where a click leads. */
  target: { task?: string; run?: number }
}

export interface ChannelStatus extends Channel {
  /** Its URL or command, sealed. */
  target: string
  /** How many alerts it is still to get. */
  pending: number
  fault?: ChannelFault
}
