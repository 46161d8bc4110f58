import { SECOND } from '../../src-shared/duration'
import pLimit from 'p-limit'
import type { Locale } from '../../src-shared/messages/locale'
import type { Message } from '../../src-shared/messages/message'
import type { Work } from '../slices'
import { createBackup } from './backup/create'
import { restoreBackup } from './backup/restore'
import { assemble, type Core } from './core'
import { Lifecycle } from './lifecycle'
import type { Alert } from './model/alert'
import type { Progress, RunRecord } from './model/run'
import type { Settings } from './model/settings'
import type { TaskFields } from './model/task'
import { withRealParts, type OpenOptions } from './open'
import type { Parts } from './parts'
import { shownParams, type GivenParams } from './runs/params'
import type { Ended } from './runs/waiters'
import type { Entry } from './task/catalog'
import { chainOf, type Chain } from './why/chain'
import { withAbsoluteMoments } from './triggers/typed-moment'
import { explain, type Explanation } from './why/explain'

export * from './exports'

/** The scheduler's public interface. Commands reach the engine only through this class. */
export class Engine {
  // Only the parts of each piece that outer layers may use. Runs and schedules change only through `controls` and `edits`.
  readonly controls: Core['controls']
  readonly catalog: Pick<Core['catalog'], 'get' | 'find' | 'named' | 'taskOf' | 'sorted' | 'hasProblem'>
  readonly runs: Pick<Core['runs'], 'get' | 'list' | 'listAll' | 'outlasting' | 'lastRun' | 'summary'>
  readonly schedules: Pick<Core['scheduler'], 'planOf' | 'contextOf' | 'contextAfterEdit' | 'revisionOf'>
  readonly downtime: Pick<Core['downtime'], 'gaps' | 'gapAt' | 'pausedAt' | 'pausedUntil'>
  readonly services: Pick<Core['services'], 'statusOf'>
  readonly snoozes: Pick<Core['snoozes'], 'until'>
  readonly notices: Omit<Core['notices'], 'add' | 'set' | 'onChange' | 'takeUntold'>
  readonly health: Pick<Core['health'], 'failureOf' | 'overdueOf' | 'explainOverdue'>
  readonly channels: Pick<Core['dispatcher'], 'list' | 'faultOf' | 'add' | 'test' | 'remove'>
  readonly events: Pick<Core['events'], 'on'>
  readonly logs: Core['logs']
  readonly edits: Pick<Core['edits'], 'by' | 'draft' | 'check'>
  readonly versions: Pick<Core['versions'], 'of' | 'removed' | 'newest'>
  readonly variables: Core['variables']
  readonly secrets: Pick<Core['secrets'], 'opened'>
  readonly vault: Pick<Core['vault'], 'place' | 'moveKey' | 'replaceKey'>
  private readonly oneBackup = pLimit(1)

  static async open(parts: Parts): Promise<Engine> {
    const core = assemble(parts)
    const engine = new Engine(core, new Lifecycle(core))
    await engine.lifecycle.load()
    return engine
  }

  private constructor(
    private readonly core: Core,
    private readonly lifecycle: Lifecycle,
  ) {
    this.controls = core.controls
    this.catalog = core.catalog
    this.runs = core.runs
    this.schedules = core.scheduler
    this.downtime = core.downtime
    this.services = core.services
    this.snoozes = core.snoozes
    this.notices = core.notices
    this.health = core.health
    this.channels = core.dispatcher
    this.events = core.events
    this.logs = core.logs
    this.edits = core.edits
    this.versions = core.versions
    this.variables = core.variables
    this.secrets = core.secrets
    this.vault = core.vault
    core.notices.onChange = () => core.events.emit('status')
  }

  get settings(): Settings {
    return this.core.settings.current
  }

  get zone(): string {
    return this.core.scheduler.zone
  }

  get isQuitting(): boolean {
    return this.lifecycle.isQuitting
  }

  now(): number {
    return this.core.clock.now()
  }

  /** Begins to schedule. */
  start(): void {
    this.lifecycle.start()
  }

  /** Quits, giving the runs under way a minute. `lastCall` is awaited once they have ended, while commands still work. */
  close(lastCall?: () => Promise<unknown>): Promise<void> {
    return this.lifecycle.close(lastCall)
  }

  /** Stops the runs that `close` is waiting for. */
  hurry(): void {
    this.lifecycle.hurry()
  }

  /** Catches up with the clock and with other tools' edits, so that the next answer is current. A large edit takes a while. */
  refresh(): Promise<void> | undefined {
    this.core.loop.pass()
    return this.core.reads.hold
  }

  /** Runs work that reads many tasks. It pauses for due runs, and sees the tasks as they were at one moment. */
  read<Result>(begin: () => Work<Result>): Promise<Result> {
    return this.core.reads.run(begin)
  }

  /** Writes the history's file anew, if another program has replaced or deleted it. */
  repairFiles(): void {
    this.core.history.repair()
  }

  /** For a change by which the user frees a full disk: if there is no room to save it, the oldest logs give way. */
  makingRoom<Result>(save: () => Promise<Result>): Promise<Result> {
    return this.core.retention.makingRoom(save)
  }

  async configure(key: string, value: unknown): Promise<Settings> {
    const settings = await this.core.retention.configure(key, value)
    this.core.retention.prune()
    this.core.events.emit('settings', settings)
    this.core.loop.pass()
    return settings
  }

  /** Asks the login shell for the environment that runs inherit. */
  async reloadEnvironment(): Promise<Record<string, string>> {
    const variables = await this.core.launcher.reloadEnvironment()
    // This drops the processes that are held with the old one.
    this.core.queue.reviewAll()
    return variables
  }

  /** Tells the user of trouble that belongs to no task. */
  notify(notice: Message): void {
    this.core.notices.add(notice)
  }

  /** These tasks get `on: startup` and `on: login` only from the next boot or login on. */
  async skipCurrentBoot(ids: string[]): Promise<void> {
    await this.core.eventTriggers.skipCurrentBoot(ids)
    this.core.loop.confirm()
  }

  /** A task's keys as a person typed them, with moments in words made absolute. `zone` counts if they name none. */
  withAbsoluteMoments<Fields extends TaskFields>(fields: Fields, zone = this.zone): Fields {
    return withAbsoluteMoments(fields, { now: this.now(), zone })
  }

  createBackup(options: Parameters<typeof createBackup>[1]): ReturnType<typeof createBackup> {
    return this.oneBackup(() => createBackup(this.core, options))
  }

  async restoreBackup(options: Parameters<typeof restoreBackup>[1]): ReturnType<typeof restoreBackup> {
    const { events, catalog } = this.core
    const restored = await this.oneBackup(() => restoreBackup(this.core, options))
    this.core.dispatcher.readChannels()
    events.emit('settings', this.settings)
    // Their histories came after they did.
    events.emit(
      'tasks',
      Array.from(catalog.all(), ({ id }) => id),
      [],
    )
    return restored
  }

  reportFault(error: unknown): void {
    this.core.reportFault(error)
  }

  paramsOf({ params }: RunRecord): GivenParams | undefined {
    return params && shownParams(params, this.core.secrets)
  }

  findRun(id: number): RunRecord {
    return this.core.runs.require(id)
  }

  /** The task's run that is under way, else the first in its queue. */
  currentRun(taskId: string): RunRecord | undefined {
    return this.core.queue.foremostOf(taskId)?.record
  }

  /** A stored run, with what is true of it only now. */
  withLiveCause(run: RunRecord): RunRecord {
    return this.core.queue.withLiveCause(run)
  }

  progressOf({ id, taskId }: RunRecord): Progress | undefined {
    const state = this.core.queue.runsOf(taskId).find(({ record }) => record.id === id)?.state
    return state?.kind === 'running' ? state.prepared.progress : undefined
  }

  /** For a run that is running: the time since its start that it spent neither running nor paused. */
  asleepFor({ id, taskId, status, startedAt = 0, pausedFor = 0 }: RunRecord): number | undefined {
    if (status !== 'running') return undefined
    const state = this.core.queue.runsOf(taskId).find(({ record }) => record.id === id)?.state
    const asleep = state?.kind === 'running' ? this.now() - startedAt - pausedFor - state.execution.elapsed : 0
    return asleep > SECOND ? Math.round(asleep) : undefined
  }

  /** Newest first. */
  alerts(): Alert[] {
    return this.core.dispatcher.alerts()
  }

  explain(entry: Entry, locale: Locale): Explanation {
    return explain(this.core, entry, locale)
  }

  chainOf(entry: Entry): Chain {
    return chainOf(this.core, entry)
  }

  /** Settles when the run has ended, with its next attempt if it has one. */
  async waitFor(id: number): Promise<Ended> {
    return this.core.waiters.ended(this.findRun(id))
  }

  /** Settles when nothing is under way, and nothing is queued but what needs a scheduling engine to go on. */
  idle(): Promise<void> {
    return this.core.waiters.idle()
  }
}

/** An engine on the real clock, disk and machine. The caller holds the home's lock. */
export function openEngine(options: OpenOptions): Promise<Engine> {
  return withRealParts(options, Engine.open)
}
