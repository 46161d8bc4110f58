import { usePreferredDark } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, watchEffect } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Locale } from '../../src-shared/messages/locale'
import type { Settings } from '../../src-main/engine/model/settings'
import { call, onEvent } from '../api'
import { systemLocale } from '../i18n'
import { useTold } from './told'

export const useSettings = defineStore('settings', () => {
  const i18n = useI18n()
  const prefersDark = usePreferredDark()
  const { current: values, take, tell } = useTold<Settings>()

  const locale = computed<Locale>(() => {
    const language = values.value?.language ?? 'system'
    return language === 'system' ? systemLocale() : language
  })

  watchEffect(() => (document.documentElement.lang = i18n.locale.value = locale.value))
  watchEffect(() => {
    const theme = values.value?.theme ?? 'system'
    document.documentElement.dataset.theme = theme === 'system' ? (prefersDark.value ? 'dark' : 'light') : theme
  })

  onEvent((event) => {
    if (event.type === 'config.changed') tell(event.settings)
  })

  async function load(): Promise<void> {
    await take(call('config.get', {}))
  }

  async function set(key: keyof Settings | 'secretKey', value: string | number | null): Promise<void> {
    await take(call('config.set', { key, value }))
  }

  return { values, locale, load, set }
})
