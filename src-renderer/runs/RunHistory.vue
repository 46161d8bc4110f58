<script setup lang="ts">
import type { RunView, TaskView } from '../../src-main/commands/shapes'
import { useFoundRuns, type RunFilter } from './filter'
import FoundRuns from './FoundRuns.vue'
import RunChart from './RunChart.vue'
import RunFilters from './RunFilters.vue'
import RunList from './RunList.vue'

const { task, runs } = defineProps<{ task: TaskView; runs: RunView[]; hasMore: boolean }>()
const emit = defineEmits<{ open: [run: RunView]; more: [] }>()

const filter = defineModel<RunFilter>('filter', { required: true })
const found = useFoundRuns(
  () => filter.value,
  () => task,
  () => runs,
)
</script>

<template>
  <div class="history scroll stack">
    <RunChart :runs="runs" @open="emit('open', $event)" />
    <RunFilters v-model="filter" />
    <FoundRuns v-if="found.isOn" :found="found" :text="filter.text" @open="emit('open', $event)" />
    <RunList v-else :runs="runs" :has-more="hasMore" @open="emit('open', $event)" @more="emit('more')" />
  </div>
</template>

<style scoped>
.history {
  grid-auto-rows: max-content;
  gap: var(--space-4);
  padding: var(--space-4) var(--space-5);
}
</style>
