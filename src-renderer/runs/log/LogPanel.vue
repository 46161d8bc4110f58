<script setup lang="ts">
import { ArrowDownToLine, Check, Copy, Download } from '@lucide/vue'
import { refAutoReset, useResizeObserver } from '@vueuse/core'
import formatBytes from 'bytes'
import { computed, onMounted, onUnmounted, ref, useTemplateRef, watch, watchEffect } from 'vue'
import { useI18n } from 'vue-i18n'
import type { RunView } from '../../../src-main/commands/shapes'
import { messageOf, onEvent } from '../../api'
import { useFormat } from '../../ui/format'
import { isLive } from '../../ui/status'
import UiButton from '../../ui/UiButton.vue'
import { useRunFacts } from '../facts'
import LogBlock from './LogBlock.vue'
import LogOutcome from './LogOutcome.vue'
import { useRunSearch } from '../filter'
import LogSearch from './LogSearch.vue'
import { logText, MAX_COPY_MB, openLog, READ_AHEAD, saveLog } from './run-log'
import { useSearch } from './search'
import { useViewport } from './viewport'

const { run } = defineProps<{ run: RunView }>()
const emit = defineEmits<{ reading: [is: boolean] }>()
const { t } = useI18n()
const format = useFormat()
const { originOf, pauseOf } = useRunFacts()
const scroller = useTemplateRef('scroller')
const searchBox = useTemplateRef('searchBox')

const viewport = useViewport(openLog(run.id), scroller)
const search = useSearch(
  () => openLog(run.id, READ_AHEAD),
  ({ start }) => viewport.reveal(start, 'mark.current'),
)
const { view, following } = viewport
const { query, total, position, current, isSearching, isPartial } = search
const found = useRunSearch()
watchEffect(() => {
  if (found.opened?.runId !== run.id) return
  query.value = found.opened.text
  found.opened = undefined
})
const isInSearch = ref(false)
const isReading = computed(() => isInSearch.value || query.value !== '' || !following.value)
// Also at each key, as the page lets go of a run whenever the user moves.
watch([isReading, query], () => emit('reading', isReading.value), { immediate: true })
const isCopied = refAutoReset(false, 1500)
const refusal = refAutoReset<unknown>(undefined, 8000)
const error = computed(() => refusal.value ?? viewport.error.value ?? search.error.value)

const why = computed(() => {
  const attempt = run.attempt > 1 ? [t('log.attempt', { attempt: run.attempt })] : []
  return [originOf(run), format.moment(run.startedAt ?? run.dueAt), ...attempt, pauseOf(run)]
    .filter(Boolean)
    .join(' · ')
})

const emptyNote = computed(() => {
  if (run.logGone) return t('log.gone')
  if (run.startedAt) return t(isLive(run.status) ? 'log.waiting' : 'log.silent')
  return t(isLive(run.status) ? 'log.notStarted' : 'log.neverStarted')
})

const gapNote = (bytes: number): string =>
  t('log.gap', { size: formatBytes(bytes, { decimalPlaces: 1, unitSeparator: ' ' }) })

function attempt(action: Promise<void>): void {
  action.catch((cause: unknown) => (refusal.value = cause))
}

async function copy(): Promise<void> {
  const text = await logText(run.id, gapNote)
  if (text === undefined) throw new Error(t('log.tooLong', { limit: MAX_COPY_MB }))
  await navigator.clipboard.writeText(text)
  isCopied.value = true
}

function refresh(): void {
  viewport.refresh()
  search.refresh()
}

function follow(): void {
  viewport.follow()
  scroller.value?.focus()
}

function onFind(event: KeyboardEvent): void {
  if (event.key !== 'f' || !(event.ctrlKey || event.metaKey)) return
  event.preventDefault()
  event.stopPropagation()
  searchBox.value?.focus()
}

onMounted(refresh)
watch(() => run.status, refresh)
useResizeObserver(scroller, viewport.onScroll)
onUnmounted(
  onEvent((event) => {
    if (event.type === 'run.output' ? event.id === run.id : event.type === 'connection' && event.state === 'open') {
      refresh()
    }
  }),
)
</script>

<template>
  <div class="log" @keydown="onFind">
    <div class="start">
      <div class="what">
        <div class="mono truncate" :title="run.action">{{ run.action ?? run.task }}</div>
        <div class="muted small truncate" :title="why">{{ why }}</div>
      </div>
      <LogSearch
        ref="searchBox"
        v-model="query"
        :total="total"
        :position="position"
        :is-searching="isSearching"
        @focusin="isInSearch = true"
        @focusout="isInSearch = false"
        @move="search.move"
        @leave="scroller?.focus()"
      />
      <UiButton
        variant="ghost"
        :icon="isCopied ? Check : Copy"
        :label="t(isCopied ? 'log.copied' : 'log.copy')"
        :disabled="!view?.size"
        @click="attempt(copy())"
      />
      <UiButton
        variant="ghost"
        :icon="Download"
        :label="t('log.save')"
        :disabled="!view?.size"
        @click="attempt(saveLog(run.id, gapNote))"
      />
    </div>
    <p v-if="error" class="error small" role="alert">{{ messageOf(error) }}</p>
    <p v-else-if="query && isPartial" class="partial small muted" role="status">{{ t('log.partial') }}</p>

    <div class="body">
      <!-- Not announced as it comes: a screen reader would never catch up. -->
      <div
        ref="scroller"
        class="scroller mono"
        role="log"
        aria-live="off"
        tabindex="0"
        :aria-label="t('log.output', { task: run.task })"
        @scroll.passive="viewport.onScroll"
        @keydown.home.prevent="viewport.reveal(0)"
        @keydown.end.prevent="follow"
      >
        <template v-if="view?.size">
          <div :style="{ height: `${view.above}px` }" />
          <div v-for="block in view.blocks" :key="block.start" :data-start="block.start">
            <p v-if="block.kind === 'gap'" class="gap">{{ gapNote(block.end - block.start) }}</p>
            <LogBlock
              v-else
              :block="block"
              :query="query"
              :current="current?.start === block.start ? current.index : undefined"
            />
          </div>
          <div :style="{ height: `${view.below}px` }" />
        </template>
        <p v-else-if="view && !error" class="empty muted">{{ emptyNote }}</p>
      </div>
      <UiButton v-if="!following" class="follow" :icon="ArrowDownToLine" @click="follow">
        {{ t('log.follow') }}
      </UiButton>
    </div>

    <LogOutcome class="end small" :run="run" />
  </div>
</template>

<style scoped>
.log {
  display: flex;
  flex-direction: column;
  height: 100%;
  min-height: 0;
  background: var(--log-background);
}
.start {
  display: flex;
  align-items: center;
  padding: 6px var(--space-3) 6px var(--space-5);
  border-bottom: 1px solid var(--border);
}
.what {
  flex: 1 1 0;
  min-width: 80px;
  margin-inline-end: var(--space-3);
}
.error {
  padding: 6px var(--space-5);
  background: var(--danger-soft);
  color: var(--danger);
}
.partial {
  padding: 6px var(--space-5);
}
.body {
  position: relative;
  flex: 1;
  min-height: 72px;
}
.scroller {
  position: absolute;
  inset: 0;
  contain: strict;
  overflow: hidden scroll;
  /* viewport.ts keeps the reader's place, in every browser. */
  overflow-anchor: none;
  padding: var(--space-2) var(--space-2) var(--space-2) var(--space-5);
  color: var(--log-text);
  line-height: 18px;
}
.gap,
.empty {
  font-family: var(--font-sans);
}
.gap {
  padding: var(--space-1);
  border-block: 1px dashed var(--border-strong);
  background: var(--warning-soft);
  color: var(--warning);
  text-align: center;
}
.follow {
  position: absolute;
  right: var(--space-5);
  bottom: var(--space-3);
}
.end {
  padding: var(--space-2) var(--space-5);
  border-top: 1px solid var(--border);
}
</style>
