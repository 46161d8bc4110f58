import type { ConnectionEvent } from '../commands/bridge'
import type { Context } from '../commands/command'
import { subscribe, type BelfryEvent } from '../commands/events'
import { execute, type CommandName, type Input, type Output } from '../commands/table'
import type { Settings } from '../engine/model/settings'

export type BackendEvent = BelfryEvent | ConnectionEvent

/** The engine as the window, the tray and the notifications see it: in this process, or in a running `serve`. */
export interface Backend {
  readonly home: string
  readonly settings: Settings
  readonly isQuitting: boolean
  call<Name extends CommandName>(name: Name, input: Input<Name>): Promise<Output<Name>>
  subscribe(listener: (event: BackendEvent) => void): () => void
  reportFault(error: unknown): void
}

export function localBackend(context: Context): Backend {
  const { engine, host } = context
  const listeners = new Set<(event: BackendEvent) => void>()
  // One subscription, so that each event is put into words once.
  subscribe(context, (event) => listeners.forEach((listener) => listener(event)))
  return {
    home: host.home,
    get settings() {
      return engine.settings
    },
    get isQuitting() {
      return engine.isQuitting
    },
    call: (name, input) => execute({ ...context, caller: 'window' }, name, input),
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    reportFault: (error) => engine.reportFault(error),
  }
}
