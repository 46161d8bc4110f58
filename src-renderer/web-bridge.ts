import { EventSourceParserStream } from 'eventsource-parser/stream'
import type { ConnectionEvent, Bridge, Reply } from '../src-main/commands/bridge'
import type { BelfryEvent } from '../src-main/commands/events'
import { message, word } from '../src-shared/messages/message'
import { pageLocale } from './i18n'

export type { ConnectionEvent }

type Listener = (event: BelfryEvent | ConnectionEvent) => void

const RETRY_MS = 1000
const TOKEN_KEY = 'belfry.token'

const isRefusal = ({ status }: Response): boolean => status === 401 || status === 403

function unavailable(id: 'shell.refused' | 'shell.unreachable'): string {
  const error = { code: 'unavailable', message: word(message(id), pageLocale()) } as const
  return JSON.stringify({ error } satisfies Reply<never>)
}

/** Moves the token from the address, where it would be seen and bookmarked, to this tab's storage. */
export function takeToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get('token')
  if (given) {
    sessionStorage.setItem(TOKEN_KEY, given)
    history.replaceState(history.state, '', location.pathname)
  }
  return sessionStorage.getItem(TOKEN_KEY) ?? ''
}

/** The desktop's bridge, over the HTTP API. The token is asked for each time, so a new link works in an open tab. */
export function createWebBridge(
  origin: string,
  token: () => string,
): Pick<Bridge, 'call'> & { subscribe(listener: Listener): () => void } {
  const listeners = new Set<Listener>()
  const authorization = (): Record<string, string> => ({ Authorization: `Bearer ${token()}` })
  const emit: Listener = (event) => listeners.forEach((listener) => listener(event))
  let listening = false
  let stream: AbortController | undefined

  // EventSource cannot send a header, hence fetch.
  async function readEvents(): Promise<ConnectionEvent['state']> {
    stream = new AbortController()
    const response = await fetch(`${origin}/v1/events`, { headers: authorization(), signal: stream.signal })
    if (isRefusal(response)) return 'refused'
    if (!response.ok || !response.body) return 'lost'
    emit({ type: 'connection', state: 'open' })
    const reader = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader()
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      emit(JSON.parse(next.value.data) as BelfryEvent)
    }
    return 'lost'
  }

  async function listen(): Promise<void> {
    listening = true
    while (listeners.size > 0) {
      emit({ type: 'connection', state: await readEvents().catch(() => 'lost' as const) })
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
    }
    listening = false
  }

  return {
    async call(name, input) {
      try {
        const response = await fetch(`${origin}/v1/${name}`, {
          method: 'POST',
          headers: { ...authorization(), 'Content-Type': 'application/json' },
          body: input,
          // A page stops its test run as it closes.
          keepalive: name === 'runs.stop',
        })
        if (isRefusal(response)) return unavailable('shell.refused')
        return response.ok ? `{"result":${await response.text()}}` : JSON.stringify(await response.json())
      } catch {
        // Connecting afresh makes every screen ask again for what it shows, so none waits for this answer for ever.
        stream?.abort()
        return unavailable('shell.unreachable')
      }
    },
    subscribe(listener) {
      listeners.add(listener)
      if (!listening) void listen()
      return () => void listeners.delete(listener)
    },
  }
}
