<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core'
import { computed, onBeforeUnmount, shallowRef, watch } from 'vue'
import type { Output } from '../../src-main/commands/table'
import { call, onEvent } from '../api'
import { useSettings } from '../state/settings'
import { useEngine } from '../state/engine'
import { HOUR, useFormat } from '../ui/format'
import { paced } from '../ui/paced'
import UiError from '../ui/UiError.vue'
import { hourMarks, scaleOf } from './scale'
import TimelineLane from './TimelineLane.vue'
import TimelineLegend from './TimelineLegend.vue'

// A pixel is minutes wide, so nothing is gained by reading it as often as the list.
const REST_MS = 2000
const DRIFT_MS = 60_000
/** An hour's label any nearer would run into the word "Now". A narrow chart needs twice as much. */
const CLEAR_OF_NOW = 3.5 * HOUR

const engine = useEngine()
const settings = useSettings()
const format = useFormat()
const timeline = shallowRef<Output<'runs.timeline'>>()
const error = shallowRef<unknown>()

const refresh = paced(async () => {
  try {
    timeline.value = await call('runs.timeline', { locale: settings.locale })
  } catch (cause) {
    error.value = cause
  }
}, REST_MS)
watch([() => engine.epoch, () => engine.status, () => settings.locale], refresh, { immediate: true })
useIntervalFn(refresh, DRIFT_MS)
onBeforeUnmount(onEvent(({ type }) => (type === 'run.changed' || type === 'tasks.changed') && refresh()))

const distance = (a: string, b: string): number => Math.abs(Date.parse(a) - Date.parse(b))
const scale = computed(() => timeline.value && scaleOf(timeline.value.from, timeline.value.to))
</script>

<template>
  <section v-if="timeline && scale" class="timeline card stack" :aria-label="$t('timeline.title')">
    <div class="row wrap">
      <h2 class="grow">
        {{ $t('timeline.title') }} <span v-if="format.foreignZone" class="tag">{{ format.foreignZone }}</span>
      </h2>
      <TimelineLegend />
    </div>
    <div class="chart">
      <div class="backdrop">
        <span
          v-for="time in hourMarks(timeline.from, timeline.to)"
          :key="time"
          class="rule"
          :style="scale(time)"
          aria-hidden="true"
        >
          <span
            v-if="distance(time, timeline.now) > CLEAR_OF_NOW"
            class="hour muted figures"
            :class="{ near: distance(time, timeline.now) < 2 * CLEAR_OF_NOW }"
            >{{ format.clock(time) }}</span
          >
        </span>
        <span
          v-for="gap in timeline.gaps"
          :key="gap.kind + gap.from"
          class="gap hatched"
          role="img"
          :aria-label="`${$t(`timeline.${gap.kind}`)}: ${format.moment(gap.from)} – ${format.moment(gap.to)}`"
          :style="scale(gap.from, gap.to)"
        >
          <span class="muted">{{ $t(`timeline.${gap.kind}`) }}</span>
        </span>
        <span class="rule now" :style="scale(timeline.now)" aria-hidden="true"
          ><span class="hour">{{ $t('timeline.now') }}</span></span
        >
      </div>
      <ul>
        <TimelineLane
          v-for="lane in timeline.lanes"
          :key="lane.taskId"
          :lane="lane"
          :now="timeline.now"
          :scale="scale"
        />
      </ul>
    </div>
    <p v-if="timeline.lanes.length === 0" class="muted">{{ $t('timeline.none') }}</p>
    <p v-if="timeline.moreLanes > 0" class="small muted">
      {{ $t('ui.more', { count: format.number(timeline.moreLanes) }) }}
    </p>
  </section>
  <UiError v-else :error="error" />
</template>

<style scoped>
.timeline {
  --names: clamp(90px, 22cqw, 190px);
  gap: var(--space-3);
  padding: 10px var(--space-3) var(--space-3);
}
h2 {
  flex-basis: 180px;
}
.chart {
  position: relative;
  padding-block: var(--space-6) var(--space-5);
}
.backdrop {
  position: absolute;
  inset: var(--space-5) 0 0 var(--names);
  font-size: var(--text-xs);
}
.rule,
.gap {
  position: absolute;
  inset-block: 0;
}
.rule {
  border-left: 1px solid var(--border);
}
.hour {
  position: absolute;
  bottom: calc(100% + 2px);
  translate: -50%;
  white-space: nowrap;
}
.now {
  border-color: var(--accent);
  color: var(--accent-text);
  font-weight: var(--weight-bold);
}
.gap {
  container-type: inline-size;
  display: flex;
  align-items: end;
  justify-content: center;
  min-width: 2px;
  white-space: nowrap;
}
@container (width < 64px) {
  .gap span {
    display: none;
  }
}
@container (width < 640px) {
  .near,
  .rule:nth-child(even):not(.now) .hour {
    display: none;
  }
}
</style>
