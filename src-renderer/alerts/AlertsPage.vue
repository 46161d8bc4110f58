<script setup lang="ts">
import { Bell } from '@lucide/vue'
import { computed, ref } from 'vue'
import { call } from '../api'
import PaneHeader from '../navigation/PaneHeader.vue'
import { useAnswer } from '../state/answer'
import { useSettings } from '../state/settings'
import UiButton from '../ui/UiButton.vue'
import UiEmpty from '../ui/UiEmpty.vue'
import UiError from '../ui/UiError.vue'
import AlertRow from './AlertRow.vue'
import ChannelList from './ChannelList.vue'
import { useAlerts } from './store'

const PAGE = 50

defineProps<{ hasTask: (id: string) => boolean }>()
const store = useAlerts()
const settings = useSettings()
const limit = ref(PAGE)
const answer = useAnswer(() => {
  void store.changes
  return call('alerts.list', { limit: limit.value, locale: settings.locale })
})
const alerts = computed(() => answer.value.result)
</script>

<template>
  <div class="column">
    <PaneHeader :title="$t('alerts.title')" />
    <div class="scroll">
      <div class="page stack">
        <ChannelList heading="h2" />
        <section class="stack" :aria-label="$t('alerts.newest')">
          <h2>{{ $t('alerts.newest') }}</h2>
          <UiError v-if="answer.error" :error="answer.error" />
          <ul v-else-if="alerts?.length" class="card ruled">
            <AlertRow v-for="alert in alerts" :key="alert.id" :alert="alert" :has-task="hasTask" />
          </ul>
          <UiEmpty v-else-if="alerts" :icon="Bell" :title="$t('alerts.none')" :text="$t('alerts.none.text')" />
          <div v-if="alerts?.length === limit">
            <UiButton @click="limit += PAGE">{{ $t('alerts.older') }}</UiButton>
          </div>
        </section>
      </div>
    </div>
  </div>
</template>

<style scoped>
.page {
  gap: var(--space-6);
  max-width: var(--page);
  margin-inline: auto;
  padding: var(--space-5);
}
</style>
