import { useThrottleFn } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref } from 'vue'
import { call, onEvent } from '../api'
import { useAnswer } from '../state/answer'
import { useSettings } from '../state/settings'

/** A backlog that drains changes with each alert. */
const REREAD_MS = 300

/** The channels. Whatever reads `changes` is read again when an alert or a delivery changes. */
export const useAlerts = defineStore('alerts', () => {
  const settings = useSettings()
  const changes = ref(0)
  const noteChange = useThrottleFn(() => changes.value++, REREAD_MS, true)
  onEvent((event) => event.type === 'alerts.changed' && void noteChange())

  const answer = useAnswer(() => {
    void changes.value
    return call('channels.list', { stamps: true, locale: settings.locale })
  })
  /** Undefined until they are known. */
  const channels = computed(() => answer.value.result)
  const failing = computed(() => channels.value?.filter(({ problem }) => problem !== undefined) ?? [])

  return { changes, channels, failing }
})
