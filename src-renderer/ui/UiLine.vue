<script setup lang="ts">
import { nextTick, ref, useTemplateRef, watch } from 'vue'
import { useLineEnds } from './line-ends'

/** A field of one line that grows when it is given several, as an input would turn their breaks into spaces. */
const { isSecret = false } = defineProps<{ isSecret?: boolean }>()
const text = defineModel<string>({ required: true })

const control = useTemplateRef<HTMLInputElement | HTMLTextAreaElement>('control')
const { lines, noteEdit } = useLineEnds(text)
const hasLines = ref(false)
// It stays a text area while it is typed in, and is decided afresh for a text that comes from elsewhere.
watch(lines, (now) => (hasLines.value = now.includes('\n') || (hasLines.value && control.value?.value === now)), {
  immediate: true,
})

/** Takes over a paste that makes several lines of one, or one of several. */
async function beforeInput(event: InputEvent): Promise<void> {
  noteEdit(event)
  const { value, selectionStart, selectionEnd } = event.target as HTMLInputElement
  const [before, after] = [value.slice(0, selectionStart ?? 0), value.slice(selectionEnd ?? 0)]
  const added = (event.data ?? '').replace(/\r\n?/g, '\n')
  // A line that is copied whole comes with its line end, which is not meant.
  const willHaveLines = (before + added.trim() + after).includes('\n')
  const isPaste = event.inputType === 'insertFromPaste' || added.includes('\n')
  if (!isPaste || willHaveLines === hasLines.value) return
  event.preventDefault()
  const upToCaret = before + (willHaveLines ? added : added.replaceAll('\n', ''))
  text.value = upToCaret + after
  await nextTick()
  control.value?.focus()
  control.value?.setSelectionRange(upToCaret.length, upToCaret.length)
}
</script>

<template>
  <textarea
    v-if="hasLines"
    ref="control"
    v-model="lines"
    class="input"
    :class="{ secret: isSecret }"
    rows="3"
    spellcheck="false"
    @beforeinput="beforeInput"
  />
  <input
    v-else
    ref="control"
    v-model="text"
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
