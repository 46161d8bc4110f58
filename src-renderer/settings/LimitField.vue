<script setup lang="ts">
import bytes from 'bytes'
import { nextTick, onUnmounted, ref, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import { useSettings } from '../state/settings'
import { useFeedback, useRefusal } from '../ui/feedback'
import UiField from '../ui/UiField.vue'

export type Limit = 'concurrency' | 'logLimit' | 'historyPerTask' | 'historyTotal' | 'historyLogs'

const { name, value } = defineProps<{ name: Limit; value: string | number }>()

const { t } = useI18n()
const settings = useSettings()
const feedback = useFeedback()
const refused = useRefusal()
/** What is being typed. It is saved by Enter or by moving on in the page: on the way to 2000, a 2 would drop history. */
const typed = ref<string>()
const error = ref<string>()
let isSaving = false
/** What was last entered, which may be while an earlier value is being saved. */
let entered: string | undefined

watch(typed, () => (error.value = undefined))

/** NaN for what the engine would refuse. */
function amountOf(given: string | number): number {
  if (typeof value === 'number') return Number.isInteger(given) && Number(given) > 0 ? Number(given) : NaN
  return /[kmgt]b$/i.test(String(given)) ? (bytes.parse(given) ?? NaN) : NaN
}

/** A lower limit on the history deletes runs at once. So may the default, which only the engine knows. */
async function mayLower(given: string | number | null): Promise<boolean> {
  if (!name.startsWith('history') || !(given === null || amountOf(given) < amountOf(value))) return true
  const values = { limit: t(`settings.${name}`), from: value, to: given ?? t('settings.lower.default') }
  return feedback.ask({
    title: t('settings.lower.title'),
    text: t('settings.lower.text', values),
    yes: t('settings.lower.yes'),
    no: t('ui.cancel'),
  })
}

async function save(): Promise<void> {
  const text = (entered = typed.value?.trim())
  if (text === undefined || isSaving) return
  const given = typeof value === 'number' && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text || null
  isSaving = true
  error.value = undefined
  try {
    if (await mayLower(given)) await settings.set(name, given)
    if (typed.value?.trim() === text) typed.value = undefined
  } catch (cause) {
    error.value = refused(cause).replace(`${name}: `, '')
  }
  // By then `value` is the one just saved.
  await nextTick()
  isSaving = false
  if (entered !== text && entered === typed.value?.trim()) await save()
}

// A press on the close button saves by leaving the field, and a refusal may come before the button is let go.
onUnmounted(() => {
  if (error.value === undefined || typed.value === undefined) return
  feedback.tell({ text: t('settings.unchanged', { limit: t(`settings.${name}`), error: error.value }), isError: true })
})

/** Going to another window is not moving on, and nor is the dialog's closing. */
function onBlur({ target }: FocusEvent): void {
  if (document.hasFocus() && (target as Element).closest('dialog')?.open) void save()
}
</script>

<template>
  <UiField v-slot="{ control }" :label="$t(`settings.${name}`)" :error="error">
    <input
      v-bind="control"
      class="input figures"
      :value="typed ?? value"
      @input="typed = ($event.target as HTMLInputElement).value"
      @keydown.enter.prevent="save"
      @keydown.esc="typed = undefined"
      @blur="onBlur"
    />
  </UiField>
</template>
