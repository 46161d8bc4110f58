<script setup lang="ts">
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Settings } from '../../src-main/engine/model/settings'
import { LOCALES } from '../../src-shared/messages/locale'
import { message, word } from '../../src-shared/messages/message'
import ChannelList from '../alerts/ChannelList.vue'
import { isDesktop } from '../api'
import { useEngine } from '../state/engine'
import { useRefusal } from '../ui/feedback'
import UiDialog from '../ui/UiDialog.vue'
import UiSegments from '../ui/UiSegments.vue'
import UiSwitch from '../ui/UiSwitch.vue'
import { useSettings } from '../state/settings'
import LimitField, { type Limit } from './LimitField.vue'

const LIMITS: Limit[] = ['concurrency', 'logLimit', 'historyPerTask', 'historyTotal', 'historyLogs']

const { t } = useI18n()
const engine = useEngine()
const settings = useSettings()
const refused = useRefusal()
const error = ref<string>()

const choices = computed(() => {
  const option = (value: string): { value: string; label: string } => ({ value, label: t(`settings.choices.${value}`) })
  // Each language is named in itself, so that it can be found from any other.
  const languages = LOCALES.map((value) => ({ value, label: word(message('settings.languageName'), value) }))
  return [
    { key: 'theme' as const, options: ['system', 'light', 'dark'].map(option) },
    { key: 'language' as const, options: [option('system'), ...languages] },
  ]
})

async function set(key: keyof Settings | 'secretKey', value: string): Promise<void> {
  error.value = await settings.set(key, value).then(() => undefined, refused)
}
</script>

<template>
  <UiDialog :title="$t('commands.settings')">
    <template v-if="settings.values">
      <div class="card ruled">
        <div v-for="{ key, options } in choices" :key="key" class="setting row wrap">
          <span class="grow">{{ $t(`settings.${key}`) }}</span>
          <UiSegments
            :model-value="settings.values[key]"
            :label="$t(`settings.${key}`)"
            :options="options"
            @update:model-value="set(key, $event)"
          />
        </div>
        <div v-if="engine.status" class="setting row wrap">
          <span class="grow">{{ $t('secrets.place') }}</span>
          <UiSegments
            :model-value="engine.status.secretKey"
            :label="$t('secrets.place')"
            :options="['keychain', 'file'].map((value) => ({ value, label: $t(`secrets.place.${value}`) }))"
            @update:model-value="set('secretKey', $event)"
          />
        </div>
        <div v-if="isDesktop" class="setting row">
          <span class="grow">{{ $t('settings.startAtLogin') }}</span>
          <UiSwitch
            :model-value="settings.values.startAtLogin === 'on'"
            :label="$t('settings.startAtLogin')"
            @update:model-value="set('startAtLogin', $event ? 'on' : 'off')"
          />
        </div>
      </div>
      <p v-if="error" class="small toned" data-tone="danger" role="alert">
        {{ error }}
      </p>
      <ChannelList heading="h3" />
      <div>
        <h3>{{ $t('settings.limits') }}</h3>
        <p class="small muted">{{ $t('settings.limitsText') }}</p>
      </div>
      <div class="limits">
        <LimitField v-for="key in LIMITS" :key="key" :name="key" :value="settings.values[key]" />
      </div>
    </template>
    <p v-if="engine.status" class="small muted prose">{{ $t('settings.about', engine.status) }}</p>
  </UiDialog>
</template>

<style scoped>
.setting {
  min-height: var(--bar);
  padding: var(--space-2) var(--space-3);
}
.limits {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(160px, 1fr));
  gap: var(--space-3);
}
</style>
