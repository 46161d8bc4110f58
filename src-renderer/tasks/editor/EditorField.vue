<script setup lang="ts">
import { computed, useTemplateRef, type WritableComputedRef } from 'vue'
import { useI18n } from 'vue-i18n'
import { useFieldHistory, type TextControl } from '../../ui/field-undo'
import { useLineEnds } from '../../ui/line-ends'
import UiField from '../../ui/UiField.vue'
import UiSelect from '../../ui/UiSelect.vue'
import type { FormValue, Pair } from './codecs'
import { useEditor } from './editor'
import { FIELDS, type Key } from './fields'
import LineInput from './LineInput.vue'
import ListInput from './ListInput.vue'
import PairsInput from './PairsInput.vue'

const MAX_ROWS = 14

const { name } = defineProps<{ name: Key }>()

const { t, te } = useI18n()
const editor = useEditor()
const field = FIELDS[name]

/** The field's control says which of these is the true type. */
function model<Form extends FormValue>(): WritableComputedRef<Form> {
  return computed({ get: () => editor.draft.values[name] as Form, set: (value) => (editor.draft.values[name] = value) })
}
const [text, on, items, pairs] = [model<string>(), model<boolean>(), model<string[]>(), model<Pair[]>()]
const { shown, noteEdit } = useLineEnds(text)
useFieldHistory(text, useTemplateRef<TextControl>('area'))

const phrase = (part: string): string | undefined =>
  te(`field.${name}.${part}`) ? t(`field.${name}.${part}`) : undefined
const label = computed(() => t(`field.${name}.label`))
const error = computed(() => editor.errorOf(name))
const options = computed(() => {
  // A task may spell out its default, or hold a value that is none of the choices.
  const values = new Set([...(field.options ?? []), ...[text.value].flat()])
  return [...values].map((value) => ({ value, label: phrase(value ? `options.${value}` : 'empty') ?? value }))
})
</script>

<template>
  <label v-if="field.control === 'check'" class="row">
    <input v-model="on" type="checkbox" :aria-invalid="error !== undefined" />
    {{ label }}
    <span v-if="error" class="small toned" data-tone="danger" role="alert">{{ error }}</span>
  </label>
  <UiField v-else v-slot="{ control }" :label="label" :hint="phrase('hint')" :error="error">
    <LineInput
      v-if="field.control === 'line'"
      v-model="text"
      v-bind="control"
      :field="field"
      :placeholder="phrase('empty')"
    />
    <textarea
      v-else-if="field.control === 'lines'"
      ref="area"
      v-model="shown"
      v-bind="control"
      class="input"
      :class="{ mono: !field.isProse }"
      :rows="Math.min(Math.max(2, text.split('\n').length), MAX_ROWS)"
      :placeholder="phrase('empty')"
      spellcheck="false"
      @beforeinput="noteEdit"
    />
    <UiSelect v-else-if="field.control === 'select'" v-model="text" v-bind="control" :options="options" />
    <div v-else v-bind="control" role="group" :aria-label="label" tabindex="-1">
      <div v-if="field.control === 'checks'" class="checks row wrap">
        <label v-for="option in options" :key="option.value" class="row">
          <input v-model="items" type="checkbox" :value="option.value" />
          {{ option.label }}
        </label>
      </div>
      <ListInput
        v-else-if="field.control === 'list'"
        v-model="items"
        :field="field"
        :label="label"
        :placeholder="phrase('empty')"
      />
      <PairsInput v-else v-model="pairs" :label="label" :is-secret="field.isSecret" />
    </div>
  </UiField>
</template>

<style scoped>
.checks {
  gap: var(--space-1) var(--space-4);
}
</style>
