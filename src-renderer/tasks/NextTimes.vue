<script setup lang="ts">
import { CalendarClock, TriangleAlert } from '@lucide/vue'
import { useFormat } from '../ui/format'
import UiIcon from '../ui/UiIcon.vue'
import NextRun from './NextRun.vue'

/** `zone` is the task's own, if it has one. */
defineProps<{ reading: string; times: string[]; warnings: string[]; zone?: string }>()
const format = useFormat()
</script>

<template>
  <div class="times card">
    <UiIcon :icon="CalendarClock" class="toned" data-tone="accent" />
    <p class="reading" aria-live="polite">{{ reading }}</p>
    <ol v-if="times.length > 0" class="small muted" :aria-label="$t('tasks.nextTimes')">
      <li v-for="time in times" :key="time" class="row">
        <span class="grow figures"
          >{{ format.moment(time, zone ?? format.foreignZone) }} {{ zone ?? format.foreignZone }}</span
        >
        <NextRun :time="time" />
      </li>
    </ol>
    <template v-for="warning in warnings" :key="warning">
      <UiIcon :icon="TriangleAlert" class="toned" data-tone="warning" />
      <p class="toned prose" data-tone="warning" role="status">{{ warning }}</p>
    </template>
  </div>
</template>

<style scoped>
.times {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: var(--space-1) var(--space-2);
  padding: 10px var(--space-3);
  background: var(--surface-sunken);
}
svg {
  grid-column: 1;
  margin-top: 2px;
}
.reading {
  font-weight: var(--weight-medium);
  overflow-wrap: anywhere;
}
ol {
  grid-column: 2;
}
</style>
