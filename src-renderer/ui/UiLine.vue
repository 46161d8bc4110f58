<script setup lang="ts">
import { ref, useTemplateRef, watch } from 'vue'
import { useFieldHistory, type TextControl } from './field-undo'
import { asShown, useLineEnds } from './line-ends'

/** A field of one line that grows when it is given several, as an input would turn their breaks into spaces. */
const { isSecret = false } = defineProps<{ isSecret?: boolean }>()
const text = defineModel<string>({ required: true })

const control = useTemplateRef<TextControl>('control')
const { shown, noteEdit, edited } = useLineEnds(text)
const history = useFieldHistory(text, control)
const hasLines = ref(false)
// It stays a text area while it is typed in, and is decided afresh for a text that comes from elsewhere.
watch(shown, (now) => (hasLines.value = now.includes('\n') || (hasLines.value && control.value?.value === now)), {
  immediate: true,
})

/** Takes over a paste that makes several lines of one, or one of several. */
function beforeInput(event: InputEvent): void {
  noteEdit(event)
  const { value, selectionStart, selectionEnd } = event.target as HTMLInputElement
  const [before, after] = [value.slice(0, selectionStart ?? 0), value.slice(selectionEnd ?? 0)]
  const added = asShown(event.data ?? '')
  // A line that is copied whole comes with its line end, which is not meant.
  const willHaveLines = (before + added.trim() + after).includes('\n')
  const isPaste = event.inputType === 'insertFromPaste' || added.includes('\n')
  if (!isPaste || willHaveLines === hasLines.value) return
  event.preventDefault()
  const upToCaret = before + (willHaveLines ? added : added.replaceAll('\n', ''))
  void history.put({ text: edited(upToCaret + after), start: upToCaret.length, end: upToCaret.length })
}
</script>

<template>
  <textarea
    v-if="hasLines"
    ref="control"
    v-model="shown"
    class="input"
    :class="{ secret: isSecret }"
    rows="3"
    spellcheck="false"
    @beforeinput="beforeInput"
  />
  <input
    v-else
    ref="control"
    v-model="shown"
    class="input"
    :type="isSecret ? 'password' : 'text'"
    :autocomplete="isSecret ? 'new-password' : 'off'"
    spellcheck="false"
    @beforeinput="beforeInput"
  />
</template>

<style scoped>
.secret {
  -webkit-text-security: disc;
}
</style>
