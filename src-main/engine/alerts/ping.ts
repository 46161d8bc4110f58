import { SECOND } from '../../../src-shared/duration'
import { textOf } from '../../../src-shared/errors'
import { message, type Text } from '../../../src-shared/messages/message'
import type { Clock } from '../clock'
import type { Events } from '../events'
import { isLive, type RunRecord } from '../model/run'
import type { Notices } from '../notices'
import type { Vault } from '../store/vault/vault'
import type { Catalog } from '../task/catalog'
import { describeAnswer } from './channels/http'
import { Refusal, type Transport } from './channels/kind'
import { closingController, guarded } from './guarded'

/** After a wake, the network may come back a little later than the first run ends. */
const RETRY_DELAYS = [SECOND, 4 * SECOND, 15 * SECOND, 40 * SECOND]
const TIME_LIMIT = 10 * SECOND
/** Of pings that pile up behind a slow server, only the newest say how the task stands. */
const MOST_WAITING = 10

/** The last step of the address that reports a run's end. The protocol reads 0 as success, and takes up to 255. */
function signalOf({ status, exitCode = 0 }: RunRecord): string {
  if (status === 'succeeded') return '0'
  return status === 'failed' && exitCode > 0 && exitCode <= 255 ? String(exitCode) : 'fail'
}

interface Dependencies {
  clock: Clock
  catalog: Catalog
  vault: Vault
  transport: Transport
  notices: Notices
  events: Events
}

interface Ping {
  /** The task's `ping`, sealed. */
  target: string
  signal: string
}

/** Reports runs to a healthchecks server, in order for each task. No run waits for it. */
export class Pinger {
  private readonly waiting = new Map<string, Ping[]>()
  /** For each task whose ping waits to be tried again: gives it up, as a newer one has come. */
  private readonly retries = new Map<string, () => void>()
  private readonly attempts = new Set<Promise<unknown>>()
  private readonly errors = new Map<string, Text>()
  private readonly closing = closingController()

  /** The runs whose start has been reported. A run is running again after a pause. */
  private readonly started = new Set<number>()

  constructor(private readonly deps: Dependencies) {
    deps.events.on('run', ({ id, taskId, status, attempt }) => {
      if (!isLive(status)) this.started.delete(id)
      if (status !== 'running' || attempt > 1 || this.started.has(id)) return
      this.started.add(id)
      this.send(taskId, 'start')
    })
    // Only the last attempt is reported, so that a failure that a retry mends alarms nobody.
    deps.events.on('outcome', (run) => this.send(run.taskId, signalOf(run)))
    // A task may have been renamed, or have lost its ping.
    deps.events.on('tasks', () => this.errors.forEach((error, taskId) => this.showResult(taskId, error)))
  }

  private send(taskId: string, signal: string): void {
    const target = this.deps.catalog.get(taskId)?.task?.ping
    if (target === undefined) return
    const waiting = this.waiting.get(taskId)
    if (!waiting) {
      this.waiting.set(taskId, [])
      return this.try(taskId, { target, signal }, 0)
    }
    if (waiting.push({ target, signal }) > MOST_WAITING) waiting.shift()
    this.retries.get(taskId)?.()
  }

  /** Settles once no request is under way. */
  async flush(): Promise<void> {
    while (this.attempts.size > 0) await Promise.all(this.attempts)
  }

  close(): void {
    this.closing.abort()
    for (const giveUp of this.retries.values()) giveUp()
  }

  private try(taskId: string, ping: Ping, failures: number): void {
    const attempt = this.request(ping)
      .then(() => undefined, textOf)
      .then((error) => {
        this.attempts.delete(attempt)
        const delay = RETRY_DELAYS[failures]
        if (error === undefined || delay === undefined || this.waiting.get(taskId)?.length || this.isClosed) {
          if (!this.isClosed) this.showResult(taskId, error)
          return this.next(taskId)
        }
        const cancel = this.deps.clock.after(delay, () => {
          this.retries.delete(taskId)
          this.try(taskId, ping, failures + 1)
        })
        this.retries.set(taskId, () => {
          cancel()
          this.retries.delete(taskId)
          this.next(taskId)
        })
      })
    this.attempts.add(attempt)
  }

  /** It is only shown, not told: the server raises its own alarm when pings stop. */
  private showResult(taskId: string, error: Text | undefined): void {
    const { catalog, notices } = this.deps
    const task = catalog.get(taskId)?.task
    const isShown = error !== undefined && task?.ping !== undefined
    if (isShown) this.errors.set(taskId, error)
    else this.errors.delete(taskId)
    const text = isShown ? message('alert.pingFailed', { task: task.name, error }) : undefined
    notices.set(`ping ${taskId}`, text, { quiet: true })
  }

  private get isClosed(): boolean {
    return this.closing.signal.aborted
  }

  private next(taskId: string): void {
    const ping = this.waiting.get(taskId)?.shift()
    if (ping && !this.isClosed) this.try(taskId, ping, 0)
    else this.waiting.delete(taskId)
  }

  private async request({ target: sealed, signal }: Ping): Promise<void> {
    const target = await this.deps.vault.open(sealed)
    const limits = { clock: this.deps.clock, timeLimit: TIME_LIMIT, closing: this.closing.signal }
    await guarded(target, limits, async (abort) => {
      const url = new URL(target)
      url.pathname = `${url.pathname.replace(/\/$/, '')}/${signal}`
      const answer = await this.deps.transport.post({ url, body: { text: '', type: 'text/plain' } }, abort)
      // healthchecks.io says this of a check that it does not know, with status 200.
      if (answer.status >= 300 || answer.text.startsWith('OK (not found)')) throw new Refusal(describeAnswer(answer))
      return answer.text
    })
  }
}
