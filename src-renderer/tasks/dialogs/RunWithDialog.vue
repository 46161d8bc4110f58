<script setup lang="ts">
import { Play } from '@lucide/vue'
import { computed, ref, useId } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TaskView } from '../../../src-main/commands/shapes'
import { asJsonValues } from '../../../src-shared/task/arguments'
import { useRefusal } from '../../ui/feedback'
import UiButton from '../../ui/UiButton.vue'
import UiDialog from '../../ui/UiDialog.vue'
import { useTaskActions } from '../actions'
import type { Pair } from '../editor/codecs'
import { isSame } from '../editor/draft'
import { FIELDS } from '../editor/fields'
import ListInput from '../editor/ListInput.vue'
import PairsInput from '../editor/PairsInput.vue'

const { task } = defineProps<{ task: TaskView }>()
const emit = defineEmits<{ close: [] }>()

const { t } = useI18n()
const actions = useTaskActions()
const refused = useRefusal()
const formId = useId()
const env = ref<Pair[]>([['', '']])
const args = ref<string[]>([])
const startsFollowers = ref(true)
const error = ref<string>()
const isSending = ref(false)

const given = computed(() => env.value.filter(([name, value]) => name.trim() || value))

const context = computed(() => ({ callsFunction: Boolean(task.function), sendsForm: false }))

/** Each argument as the editor would read it, in a text that the engine reads as the same. */
function argumentTexts(): string[] | undefined {
  const values = FIELDS.args.codec.read(args.value, context.value) as unknown[] | undefined
  return values?.map((value, index) => {
    const text = args.value[index] ?? ''
    return !task.function || isSame(asJsonValues([text]), [value]) ? text : JSON.stringify(value)
  })
}

async function run(): Promise<void> {
  if (isSending.value) return
  const names = given.value.map(([name]) => name.trim())
  const name = names.find((each, index) => names.indexOf(each) < index)
  if (name !== undefined) return void (error.value = t('editor.repeated', { name }))
  const number = FIELDS.args.codec.rounded?.(args.value, context.value)
  if (number) return void (error.value = t('editor.inexact', { number }))
  isSending.value = true
  try {
    await actions.start(task, {
      env: names.length > 0 ? Object.fromEntries(given.value.map(([name, value]) => [name.trim(), value])) : undefined,
      args: argumentTexts(),
      noChain: !startsFollowers.value || undefined,
    })
    emit('close')
  } catch (cause) {
    error.value = refused(cause)
  }
  isSending.value = false
}
</script>

<template>
  <UiDialog
    :title="$t('runWith.title', { name: task.name })"
    :has-input="given.length + args.length > 0"
    @close="emit('close')"
  >
    <form :id="formId" class="form stack" @submit.prevent="run">
      <p class="muted">{{ $t('runWith.text') }}</p>
      <div class="stack" role="group" :aria-label="$t('field.env.label')">
        <h3 class="caption">{{ $t('field.env.label') }}</h3>
        <PairsInput v-model="env" :label="$t('field.env.label')" />
      </div>
      <div v-if="task.url === undefined" class="stack" role="group" :aria-label="$t('field.args.label')">
        <h3 class="caption">{{ $t('field.args.label') }}</h3>
        <ListInput v-model="args" :field="FIELDS.args" :label="$t('field.args.label')" />
        <p class="small muted">{{ $t(task.script === undefined ? 'runWith.commandArgs' : 'runWith.scriptArgs') }}</p>
        <p v-if="task.function" class="small muted">{{ $t('field.args.hint') }}</p>
      </div>
      <label class="row"><input v-model="startsFollowers" type="checkbox" />{{ $t('runWith.chain') }}</label>
      <p v-if="error" class="small toned prose" data-tone="danger" role="alert">{{ error }}</p>
    </form>
    <template #actions>
      <UiButton @click="emit('close')">{{ $t('ui.cancel') }}</UiButton>
      <UiButton variant="primary" :icon="Play" type="submit" :form="formId">{{ $t('runWith.commit') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.form {
  gap: var(--space-4);
}
</style>
