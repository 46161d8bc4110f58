import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { DAY, SECOND } from '../../../src-shared/duration'
import { BelfryError, textOf, WordedError } from '../../../src-shared/errors'
import { chooseLocale } from '../../../src-shared/messages/locale'
import { message, type Text } from '../../../src-shared/messages/message'
import type { Clock } from '../clock'
import type { Events } from '../events'
import type { Logs } from '../logs/types'
import {
  LOCAL_CHANNEL,
  type Alert,
  type AlertContent,
  type Channel,
  type ChannelFault,
  type ChannelFields,
  type ChannelStatus,
} from '../model/alert'
import { nameKey } from '../../../src-shared/name-key'
import type { Notices } from '../notices'
import type { SchedulerState, StateTable } from '../runs/scheduler-state'
import type { Scheduler } from '../scheduler/scheduler'
import type { SettingsStore, TaskStore } from '../store/types'
import type { Vault } from '../store/vault/vault'
import type { Timers } from '../timers/timers'
import { ChannelStore, type StoredChannel } from './channel-store'
import type { Transport } from './channels/kind'
import { KINDS } from './channels/table'
import { closingController, guarded } from './guarded'
import { Outbox } from './outbox'
import { readOutput, wordAlert, wordSummary, type Reader, type Worded } from './payload'
import { DeliveryQueue } from './queue'
import { notificationOf } from './summary'

const TIME_LIMIT = 30 * SECOND
/** How long an alert waits for others to join it. The desktop's reader is at the screen, and is not kept waiting. */
const GATHER = { person: 5 * SECOND, desktop: 500 }

interface Dependencies {
  clock: Clock
  timers: Timers
  state: SchedulerState
  store: TaskStore
  vault: Vault
  settings: SettingsStore
  scheduler: Pick<Scheduler, 'zone'>
  logs: Logs
  transport: Transport
  notices: Notices
  events: Events
  scheduling: boolean
}

/** Saves each alert, and gets it to its channels. It knows nothing of when one is raised. */
export class Dispatcher {
  private readonly store: ChannelStore
  private readonly outbox: Outbox
  private readonly faults: StateTable<ChannelFault>
  private channels = new Map<string, StoredChannel>()
  private readonly queues = new Map<string, DeliveryQueue>()
  private readonly shownFaults = new Map<string, { text?: Text; quiet: boolean }>()
  private readonly closing = closingController()
  private isChangeDue = false

  constructor(private readonly deps: Dependencies) {
    const { state, store, vault, events, clock, scheduling } = deps
    this.store = new ChannelStore(store, vault)
    this.outbox = new Outbox(state.table('alert'), () => this.reportChange())
    this.faults = state.table('channel')
    const show = async (alerts: Alert[]): Promise<void> => events.emit('notification', notificationOf(alerts))
    const local = { id: LOCAL_CHANNEL, name: LOCAL_CHANNEL, gather: GATHER.desktop, send: show }
    // A command that opened the store itself has no desktop, and leaves these to the next engine.
    if (scheduling) this.queues.set(LOCAL_CHANNEL, new DeliveryQueue(local, this.outbox, clock))
    // Events follow the commit, so no channel hears of an alert that a crash could still undo.
    events.on('alert', (alert) => alert.deliveries.forEach(({ channelId }) => this.queues.get(channelId)?.add(alert)))
    store.onOutsideEdit(() => this.readChannels())
    // The keychain may have been unlocked.
    if (scheduling) vault.onChange(() => this.retry())
  }

  load(): void {
    this.readChannels()
  }

  /** Tries at once whatever is waiting. The desktop gets a moment, in which its host begins to listen. */
  retry(): void {
    for (const [id, queue] of this.queues) queue.retry(id === LOCAL_CHANNEL ? GATHER.desktop : 0)
  }

  /** Call it inside a pass of the loop, so that the alert is saved together with its cause. */
  raise(content: AlertContent, { group, isLocal }: { group: string | undefined; isLocal: boolean }): void {
    const hears = (channel: Channel): boolean =>
      channel.group === undefined || (group !== undefined && nameKey(group) === nameKey(channel.group))
    const local = isLocal ? [{ id: LOCAL_CHANNEL, name: LOCAL_CHANNEL }] : []
    const recipients = [...local, ...[...this.channels.values()].filter(hears)]
    this.deps.events.emit('alert', this.outbox.add(content, this.deps.clock.now(), recipients))
  }

  /** Newest first. */
  alerts(): Alert[] {
    return this.outbox.all().reverse()
  }

  list(): ChannelStatus[] {
    return [...this.channels.values()].map((channel) => this.statusOf(channel))
  }

  faultOf(channelId: string): ChannelFault | undefined {
    return this.faults.get(channelId)
  }

  async add(fields: ChannelFields, options: { replace: boolean }): Promise<ChannelStatus> {
    await this.store.put(fields, options)
    const channel = this.store.named(fields.name)
    this.faults.set(channel.id, undefined)
    this.readChannels()
    this.queues.get(channel.id)?.retry()
    return this.statusOf(channel)
  }

  async remove(name: string): Promise<ChannelStatus> {
    const status = this.statusOf(this.store.named(name))
    await this.store.remove(name)
    this.readChannels()
    return status
  }

  /** Sends a message that is no alert, and gives the service's own answer. */
  async test(name: string): Promise<string> {
    const channel = this.store.named(name)
    const texts = { title: message('alert.test'), message: message('alert.test.text', { channel: channel.name }) }
    const worded = wordAlert({ id: randomUUID(), event: 'test', at: this.deps.clock.now(), ...texts }, this.reader)
    const answer = await this.send(channel, worded).catch((error: unknown) => {
      throw new BelfryError('unavailable', message('channel.testFailed', { name: channel.name, error: textOf(error) }))
    })
    this.noteResult(channel.id, undefined)
    this.queues.get(channel.id)?.retry()
    return answer
  }

  /** Sends what can be sent without a wait. */
  async flush(): Promise<void> {
    await Promise.all([...this.queues.values()].map((queue) => queue.flush()))
  }

  close(): void {
    for (const queue of this.queues.values()) queue.close()
    this.closing.abort()
  }

  private get reader(): Reader {
    const { settings, scheduler } = this.deps
    const locale = chooseLocale(settings.current.language, [Intl.DateTimeFormat().resolvedOptions().locale])
    return { locale, zone: scheduler.zone }
  }

  private statusOf({ unreadable, ...channel }: StoredChannel): ChannelStatus {
    const fault = this.faults.get(channel.id) ?? (unreadable && { since: this.deps.clock.now(), error: unreadable })
    return { ...channel, pending: this.queues.get(channel.id)?.size ?? 0, fault: fault || undefined }
  }

  readChannels(): void {
    const before = this.channels
    this.channels = new Map(this.store.all().map((channel) => [channel.id, channel]))
    for (const id of new Set([...before.keys(), ...this.channels.keys(), ...this.outbox.awaitedChannels()])) {
      const channel = this.channels.get(id)
      if (id === LOCAL_CHANNEL) continue
      if (!channel || channel.kind !== before.get(id)?.kind) {
        this.queues.get(id)?.close()
        this.queues.delete(id)
        if (channel) this.queues.set(id, this.queueFor(channel))
        else this.outbox.cancel(id)
      }
      if (!channel) this.faults.set(id, undefined)
      this.showFault(id)
    }
    if (!isDeepStrictEqual(before, this.channels)) this.reportChange()
  }

  private queueFor({ id, name, kind }: Channel): DeliveryQueue {
    const { reader, rateLimit } = KINDS[kind]
    const gather = reader === 'person' ? GATHER.person : undefined
    const send = (alerts: Alert[]): Promise<string> => this.deliver(this.store.named(name), alerts)
    const onResult = (error: Text | undefined): void => this.noteResult(id, error)
    return new DeliveryQueue({ id, name, gather, rateLimit, send, onResult }, this.outbox, this.deps.clock)
  }

  private async deliver(channel: StoredChannel, alerts: Alert[]): Promise<string> {
    const [alert] = alerts
    if (!alert || alerts.length > 1) return this.send(channel, wordSummary(alerts, this.reader, channel.output))
    const output = channel.output ? await readOutput(this.deps.logs, alert) : undefined
    return this.send(channel, wordAlert(alert, this.reader, output))
  }

  private async send(channel: StoredChannel, worded: Worded): Promise<string> {
    const { vault, clock, transport } = this.deps
    if (channel.unreadable) throw new WordedError(channel.unreadable)
    const target = await vault.open(channel.target)
    return guarded(target, { clock, timeLimit: TIME_LIMIT, closing: this.closing.signal }, (signal) =>
      KINDS[channel.kind].send({ ...worded, channel, target, now: clock.now(), transport, signal }),
    )
  }

  private noteResult(id: string, error: Text | undefined): void {
    const old = this.faults.get(id)
    const fault = error === undefined ? undefined : { since: old?.since ?? this.deps.clock.now(), error }
    if (!isDeepStrictEqual(old, fault)) {
      this.faults.set(id, fault)
      this.reportChange()
    }
    this.showFault(id)
  }

  /** A laptop is often offline, so a failing channel is only shown at first. After a day, the others are told. */
  private showFault(id: string): void {
    const { notices, clock } = this.deps
    const [fault, name] = [this.faults.get(id), this.channels.get(id)?.name]
    const text = fault && name !== undefined ? message('channel.failing', { name, error: fault.error }) : undefined
    const quiet = !fault || clock.now() - fault.since < DAY
    // A notice that was dismissed does not come back with each try.
    if (isDeepStrictEqual(this.shownFaults.get(id), { text, quiet })) return
    this.shownFaults.set(id, { text, quiet })
    notices.set(`channel ${id}`, text, { quiet })
  }

  /** One event for all that changes in a pass. */
  private reportChange(): void {
    if (this.isChangeDue) return
    this.isChangeDue = true
    this.deps.timers.soon(() => {
      this.isChangeDue = false
      this.deps.events.emit('alerts')
    })
  }
}
