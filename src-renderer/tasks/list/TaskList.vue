<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { useVirtualizer } from '@tanstack/vue-virtual'
import { computed, nextTick, useTemplateRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TaskView } from '../../../src-main/commands/shapes'
import { useNavigation } from '../../navigation/store'
import { isPressed } from '../../ui/action'
import { useFeedback } from '../../ui/feedback'
import UiButton from '../../ui/UiButton.vue'
import UiEmpty from '../../ui/UiEmpty.vue'
import { useTaskActions } from '../actions'
import { useTasks } from '../store'
import BulkBar from './BulkBar.vue'
import ListTools from './ListTools.vue'
import { useTaskList } from './store'
import TaskRow from './TaskRow.vue'

const ROW_HEIGHT = 54
const PAGE = 10

const { t } = useI18n()
const feedback = useFeedback()
const tasks = useTasks()
const list = useTaskList()
const actions = useTaskActions()
const navigation = useNavigation()
const scroller = useTemplateRef('scroller')

const count = computed(() => list.shown.length)
const virtual = useVirtualizer(
  computed(() => ({
    count: count.value,
    getScrollElement: () => scroller.value,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  })),
)
const rows = computed(() =>
  virtual.value.getVirtualItems().flatMap(({ index, start }) => {
    const task = list.shown[index]
    return task ? { task, index, start } : []
  }),
)
/** Tab stops at one row, and the arrows move between them. */
const tabStop = computed(() => (rows.value.find(({ task }) => task.id === navigation.taskId) ?? rows.value[0])?.index)

watch([() => list.text, () => list.filter, () => list.group, () => list.sort], () => scroller.value?.scrollTo(0, 0))
watch(
  () => navigation.taskId,
  (chosen) => {
    const index = list.shown.findIndex(({ id }) => id === chosen)
    if (index < 0) return
    // The list's keys act on the focused row, which must be the one that is highlighted.
    if (scroller.value?.contains(document.activeElement)) void focusRow(index)
    else virtual.value.scrollToIndex(index)
  },
  { flush: 'post' },
)

async function focusRow(index: number): Promise<void> {
  virtual.value.scrollToIndex(index)
  const find = (): HTMLElement | null | undefined =>
    scroller.value?.querySelector(`[aria-posinset="${index + 1}"] .name`)
  // A far row is drawn only once the scroll has been seen, which is by the next frame.
  if (!find()) await new Promise(requestAnimationFrame).then(() => nextTick())
  find()?.focus({ preventScroll: true })
}

async function moveTo(wanted: number): Promise<void> {
  const index = Math.max(0, Math.min(wanted, count.value - 1))
  const task = list.shown[index]
  if (!task) return
  await focusRow(index)
  // In a narrow window the task would cover the list, so there it waits for Enter.
  if (!navigation.isNarrow) await navigation.showTask(task.id)
}

/** Then goes to the row that takes their place, unless the user has gone elsewhere meanwhile. */
async function remove(chosen: TaskView[]): Promise<void> {
  const index = list.shown.findIndex((task) => task === chosen[0])
  const { moves } = navigation
  if (!(await actions.remove(chosen))) return
  await nextTick()
  const focused = document.activeElement
  const isFocusHere = focused === document.body || scroller.value?.contains(focused)
  if (isFocusHere && moves === navigation.moves) await moveTo(index)
}

/** On a row outside the selection, or beside the task on show, it is not plain which of the two is meant. */
async function removeFrom(task: TaskView): Promise<void> {
  const { ticked } = list
  const { name } = task
  const ask = (title: string, text: string): Promise<boolean> =>
    feedback.ask({ title, text, yes: t('tasks.remove'), no: t('ui.cancel') })
  if (ticked.length > 0) {
    const title = t('list.removeTicked.title', ticked.length)
    if (ticked.includes(task) || (await ask(title, t('list.removeTicked.text', { name })))) await remove(ticked)
    return
  }
  const shown = tasks.get(navigation.taskId)?.name ?? name
  if (shown === name || (await ask(t('list.removeOther.title', { name }), t('list.removeOther.text', { shown })))) {
    await remove([task])
  }
}

function onKey(event: KeyboardEvent, index: number): void {
  const task = list.shown[index]
  if (!task) return
  const removeChosen = (): Promise<void> => removeFrom(task)
  const handlers = {
    ArrowDown: () => moveTo(index + 1),
    ArrowUp: () => moveTo(index - 1),
    PageDown: () => moveTo(index + PAGE),
    PageUp: () => moveTo(index - PAGE),
    Home: () => moveTo(0),
    End: () => moveTo(Infinity),
    X: () => list.tick(task.id, event.shiftKey),
    'Mod+A': () => list.tickAll(true),
    Delete: removeChosen,
    'Mod+Backspace': removeChosen,
    ...(list.ticked.length > 0 && { Escape: () => list.tickAll(false) }),
  }
  const handler = Object.entries(handlers).find(([keys]) => isPressed(keys, event))?.[1]
  if (!handler) return
  event.preventDefault()
  // A key that is held down must not go on to remove the next task.
  if (!event.repeat || handler !== removeChosen) void handler()
}
</script>

<template>
  <div class="column">
    <ListTools v-if="tasks.all.length > 0" @enter="moveTo(0)" />
    <div ref="scroller" class="scroll">
      <ul v-if="count > 0" class="rows" :aria-label="$t('list.title')" :style="{ height: `${count * ROW_HEIGHT}px` }">
        <TaskRow
          v-for="{ task, index, start } in rows"
          :key="task.id"
          :task="task"
          :tab-stop="index === tabStop"
          :aria-posinset="index + 1"
          :aria-setsize="count"
          :style="{ top: `${start}px`, height: `${ROW_HEIGHT}px` }"
          @keydown="onKey($event, index)"
        />
      </ul>
      <UiEmpty v-else-if="tasks.all.length > 0" :icon="SearchX" :title="$t('list.noMatch')">
        <UiButton @click="list.showOnly('all')">{{ $t('list.showAll') }}</UiButton>
      </UiEmpty>
      <p v-else-if="tasks.loaded" class="none muted">{{ $t('list.none') }}</p>
    </div>
    <BulkBar v-if="list.ticked.length > 0" />
  </div>
</template>

<style scoped>
.rows {
  position: relative;
  margin: 0 var(--space-2) var(--space-2);
}
.none {
  padding: var(--space-8) var(--space-5);
  text-align: center;
}
</style>
