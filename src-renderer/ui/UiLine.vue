<script setup lang="ts">
import { computed, nextTick, useTemplateRef, watch } from 'vue'
import { useLineEnds } from './line-ends'

/** A field of one line that grows while it holds several, as an input would turn their breaks into spaces. */
const { isSecret = false } = defineProps<{ isSecret?: boolean }>()
const text = defineModel<string>({ required: true })

const control = useTemplateRef<HTMLInputElement | HTMLTextAreaElement>('control')
const lines = useLineEnds(text)
const hasLines = computed(() => lines.value.includes('\n'))
/** How much text follows the caret, once a paste has been taken over. */
let afterPaste: number | undefined

// The control is replaced by one of the other kind, and the typing goes on there.
watch(hasLines, async () => {
  const old = control.value
  if (!old || document.activeElement !== old) return
  const caret = lines.value.length - (afterPaste ?? old.value.length - (old.selectionEnd ?? 0))
  afterPaste = undefined
  await nextTick()
  control.value?.focus()
  control.value?.setSelectionRange(caret, caret)
})

/** Takes over a paste that makes several lines of one, or one of several. */
function beforeInput(event: InputEvent): void {
  const { value, selectionStart, selectionEnd } = event.target as HTMLInputElement
  const [before, after] = [value.slice(0, selectionStart ?? 0), value.slice(selectionEnd ?? 0)]
  const added = (event.data ?? '').replace(/\r\n?/g, '\n')
  // A line that is copied whole comes with its line end, which is not meant.
  const willHaveLines = (before + added.trim() + after).includes('\n')
  if (!added.includes('\n') || willHaveLines === hasLines.value) return
  event.preventDefault()
  afterPaste = after.length
  text.value = before + (willHaveLines ? added : added.replaceAll('\n', '')) + after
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
