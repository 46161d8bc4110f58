import { computedAsync } from '@vueuse/core'
import { defineStore } from 'pinia'
import { ref, watchEffect } from 'vue'
import type { Status } from '../../src-main/commands/shapes'
import { call, isDesktop, onEvent } from '../api'
import { useSettings } from './settings'
import { useTold } from './told'
import { useFeedback } from '../ui/feedback'
import { useFormat } from '../ui/format'
import type { ConnectionEvent } from '../web-bridge'

/** The engine's state, and whether it can be reached. */
export const useEngine = defineStore('engine', () => {
  const settings = useSettings()
  const feedback = useFeedback()
  const format = useFormat()
  const { current: status, take, tell } = useTold<Status>()
  const connection = ref<ConnectionEvent['state']>('open')
  /** Goes up with each connection, once the language is known: whatever is shown must then be read afresh. */
  const epoch = ref(0)

  /** A status that comes with an event has them in English, so they are asked for again in any other language. */
  const notices = computedAsync(async () => {
    const { locale } = settings
    const english = status.value?.notices ?? []
    if (english.length === 0 || locale === 'en') return english
    return call('app.status', { locale }).then(
      (worded) => worded.notices,
      () => english,
    )
  }, [])

  watchEffect(() => (format.zone = status.value?.zone))

  async function connect(): Promise<void> {
    await Promise.all([take(call('app.status', {})), settings.load()])
    epoch.value++
  }

  onEvent((event) => {
    if (event.type === 'status.changed') tell(event.status)
    if (event.type !== 'connection') return
    connection.value = event.state
    // If this is not answered, the connection is made again.
    if (event.state === 'open') connect().catch(console.warn)
  })
  if (isDesktop) void feedback.attempt(connect())

  async function send(name: 'scheduler.pause' | 'scheduler.resume' | 'app.dismiss'): Promise<void> {
    await feedback.attempt(take(call(name, {})))
  }

  /** Whether the scheduler will still be paused at `time`, as things stand. */
  function isPausedAt(time: string): boolean {
    const { paused = false, pausedUntil } = status.value ?? {}
    return paused && (!pausedUntil || Date.parse(time) < Date.parse(pausedUntil))
  }

  return { status, isPausedAt, notices, connection, epoch, send }
})
