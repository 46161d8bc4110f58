<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import type { RunView } from '../../src-main/commands/shapes'
import type { Output } from '../../src-main/commands/table'
import { useNavigation } from '../navigation/store'
import { useFormat } from '../ui/format'
import { isLive, LOOKS } from '../ui/status'
import type { Scale } from './scale'
import TimelineMark from './TimelineMark.vue'

const { lane, now } = defineProps<{ lane: Output<'runs.timeline'>['lanes'][number]; now: string; scale: Scale }>()

const { t } = useI18n()
const format = useFormat()
const navigation = useNavigation()

/** A run whose length is not known, as an interrupted one's is not, is a mark at its start. */
function endOf({ status, lastDueAt, durationMs, endedAt }: RunView): string | undefined {
  if (isLive(status)) return now
  return lastDueAt ?? (durationMs === null ? undefined : (endedAt ?? undefined))
}

// Made when it is pointed at: there may be thousands of marks.
function label({ target }: Event, time: string, run?: RunView): void {
  const count = (run?.count ?? 1) > 1 ? ` ×${run?.count}` : ''
  const status = run ? t(`status.${run.status}`) + count : t('timeline.due')
  ;(target as HTMLElement).title = [status, format.moment(time), run?.reason].filter(Boolean).join(' · ')
}
</script>

<template>
  <li class="lane">
    <button type="button" class="name small truncate" :title="lane.task" @click="navigation.showTask(lane.taskId)">
      {{ lane.task }}
    </button>
    <div class="track" role="img" :aria-label="$t('timeline.lane', lane)">
      <TimelineMark v-for="time in lane.due" :key="time" :style="scale(time)" @pointerenter="label($event, time)" />
      <TimelineMark
        v-for="run in lane.runs"
        :key="run.id"
        :data-tone="LOOKS[isLive(run.status) ? 'running' : run.status].tone"
        :style="scale(run.startedAt ?? run.dueAt, endOf(run))"
        @pointerenter="label($event, run.startedAt ?? run.dueAt, run)"
        @click="navigation.showTask(lane.taskId, run.id)"
      />
    </div>
  </li>
</template>

<style scoped>
.lane {
  position: relative;
  display: grid;
  grid-template-columns: var(--names) minmax(0, 1fr);
  height: var(--control);
  border-radius: var(--radius-sm);
}
.lane:hover {
  background: var(--hover);
}
.name {
  padding-right: var(--space-2);
}
.track {
  position: relative;
  display: flex;
  align-items: center;
}
.track > * {
  position: absolute;
  margin-left: -2px;
}
.track > [data-tone] {
  cursor: pointer;
}
</style>
