<script setup lang="ts">
import { Pencil, Trash } from '@lucide/vue'
import { computed, nextTick, reactive, ref, shallowRef, useTemplateRef } from 'vue'
import { useI18n } from 'vue-i18n'
import type { VariableView } from '../../src-main/commands/variables'
import { isCredentialName } from '../../src-shared/task/credentials'
import { call } from '../api'
import { useAnswer } from '../state/answer'
import { useEventCount } from '../state/event-count'
import { useTasks } from '../tasks/store'
import { useFeedback, useRefusal } from '../ui/feedback'
import UiButton from '../ui/UiButton.vue'
import UiDialog from '../ui/UiDialog.vue'
import UiField from '../ui/UiField.vue'
import UiLine from '../ui/UiLine.vue'
import UiError from '../ui/UiError.vue'

const MAX_NAMED = 5

const { t } = useI18n()
const { ask, mayDiscard } = useFeedback()
const refused = useRefusal()
const tasks = useTasks()
const fields = useTemplateRef('fields')
const form = reactive({ name: '', value: '', secret: undefined as boolean | undefined })
/** The variable that the form was filled from, as it was then. */
const opened = shallowRef<VariableView>()
const error = ref<string>()
const reads = useEventCount(({ type }) => type === 'vars.changed')

const answer = useAnswer(() => (void reads.value, void tasks.all, call('vars.list', { stamps: true })))
const name = computed(() => form.name.trim())
const stored = computed(() => answer.value.result?.find((variable) => variable.name === name.value))
const isSecret = computed({
  get: () => form.secret ?? stored.value?.secret ?? isCredentialName(name.value),
  set: (secret) => (form.secret = secret),
})
const hasInput = computed(
  () =>
    !['', stored.value?.value, opened.value?.value].includes(form.value) ||
    (form.value !== '' && (!stored.value || isSecret.value !== stored.value.secret)),
)
// An empty box would otherwise wipe the secret that it does not show.
const canSave = computed(() => name.value !== '' && (form.value !== '' || !(isSecret.value || stored.value?.secret)))

function usersOf({ tasks: users }: VariableView): string {
  const names = users.slice(0, MAX_NAMED).join(', ') + (users.length > MAX_NAMED ? '…' : '')
  return users.length > 0 ? t('variables.usedBy', { names }) : t('variables.unused')
}

async function change(work: Promise<unknown>): Promise<boolean> {
  error.value = await work.then(
    () => undefined,
    (refusal) => refused(refusal).replace(/^name\./, ''),
  )
  reads.value++
  return error.value === undefined
}

async function edit(variable: VariableView): Promise<void> {
  if (hasInput.value && !(await mayDiscard())) return
  const { name, value, secret } = (opened.value = variable)
  error.value = undefined
  // Only a secret is fixed as one, or a plain value would make plain whichever variable is named next.
  Object.assign(form, { name, value: secret ? '' : value, secret: secret || undefined })
  await focus(1)
}

async function focus(field: number): Promise<void> {
  // The value's control may be about to change, with the number of its lines.
  await nextTick()
  fields.value?.querySelectorAll<HTMLElement>('.input')[field]?.focus()
}

/** A variable has no earlier versions, so one is replaced without a question only as it was when it was opened. */
async function mayOverwrite(): Promise<boolean> {
  const [now, then] = [stored.value, opened.value]
  const isOpened = now?.name === then?.name
  if (!now || (isOpened && now.value === then?.value && now.stamp === then.stamp)) return true
  return ask({
    title: t(isOpened ? 'variables.clash' : 'variables.taken', now),
    text: `${now.name} = ${now.value}`,
    yes: t(isOpened ? 'editor.clash.mine' : 'variables.replace'),
    no: t('ui.cancel'),
  })
}

async function save(): Promise<void> {
  if (!(await mayOverwrite())) return
  const sent = { name: name.value, value: form.value, secret: isSecret.value }
  if (!(await change(call('vars.set', sent)))) return
  opened.value = undefined
  // What was typed during a slow save stays.
  if (name.value !== sent.name || form.value !== sent.value) return
  Object.assign(form, { name: '', value: '', secret: undefined })
  await focus(0)
}

async function remove({ name }: VariableView): Promise<void> {
  const question = {
    title: t('variables.remove', { name }),
    text: t('variables.removeText'),
    yes: t('tasks.remove'),
    no: t('ui.cancel'),
  }
  if (await ask(question)) await change(call('vars.remove', { name }))
}
</script>

<template>
  <UiDialog :title="$t('variables.title')" :has-input="hasInput">
    <p class="muted">{{ $t('variables.text') }}</p>
    <UiError v-if="answer.error" :error="answer.error" />
    <ul v-if="answer.result?.length" class="card ruled">
      <li v-for="variable in answer.result" :key="variable.name" class="row">
        <div class="grow">
          <p class="mono truncate" :title="`${variable.name} = ${variable.value}`">
            {{ variable.name }} = {{ variable.value }}
          </p>
          <p class="small muted truncate">{{ usersOf(variable) }}</p>
        </div>
        <UiButton variant="ghost" :icon="Pencil" :label="$t('variables.change', variable)" @click="edit(variable)" />
        <UiButton variant="ghost" :icon="Trash" :label="$t('variables.remove', variable)" @click="remove(variable)" />
      </li>
    </ul>
    <form class="stack" @submit.prevent="canSave && save()">
      <div ref="fields" class="pair">
        <UiField v-slot="{ control }" :label="$t('variables.name')">
          <input v-model="form.name" v-bind="control" class="input mono" autocomplete="off" spellcheck="false" />
        </UiField>
        <UiField v-slot="{ control }" :label="$t('variables.value')">
          <UiLine v-model="form.value" v-bind="control" class="mono" :is-secret="isSecret" />
        </UiField>
      </div>
      <p v-if="error" class="small toned prose" data-tone="danger" role="alert">{{ error }}</p>
      <div class="row">
        <label class="row grow"><input v-model="isSecret" type="checkbox" />{{ $t('variables.secret') }}</label>
        <UiButton type="submit" variant="primary" :disabled="!canSave">
          {{ $t(stored ? 'variables.save' : 'variables.add') }}
        </UiButton>
      </div>
    </form>
  </UiDialog>
</template>

<style scoped>
li {
  padding: var(--space-2) var(--space-2) var(--space-2) var(--space-3);
}
.pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(160px, 1fr));
  align-items: start;
  gap: var(--space-3);
}
</style>
