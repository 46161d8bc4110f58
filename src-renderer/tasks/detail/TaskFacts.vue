<script setup lang="ts">
import { AlarmClockOff, CalendarClock, Wrench } from '@lucide/vue'
import { computed } from 'vue'
import type { TaskView } from '../../../src-main/commands/shapes'
import { useNavigation } from '../../navigation/store'
import { useEngine } from '../../state/engine'
import { useFormat } from '../../ui/format'
import { LOOKS } from '../../ui/status'
import UiButton from '../../ui/UiButton.vue'
import UiIcon from '../../ui/UiIcon.vue'
import UiNote from '../../ui/UiNote.vue'
import { problemInWords } from '../editor/fault'
import { useTaskActions } from '../actions'
import { useServiceNote } from '../service'
import { textOf } from '../task'

const { task } = defineProps<{ task: TaskView }>()
const engine = useEngine()
const format = useFormat()
const navigation = useNavigation()
const actions = useTaskActions()
const serviceNote = useServiceNote()
const snooze = computed(() => actions.snoozeFor([task]))
/** The snooze's own note says when such a service starts, and the time of its next restart no longer holds. */
const isHeldBySnooze = computed(() => task.snoozedUntil !== undefined && task.current?.trigger === 'service')
</script>

<template>
  <div class="facts stack">
    <p v-if="task.description" class="truncate" :title="textOf(task.description)">{{ textOf(task.description) }}</p>
    <p v-if="task.schedule" class="schedule row muted">
      <UiIcon :icon="CalendarClock" :size="14" />
      <span>
        {{ task.schedule }}
        <template v-if="task.next && engine.isPausedAt(task.next)"> · {{ $t('detail.paused') }}</template>
        <template v-else-if="task.next"> · {{ $t('detail.next', { time: format.moment(task.next) }) }}</template>
        <template v-else-if="task.done"> · {{ $t('tasks.done') }}</template>
        <template v-else-if="serviceNote(task)"> · {{ serviceNote(task) }}</template>
        <template v-else-if="!task.enabled"> · {{ $t('detail.disabled') }}</template>
      </span>
    </p>
  </div>
  <UiNote v-if="task.snoozedUntil && snooze" tone="quiet" :icon="AlarmClockOff">
    {{ $t('snooze.until', { time: format.moment(task.snoozedUntil) }) }}
    <template #actions
      ><UiButton @click="snooze.run">{{ snooze.label }}</UiButton></template
    >
  </UiNote>
  <UiNote v-if="task.problem" tone="warning" :icon="LOOKS.problem.icon" :title="$t('detail.problem')">
    {{ problemInWords(task.problem, $t) }}
    <template #actions>
      <UiButton :icon="Wrench" @click="navigation.go({ kind: 'edit', task })">{{ $t('detail.fix') }}</UiButton>
    </template>
  </UiNote>
  <UiNote v-else-if="task.warnings?.length" tone="warning" :icon="LOOKS.problem.icon">
    <p v-for="warning in task.warnings" :key="warning">{{ warning }}</p>
  </UiNote>
  <UiNote v-if="task.overdue" tone="warning" :icon="LOOKS.overdue.icon" :title="$t('status.overdue')">
    <p>{{ task.overdueReason }}</p>
    <p v-if="task.overdueRemedy" class="muted">{{ task.overdueRemedy }}</p>
  </UiNote>
  <UiNote
    v-if="task.current && !task.current.startedAt && !isHeldBySnooze"
    tone="accent"
    :icon="LOOKS[task.current.status].icon"
    :title="
      task.current.attempt > 1
        ? $t('runs.attempt', { n: task.current.attempt })
        : $t('detail.inLine', { status: $t(`status.${task.current.status}`), time: format.moment(task.current.dueAt) })
    "
  >
    {{ task.current.reason }}
  </UiNote>
</template>

<style scoped>
.facts {
  gap: var(--space-1);
}
.schedule {
  overflow-wrap: anywhere;
}
</style>
