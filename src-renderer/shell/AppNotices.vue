<script setup lang="ts">
import { CircleAlert, CirclePause, Power, TriangleAlert, Unplug } from '@lucide/vue'
import { isDesktop } from '../api'
import LoginOffer from '../settings/LoginOffer.vue'
import { useTasks } from '../tasks/store'
import { useFormat } from '../ui/format'
import UiButton from '../ui/UiButton.vue'
import UiNote from '../ui/UiNote.vue'
import { useEngine } from '../state/engine'

const engine = useEngine()
const format = useFormat()
const tasks = useTasks()
</script>

<template>
  <header class="notices stack" aria-live="polite">
    <UiNote v-if="engine.connection !== 'open'" tone="danger" :icon="Unplug">{{
      $t(isDesktop ? 'shell.lostServe' : `shell.${engine.connection}`)
    }}</UiNote>
    <template v-else-if="engine.status">
      <UiNote v-if="engine.status.quitting" tone="quiet" :icon="Power">{{ $t('shell.quitting') }}</UiNote>
      <UiNote v-else-if="tasks.error" tone="danger" :icon="CircleAlert">
        {{ tasks.error }}
        <template #actions
          ><UiButton @click="tasks.reload">{{ $t('ui.retry') }}</UiButton></template
        >
      </UiNote>
      <UiNote v-if="engine.status.paused" tone="warning" :icon="CirclePause">
        {{
          engine.status.pausedUntil
            ? $t('snooze.all.until', { time: format.moment(engine.status.pausedUntil) })
            : $t('shell.paused')
        }}
        <template #actions
          ><UiButton @click="engine.send('scheduler.resume')">{{ $t('commands.resume') }}</UiButton></template
        >
      </UiNote>
      <UiNote v-if="engine.notices.length > 0" tone="warning" :icon="TriangleAlert">
        <p v-for="notice in engine.notices" :key="notice">{{ notice }}</p>
        <template #actions
          ><UiButton @click="engine.send('app.dismiss')">{{ $t('ui.dismiss') }}</UiButton></template
        >
      </UiNote>
      <LoginOffer />
    </template>
  </header>
</template>

<style scoped>
.notices:has(*) {
  flex: none;
  max-height: 40vh;
  overflow: auto;
  padding: var(--space-2) var(--space-2) 0;
}
</style>
