<script setup lang="ts">
import { ref } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TaskView } from '../../../src-main/commands/shapes'
import { parseDuration } from '../../../src-shared/duration'
import { attempt } from '../../../src-shared/errors'
import { call } from '../../api'
import { useFeedback, useRefusal } from '../../ui/feedback'
import { useFormat } from '../../ui/format'
import UiButton from '../../ui/UiButton.vue'
import UiDialog from '../../ui/UiDialog.vue'
import UiField from '../../ui/UiField.vue'

const OFFERS = { hour: '1h', hours: '4h', morning: 'tomorrow 09:00', week: '7d' }

/** With no tasks, it pauses the whole scheduler. */
const { tasks = undefined } = defineProps<{ tasks?: TaskView[] }>()
const emit = defineEmits<{ close: [] }>()

const { t } = useI18n()
const feedback = useFeedback()
const refused = useRefusal()
const format = useFormat()
const text = ref('')
const error = ref<string>()
const isSending = ref(false)

async function send(end: { for: string } | { until: string }): Promise<void> {
  if (!tasks) return void (await call('scheduler.snooze', end))
  const [first] = await call('tasks.snooze', { names: tasks.map(({ name }) => name), ...end })
  if (first?.snoozedUntil) feedback.tell({ text: t('snooze.until', { time: format.moment(first.snoozedUntil) }) })
}

async function snooze(typed: string): Promise<void> {
  if (isSending.value) return
  isSending.value = true
  try {
    // A bare number is a length that lacks its unit, and is refused as that.
    const isLength = /^\s*\d+\s*$/.test(typed) || attempt(() => parseDuration(typed)) !== undefined
    await send(isLength ? { for: typed } : { until: typed })
    emit('close')
  } catch (cause) {
    error.value = refused(cause).replace(/^(for|until): /, '')
  }
  isSending.value = false
}
</script>

<template>
  <UiDialog
    :title="tasks ? $t('snooze.title', { name: tasks[0]?.name }, tasks.length) : $t('snooze.all.title')"
    @close="emit('close')"
  >
    <p class="muted">{{ $t(tasks ? 'snooze.text' : 'snooze.all.text') }}</p>
    <div class="row wrap">
      <UiButton v-for="(end, name) in OFFERS" :key="name" @click="snooze(end)">{{ $t(`snooze.${name}`) }}</UiButton>
    </div>
    <UiField v-slot="{ control }" :label="$t('snooze.other')" :hint="$t('snooze.hint')" :error="error">
      <input
        v-model.trim="text"
        v-bind="control"
        class="input"
        autofocus
        autocomplete="off"
        @keydown.enter.prevent="text && !$event.isComposing && snooze(text)"
      />
    </UiField>
    <template #actions>
      <UiButton @click="emit('close')">{{ $t('ui.cancel') }}</UiButton>
      <UiButton variant="primary" :disabled="!text || isSending" @click="snooze(text)">{{
        $t(tasks ? 'snooze.commit' : 'tasks.pause')
      }}</UiButton>
    </template>
  </UiDialog>
</template>
