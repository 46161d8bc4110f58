import * as z from 'zod'
import { ALERT_EVENTS, CHANNEL_KINDS, DELIVERY_STATUSES } from '../../src-shared/alerts'
import type { Locale } from '../../src-shared/messages/locale'
import { word } from '../../src-shared/messages/message'
import type { Engine } from '../engine/engine'
import { withLastLine, type Alert, type ChannelStatus, type Delivery } from '../engine/model/alert'
import { taskSchema } from '../engine/model/task'
import { command } from './command'
import { stampOf, stampsInput } from './secret-stamps'
import { locale, time } from './shapes'
import { iso } from './views'

const deliveryShape = z.object({
  channel: z.string().describe('"local" is the desktop, or stderr under serve'),
  status: z.enum(DELIVERY_STATUSES),
  attempts: z.int(),
  deliveredAt: time.nullable(),
  summarised: z.boolean().describe('it went out as part of a summary'),
  error: z.string().nullable().describe('why it has not arrived'),
})

const alertShape = z.object({
  id: z.string(),
  event: z.enum(ALERT_EVENTS),
  task: z.string().nullable(),
  taskId: z.string().nullable(),
  run: z.int().nullable(),
  title: z.string(),
  message: z.string(),
  at: time,
  deliveries: z.array(deliveryShape),
})

const channelFields = {
  name: taskSchema.shape.name,
  kind: z.enum(CHANNEL_KINDS),
  output: z.boolean().default(false).describe("also send the last 20 lines of a run's output"),
  group: taskSchema.shape.group.describe('tell it only of the tasks in this group'),
  to: z.string().trim().optional().describe('for email, addresses with commas between; for telegram, the chat'),
  from: z.string().trim().optional().describe('for email; the first of `to` by default'),
}

const channelShape = z.object({
  ...channelFields,
  pending: z.int().describe('how many alerts it is still to get'),
  problem: z.string().optional().describe('why alerts are not reaching it'),
  failingSince: time.optional(),
  stamp: z.string().optional().describe('for its URL or command, where `stamps` asked for it'),
})

export type AlertView = z.output<typeof alertShape>
export type ChannelView = z.output<typeof channelShape>

function channelView(
  { id: _id, target, fault, ...channel }: ChannelStatus,
  locale: Locale,
  stamps = false,
): ChannelView {
  const stamp = stamps ? stampOf(target) : undefined
  return { ...channel, problem: fault && word(fault.error, locale), failingSince: fault && iso(fault.since), stamp }
}

export function alertView(engine: Engine, alert: Alert, locale: Locale = 'en'): AlertView {
  const { id, event, task = null, taskId = null, run = null, title, at } = alert
  const deliveryView = ({
    channel,
    channelId,
    status,
    attempts,
    deliveredAt,
    ...more
  }: Delivery): AlertView['deliveries'][0] => {
    // One that waits behind another has had no attempt of its own.
    const error = more.error ?? (status === 'pending' ? engine.channels.faultOf(channelId)?.error : undefined)
    return {
      channel,
      status,
      attempts,
      deliveredAt: deliveredAt === undefined ? null : iso(deliveredAt),
      summarised: more.summarised ?? false,
      error: error === undefined ? null : word(error, locale),
    }
  }
  const texts = { title: word(title, locale), message: word(withLastLine(alert), locale) }
  return { id, event, task, taskId, run, ...texts, at: iso(at), deliveries: alert.deliveries.map(deliveryView) }
}

const named = z.strictObject({ name: z.string(), locale })

export const alertCommands = {
  'alerts.list': command({
    summary: 'List the newest alerts, each with how its deliveries went',
    input: z.strictObject({ task: z.string().optional(), limit: z.int().min(1).default(50), locale }),
    output: z.array(alertShape),
    run({ task, limit, locale }, { engine }) {
      const id = task === undefined ? undefined : engine.catalog.named(task).id
      const alerts = engine.alerts().filter(({ taskId }) => id === undefined || taskId === id)
      return alerts.slice(0, limit).map((alert) => alertView(engine, alert, locale))
    },
  }),

  'channels.list': command({
    summary: 'List the places that alerts go to',
    input: z.strictObject({ stamps: stampsInput, locale }),
    output: z.array(channelShape),
    run: ({ stamps, locale }, { engine }) =>
      engine.channels.list().map((channel) => channelView(channel, locale, stamps)),
  }),

  'channels.add': command({
    summary: 'Add a place for alerts to go to',
    input: z.strictObject({
      ...channelFields,
      url: z
        .string()
        .optional()
        .describe('a secret, which is never given back; a replacement of the same kind keeps it by default'),
      command: taskSchema.shape.command.describe('for the kind command; it is kept as a secret too'),
      replace: z
        .boolean()
        .default(false)
        .describe('take the place of a channel of this name, and the alerts it is still to get'),
      stamps: stampsInput,
      locale,
    }),
    output: channelShape,
    run: async ({ replace, stamps, locale, ...fields }, { engine }) =>
      channelView(await engine.channels.add(fields, { replace }), locale, stamps),
  }),

  'channels.test': command({
    summary: "Send a test message, and give the service's own answer; a refusal is an error",
    input: named,
    output: z.object({ name: z.string(), answer: z.string() }),
    run: async ({ name }, { engine }) => ({ name, answer: await engine.channels.test(name) }),
  }),

  'channels.remove': command({
    summary: 'Remove a channel; alerts that it is still to get are cancelled',
    input: named,
    output: channelShape,
    run: async ({ name, locale }, { engine }) => channelView(await engine.channels.remove(name), locale),
  }),
}
