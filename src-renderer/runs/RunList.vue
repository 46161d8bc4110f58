<script setup lang="ts">
import { useFormat } from '../ui/format'
import UiButton from '../ui/UiButton.vue'
import UiStatus from '../ui/UiStatus.vue'
import { useRunSearch, type FoundRun } from './filter'
import { useRunFacts } from './facts'
import RunDuration from './RunDuration.vue'

/** How much of a line is shown before the text that was found, so that a long line does not push it out of sight. */
const LEAD = 40

/** `text` is what their output was searched for. `nameOf` is for runs of several tasks. */
const { text = '', nameOf = undefined } = defineProps<{
  runs: FoundRun[]
  hasMore: boolean
  nameOf?: (run: FoundRun) => string
  text?: string
}>()
const emit = defineEmits<{ open: [run: FoundRun]; more: [] }>()
const format = useFormat()
const { originOf, pauseOf } = useRunFacts()
const search = useRunSearch()

const noteOf = (run: FoundRun): string =>
  [(!run.reason || run.trigger === 'catch-up') && originOf(run), run.reason, pauseOf(run)].filter(Boolean).join(' · ')

function around(line: string): string {
  const start = line.toLowerCase().indexOf(text.toLowerCase()) - LEAD
  return start > 0 ? `…${line.slice(start)}` : line
}

function open(run: FoundRun): void {
  search.opened = run.match === undefined ? undefined : { runId: run.id, text }
  emit('open', run)
}
</script>

<template>
  <ol class="card ruled" :aria-label="$t('runs.history')">
    <li v-for="run in runs" :key="run.id">
      <button type="button" class="run small" :class="{ named: nameOf }" @click="open(run)">
        <span class="row">
          <UiStatus :status="run.status" />
          <span v-if="(run.count ?? 1) > 1" class="muted figures">×{{ format.number(run.count ?? 1) }}</span>
        </span>
        <strong v-if="nameOf" class="name truncate" :title="nameOf(run)">{{ nameOf(run) }}</strong>
        <span class="figures">{{ format.moment(run.startedAt ?? run.dueAt) }}</span>

        <span v-if="!nameOf" class="why muted truncate" :title="noteOf(run)">
          <template v-if="run.attempt > 1">{{ $t('runs.attempt', { n: run.attempt }) }} · </template>
          {{ noteOf(run) }}
        </span>
        <RunDuration :run="run" class="duration muted" />
        <span v-if="nameOf && !run.startedAt && run.reason" class="below muted truncate" :title="run.reason">
          {{ run.reason }}
        </span>
        <code v-if="run.match !== undefined" class="match truncate" :title="run.match">{{ around(run.match) }}</code>
      </button>
    </li>
  </ol>
  <UiButton v-if="hasMore" class="more" @click="emit('more')">{{ $t('runs.older') }}</UiButton>
</template>

<style scoped>
ol {
  container-type: inline-size;
}
.run {
  display: grid;
  grid-template-columns: 120px 180px minmax(0, 1fr) auto;
  align-items: center;
  gap: var(--space-3);
  width: 100%;
  padding: var(--space-2) var(--space-3);
}
.named {
  grid-template-columns: 120px minmax(0, 1fr) auto 64px;
}
.named .duration {
  justify-self: end;
}
.run:hover {
  background: var(--hover);
}
.below,
.match {
  grid-column: 1 / -1;
  margin-top: calc(-1 * var(--space-2));
}
.more {
  justify-self: center;
}
@container (width < 520px) {
  .run {
    grid-template-columns: 100px minmax(0, 1fr) auto;
    column-gap: var(--space-2);
  }
  .why {
    grid-row: 2;
    grid-column: 1 / -1;
    margin-top: calc(-1 * var(--space-2));
    white-space: normal;
  }
  .name {
    grid-row: 1;
    grid-column: 1 / -1;
    margin-bottom: calc(-1 * var(--space-2));
    white-space: normal;
    overflow-wrap: anywhere;
  }
}
</style>
