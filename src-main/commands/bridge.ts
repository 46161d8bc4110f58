import type { ErrorBody } from '../../src-shared/errors'
import type { BelfryEvent } from './events'
import type { CommandName } from './table'

/** Errors cross IPC as values, since Electron keeps only the message of a thrown one. */
export type Reply<Result> = { result: Result } | { error: ErrorBody }

export type MenuAction = 'new-task' | 'import' | 'export' | 'find' | 'palette' | 'settings' | 'overview'

/** What the desktop app tells its own window, beside the engine's events. */
export type WindowEvent =
  | { type: 'window.show'; task?: string; run?: number }
  | { type: 'window.menu'; action: MenuAction }
  | { type: 'window.undo'; isRedo: boolean }
  | { type: 'window.drop'; paths: string[] }

/** Whether an engine in another process can be reached. After `open`, events may have been lost. */
export interface ConnectionEvent {
  type: 'connection'
  state: 'open' | 'lost' | 'refused'
}

/** `window.belfry` in the desktop app. In a browser it is absent, and the page uses the HTTP API. */
export interface Bridge {
  /** Takes the input and gives the `Reply` as JSON: text crosses into the page many times faster than objects do. */
  call(name: CommandName, input: string): Promise<string>
  subscribe(listener: (event: BelfryEvent | WindowEvent | ConnectionEvent) => void): () => void
}
