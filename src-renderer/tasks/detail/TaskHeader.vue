<script setup lang="ts">
import { CircleQuestionMark, Ellipsis, Pause } from '@lucide/vue'
import { compact } from 'es-toolkit/array'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TaskView } from '../../../src-main/commands/shapes'
import PaneHeader from '../../navigation/PaneHeader.vue'
import UiButton from '../../ui/UiButton.vue'
import UiMenu from '../../ui/UiMenu.vue'
import { useTaskActions } from '../actions'
import { textOf } from '../task'

const { task } = defineProps<{ task: TaskView }>()
const asksWhy = defineModel<boolean>('asksWhy', { required: true })

const { t } = useI18n()
const { actionsFor } = useTaskActions()
const actions = computed(() => actionsFor(task))
/** Each keeps its place while a run lasts, and is disabled rather than replaced by its opposite under the pointer. */
const buttons = computed(() => {
  const { edit, pause, stop, run, restart } = actions.value
  const { status, startedAt } = task.current ?? {}
  const isPaused = status === 'paused' && pause
  if (task.service && restart) {
    return [edit, isPaused, stop, restart].flatMap((action) => (action ? { action, disabled: false } : []))
  }
  return [
    { action: edit },
    { action: isPaused ? { ...pause, label: t('tasks.pause'), icon: Pause } : pause, disabled: Boolean(isPaused) },
    { action: stop },
    // A run that only waits can still be overtaken by one started by hand.
    isPaused ? { action: pause } : { action: run, disabled: Boolean(startedAt) },
  ].flatMap(({ action, disabled }) => (action ? { action, disabled } : []))
})
const menu = computed(() => {
  const { run, runWith, restart, snooze, toggle, duplicate, remove } = actions.value
  return [[run, runWith, restart], [snooze, toggle, duplicate], [remove]].map((section) => compact(section))
})
</script>

<template>
  <PaneHeader :title="task.name">
    <span v-if="task.group" class="tag truncate" :title="textOf(task.group)">{{ textOf(task.group) }}</span>
    <template #actions>
      <UiButton variant="ghost" :icon="CircleQuestionMark" :aria-expanded="asksWhy" @click="asksWhy = !asksWhy">
        {{ $t('detail.why') }}
      </UiButton>
      <UiButton
        v-for="{ action, disabled } in buttons"
        :key="action.keys ?? action.label"
        :disabled="disabled"
        :title="action.label"
        :variant="action === actions.run && !task.problem ? 'primary' : 'plain'"
        :icon="action.icon"
        @click="action.run"
      >
        <span :class="{ spare: action !== buttons.at(-1)?.action }">{{ action.label }}</span>
      </UiButton>
      <UiMenu :sections="menu"><UiButton variant="ghost" :icon="Ellipsis" :label="$t('detail.more')" /></UiMenu>
    </template>
  </PaneHeader>
</template>

<style scoped>
/* Where the buttons would not fit, all but the last show only their icons. Screen readers still get the words. */
@container (width < 600px) {
  .spare {
    position: absolute;
    width: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
}
</style>
