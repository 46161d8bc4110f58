<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TaskView } from '../../../src-main/commands/shapes'
import { useNavigation } from '../../navigation/store'
import { useFormat } from '../../ui/format'
import { LOOKS } from '../../ui/status'
import UiIcon from '../../ui/UiIcon.vue'
import UiProgress from '../../ui/UiProgress.vue'
import UiStatus from '../../ui/UiStatus.vue'
import UiSwitch from '../../ui/UiSwitch.vue'
import { useTaskActions } from '../actions'
import { problemInWords } from '../editor/fault'
import NextRun from '../NextRun.vue'
import { useServiceNote } from '../service'
import { useTasks } from '../store'
import { stateOf } from '../task'
import RecentOutcomes from './RecentOutcomes.vue'
import { useTaskList } from './store'

const { task, tabStop } = defineProps<{ task: TaskView; tabStop: boolean }>()

const { t } = useI18n()
const format = useFormat()
const serviceNote = useServiceNote()
const tasks = useTasks()
const list = useTaskList()
const actions = useTaskActions()
const navigation = useNavigation()

const state = computed(() => stateOf(task))
const isNotable = computed(() => !['succeeded', 'never', 'skipped', 'stopped'].includes(state.value))
const warning = computed(() => (task.enabled && task.problem === undefined ? task.warnings?.[0] : undefined))
const summary = computed(() =>
  task.problem === undefined ? warning.value || serviceNote(task) || task.schedule : problemInWords(task.problem, t),
)
const progress = computed(() => tasks.progressOf(task.current))
const isChosen = computed(() => navigation.taskId === task.id)
const isTicked = computed(() => list.tickedIds.has(task.id))
const tabindex = computed(() => (tabStop ? 0 : -1))

/** The toggle moves at once, and goes back if the engine refuses. */
const wanted = ref<boolean>()
watch(
  () => `${task.revision} ${task.enabled}`,
  () => (wanted.value = undefined),
)

async function toggle(enabled: boolean): Promise<void> {
  wanted.value = enabled
  if (!(await actions.setEnabled([task], enabled))) wanted.value = undefined
}

function onClick({ shiftKey, ctrlKey, metaKey }: MouseEvent): void {
  if (shiftKey || ctrlKey || metaKey) list.tick(task.id, shiftKey)
  else void navigation.showTask(task.id)
}
</script>

<template>
  <li class="task" :class="{ chosen: isChosen, ticked: isTicked, off: !task.enabled }">
    <input
      type="checkbox"
      :class="{ resting: list.ticked.length === 0 }"
      :checked="isTicked"
      :tabindex="tabindex"
      :aria-label="$t('list.tick', { name: task.name })"
      @click="list.tick(task.id, $event.shiftKey)"
    />
    <UiSwitch
      :label="task.name"
      :model-value="wanted ?? task.enabled"
      :tabindex="tabindex"
      @update:model-value="toggle"
    />
    <div class="words" @click="onClick">
      <div class="row">
        <button type="button" class="name truncate" :tabindex="tabindex" :aria-current="isChosen" :title="task.name">
          {{ task.name }}
        </button>
        <UiStatus v-if="isNotable" :status="state" :size="13" class="state small" />
        <RecentOutcomes :statuses="task.recent" class="outcomes" />
      </div>
      <div v-if="progress" class="row small muted">
        <UiProgress :percent="progress.percent" class="grow" />
        <span class="figures">{{ Math.round(progress.percent) }}%</span>
      </div>
      <div v-else class="row small muted">
        <UiIcon v-if="warning" :icon="LOOKS.problem.icon" :size="13" class="toned" data-tone="warning" />
        <span class="grow truncate" :title="summary">{{ summary }}</span>
        <span
          v-if="task.snoozedUntil && task.enabled"
          class="figures"
          :title="$t('snooze.until', { time: format.moment(task.snoozedUntil) })"
          >{{ $t('snooze.short') }}</span
        >
        <NextRun v-else-if="task.next" :time="task.next" />
        <span v-else-if="task.done">{{ $t('tasks.done') }}</span>
        <span v-else-if="!task.enabled">{{ $t('tasks.off') }}</span>
      </div>
    </div>
  </li>
</template>

<style scoped>
.task {
  position: absolute;
  inset-inline: 0;
  display: flex;
  align-items: center;
  gap: var(--space-1);
  padding-left: 6px;
  border-block: 1px solid transparent;
  border-radius: var(--radius-lg);
  background-clip: padding-box;
  cursor: default;
  user-select: none;
}
.task:hover {
  background-color: var(--hover);
}
.task.chosen {
  background-color: var(--selected);
}
.task.ticked {
  background-color: var(--accent-soft);
}
.task:has(.name:focus-visible) {
  outline: 2px solid var(--accent-text);
  outline-offset: -2px;
}
.task:not(:hover) .resting:not(:focus-visible) {
  opacity: 0;
}
.words {
  display: grid;
  flex: 1;
  align-content: center;
  align-self: stretch;
  min-width: 0;
  padding: 0 var(--space-3) 0 var(--space-1);
}
.name,
.state {
  align-self: baseline;
}
.name {
  outline: none;
  font-weight: var(--weight-medium);
}
.off .name {
  color: var(--text-muted);
}
.outcomes {
  margin-left: auto;
}
</style>
