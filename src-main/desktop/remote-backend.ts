import { setTimeout as sleep } from 'node:timers/promises'
import { openOutput, openStream, parseEvents } from '../api/follow'
import { call } from '../api/request'
import type { WindowEvent } from '../commands/bridge'
import type { Desktop } from '../commands/command'
import type { BelfryEvent } from '../commands/events'
import { pickFile } from '../commands/files'
import { saveOutput } from '../commands/output'
import type { CommandName, Input, Output } from '../commands/table'
import type { Settings } from '../engine/model/settings'
import type { Backend, BackendEvent } from './backend'

/** A service manager starts a `serve` that died again within this time. */
const RESTART_WAIT = 15_000
const RETRY_EVERY = 500

type App = Desktop & { quit(onKept: () => void): void }
type Stream = AsyncGenerator<BelfryEvent | Extract<WindowEvent, { type: 'window.show' }>>

/** With `desktop`, the engine passes on to this app each request to show the window. */
async function openEvents(home: string): Promise<{ events: Stream; settings: Settings }> {
  const events: Stream = parseEvents(await openStream(home, 'events?desktop'))
  return { events, settings: await call(home, 'config.get') }
}

/** The engine of a running `belfry serve`, reached through its socket. */
export class RemoteBackend implements Backend {
  isQuitting = false
  private successor?: Backend
  /** Settles once that engine has gone and not come back. If it quits, so does the app, unless it holds unsaved edits. */
  readonly ended: Promise<void>
  private readonly listeners = new Set<(event: BackendEvent) => void>()

  static async connect(home: string, desktop: App): Promise<RemoteBackend> {
    const { events, settings } = await openEvents(home)
    return new RemoteBackend(home, desktop, settings, events)
  }

  private constructor(
    readonly home: string,
    private readonly desktop: App,
    public settings: Settings,
    events: Stream,
  ) {
    this.ended = this.follow(events)
  }

  async call<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    const { home, desktop } = this
    if (this.successor) return this.successor.call(name, input)
    // These three show a dialog, which only this process can do.
    if (name === 'app.pick') return { path: await desktop.pick(input as Input<'app.pick'>) } as Output<Name>
    if (name === 'tasks.pickFile') return (await pickFile(desktop)) as Output<Name>
    if (name !== 'runs.saveLog') return call(home, name, input, 'belfry-window')
    const { id } = await call(home, 'runs.show', input as Input<'runs.saveLog'>)
    return (await saveOutput(desktop, id, () => openOutput(home, id, {}))) as Output<Name>
  }

  subscribe(listener: (event: BackendEvent) => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  reportFault(error: unknown): void {
    if (this.successor) this.successor.reportFault(error)
    else console.error(error)
  }

  /** Once it has `ended`, leads to another engine, so that the window stays open with what was typed in it. */
  handOver(successor: Backend): void {
    this.successor = successor
    successor.subscribe((event) => this.emit(event))
    this.announce(successor.settings)
  }

  private announce(settings: Settings): void {
    this.emit({ type: 'config.changed', settings })
    this.emit({ type: 'connection', state: 'open' })
  }

  private emit(event: BackendEvent): void {
    if (event.type === 'config.changed') this.settings = event.settings
    if (event.type === 'status.changed') this.isQuitting = event.status.quitting
    for (const listener of this.listeners) listener(event)
  }

  private async follow(first: Stream): Promise<void> {
    for (let events: Stream | undefined = first; events; events = await this.reconnect()) {
      try {
        for await (const event of events) {
          if (event.type === 'window.show') this.desktop.open({ task: event.task, run: event.run })
          else this.emit(event)
        }
      } catch {
        // The stream is cut short when the engine dies.
      }
      if (this.isQuitting) await new Promise<void>((resolve) => this.desktop.quit(resolve))
      this.isQuitting = false
    }
  }

  private async reconnect(): Promise<Stream | undefined> {
    this.emit({ type: 'connection', state: 'lost' })
    for (let waited = 0; waited < RESTART_WAIT; waited += RETRY_EVERY) {
      await sleep(RETRY_EVERY)
      const found = await openEvents(this.home).catch(() => undefined)
      if (!found) continue
      this.announce(found.settings)
      return found.events
    }
    return undefined
  }
}
