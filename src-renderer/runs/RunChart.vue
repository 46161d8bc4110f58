<script setup lang="ts">
import { median } from 'es-toolkit/math'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { RunView } from '../../src-main/commands/shapes'
import { useFormat } from '../ui/format'
import { LOOKS } from '../ui/status'
import UiIcon from '../ui/UiIcon.vue'
import { durationOf, wasTried } from './run'

const MAX_BARS = 50

/** The list below it has the same facts, and is the way in for the keyboard and for screen readers. */
const { runs } = defineProps<{ runs: RunView[] }>()
const emit = defineEmits<{ open: [run: RunView] }>()
const { t } = useI18n()
const format = useFormat()

const bars = computed(() => runs.slice(0, MAX_BARS).map((run) => ({ run, duration: durationOf(run, format.now) })))
const longest = computed(() => Math.max(1, ...bars.value.map(({ duration }) => duration ?? 0)))

const figures = computed(() => {
  const ended = bars.value.filter(({ run }) => wasTried(run) && run.endedAt !== null)
  const durations = ended.flatMap(({ duration }) => duration ?? [])
  if (durations.length === 0) return []
  const succeeded = ended.filter(({ run }) => run.status === 'succeeded').length
  return [
    [t('status.succeeded'), `${succeeded} / ${ended.length}`],
    [t('runs.median'), format.duration(median(durations))],
    [t('runs.longest'), format.duration(Math.max(...durations))],
  ]
})

function describe(run: RunView, duration?: number): string {
  const took = duration === undefined ? [] : [format.duration(duration)]
  return [t(`status.${run.status}`), format.moment(run.startedAt ?? run.dueAt), ...took].join(' · ')
}
</script>

<template>
  <figure v-if="figures.length > 0" class="chart card stack">
    <dl class="figures row wrap">
      <div v-for="[name, value] in figures" :key="name">
        <dt class="small muted">{{ name }}</dt>
        <dd>{{ value }}</dd>
      </div>
    </dl>
    <div class="plot" role="img" :aria-label="$t('runs.chart', bars.length)">
      <div
        v-for="{ run, duration } in bars"
        :key="run.id"
        class="slot"
        :data-tone="LOOKS[run.status].tone"
        :title="describe(run, duration)"
        @click="emit('open', run)"
      >
        <UiIcon v-if="run.status !== 'succeeded'" :icon="LOOKS[run.status].icon" :size="11" class="toned" />
        <i :style="{ height: `${(84 * (duration ?? 0)) / longest}%` }" />
      </div>
    </div>
  </figure>
</template>

<style scoped>
.chart {
  padding: var(--space-3) var(--space-4) var(--space-4);
}
dl {
  gap: var(--space-8);
}
dd {
  font-size: var(--text-lg);
  font-weight: var(--weight-bold);
}
.plot {
  display: flex;
  flex-direction: row-reverse;
  justify-content: left;
  height: 104px;
  border-bottom: 1px solid var(--border-strong);
}
.slot {
  display: flex;
  flex: 0 1 var(--control);
  flex-direction: column;
  align-items: center;
  justify-content: end;
  gap: 3px;
  min-width: 0;
  cursor: pointer;
}
.slot:hover {
  background: var(--hover);
}
.slot[data-tone='success']:not(:hover) i {
  opacity: 0.7;
}
i {
  flex: none;
  width: 70%;
  min-height: 2px;
  border-radius: 2px 2px 0 0;
  background: var(--tone-fill);
}
</style>
