<script setup lang="ts">
import { LOOKS } from '../ui/status'
import TimelineMark from './TimelineMark.vue'

const STATUSES = ['succeeded', 'failed', 'missed'] as const
</script>

<template>
  <div class="legend row wrap small muted" aria-hidden="true">
    <span class="row"><TimelineMark :data-tone="LOOKS.running.tone" />{{ $t('timeline.live') }}</span>
    <span v-for="status in STATUSES" :key="status" class="row">
      <TimelineMark :data-tone="LOOKS[status].tone" />{{ $t(`status.${status}`) }}
    </span>
    <span class="row"><TimelineMark :data-tone="LOOKS.skipped.tone" />{{ $t('timeline.quiet') }}</span>
    <span class="row"><TimelineMark />{{ $t('timeline.due') }}</span>
    <span class="row"><i class="swatch hatched" />{{ $t('timeline.gap') }}</span>
  </div>
</template>

<style scoped>
.legend {
  gap: 0 var(--space-3);
}
.legend .row {
  gap: 6px;
}
.legend .mark {
  translate: none;
}
.swatch {
  width: var(--space-3);
  height: var(--space-3);
  border-radius: 2px;
}
</style>
