<script setup lang="ts">
import { CircleQuestionMark } from '@lucide/vue'
import { computed } from 'vue'
import type { TaskView } from '../../../src-main/commands/shapes'
import { call, messageOf } from '../../api'
import { useNavigation } from '../../navigation/store'
import { useAnswer } from '../../state/answer'
import { useEngine } from '../../state/engine'
import { useSettings } from '../../state/settings'
import { useFeedback } from '../../ui/feedback'
import UiButton from '../../ui/UiButton.vue'
import UiError from '../../ui/UiError.vue'
import UiNote from '../../ui/UiNote.vue'
import { useTasks } from '../store'

const { task } = defineProps<{ task: TaskView }>()
const engine = useEngine()
const settings = useSettings()
const navigation = useNavigation()
const feedback = useFeedback()
const tasks = useTasks()

const answer = useAnswer(() => {
  // The answer may lie with any other task, such as an earlier step that has just failed.
  void [tasks.all, engine.status]
  return call('tasks.why', { name: task.name, locale: settings.locale })
})
const why = computed(() => answer.value.result)

/** It may be the run of an earlier step. */
async function showRun(id: number): Promise<void> {
  const show = navigation.showTaskLater()
  await show((await call('runs.show', { id })).taskId, id)
}
</script>

<template>
  <UiNote v-if="why || answer.error" tone="quiet" :icon="CircleQuestionMark" role="status">
    <p>{{ why?.answer ?? messageOf(answer.error) }}</p>
    <p v-if="why?.remedy" class="muted">{{ why.remedy }}</p>
    <template v-if="why && why.run !== null" #actions>
      <UiButton @click="feedback.attempt(showRun(why.run))">{{ $t('detail.showRun') }}</UiButton>
    </template>
  </UiNote>
  <UiError v-else :error="undefined" />
</template>
