<script setup lang="ts">
import { X } from '@lucide/vue'
import { onBeforeUnmount, onMounted, useTemplateRef } from 'vue'
import { useFeedback } from './feedback'
import UiButton from './UiButton.vue'
import { useDismissal, useUnloadGuard } from './unsaved'

/**
 * Open while it is mounted. A `bare` one has no heading or padding, and a click outside closes it. With `hasInput`,
 * closing it would lose what was typed, so Esc and the close button ask first. While it `isBusy` with work that
 * cannot be called off, it stays open to say how that went.
 */
const {
  size = 'medium',
  hasInput,
  isBusy,
} = defineProps<{
  title: string
  size?: 'small' | 'medium' | 'large'
  bare?: boolean
  hasInput?: boolean
  isBusy?: boolean
}>()
const emit = defineEmits<{ close: [] }>()

const feedback = useFeedback()
const dialog = useTemplateRef('dialog')
onMounted(() => dialog.value?.showModal())
// Closing gives the focus back to where it was; leaving the page alone would not.
onBeforeUnmount(() => dialog.value?.close())

async function dismiss(): Promise<boolean> {
  const closes = !isBusy && (!hasInput || (await feedback.mayDiscard()))
  if (closes) emit('close')
  return closes
}
// A question is for the user to answer.
useDismissal(async () => !feedback.question && dismiss())
useUnloadGuard(() => hasInput || isBusy)

/** With the focus on a control that has just been disabled, the key reaches only the browser, which may close it. */
function reopen(): void {
  if (dialog.value?.isConnected && !dialog.value.open) dialog.value.showModal()
}

/** Takes the key before the browser does, as Chromium lets a page cancel only one closing in a row. */
function onEscape(event: KeyboardEvent): void {
  if (!(hasInput || isBusy) || event.isComposing) return
  event.preventDefault()
  void dismiss()
}
</script>

<template>
  <dialog
    ref="dialog"
    class="floating"
    :class="size"
    :aria-label="title"
    @cancel.self.prevent="dismiss"
    @close.self="reopen"
    @keydown.esc="onEscape"
    @mousedown.self="bare && $event.detail < 2 && emit('close')"
  >
    <slot v-if="bare" />
    <template v-else>
      <h2 class="title">{{ title }}</h2>
      <div class="body stack"><slot /></div>
      <div v-if="$slots.actions" class="actions row wrap"><slot name="actions" /></div>
      <UiButton class="close" variant="ghost" :icon="X" :label="$t('ui.close')" :disabled="isBusy" @click="dismiss" />
    </template>
  </dialog>
</template>

<style scoped>
dialog[open] {
  display: flex;
  flex-direction: column;
  width: var(--dialog-medium);
  max-width: calc(100vw - var(--space-8));
  max-height: 84vh;
  margin: 10vh auto auto;
  padding: 0;
  overflow: hidden;
  color: inherit;
}
dialog.small {
  width: var(--dialog-small);
  margin-top: 28vh;
  font-size: inherit;
}
dialog.large {
  width: var(--page);
}
.title {
  padding: var(--space-4) var(--bar) var(--space-2) var(--space-5);
  font-size: var(--text-lg);
  overflow-wrap: anywhere;
}
.body {
  /* Too much content scrolls. A grid's own rows would shrink a text area or a list to fit. */
  grid-auto-rows: max-content;
  gap: var(--space-4);
  padding: var(--space-1) var(--space-5) var(--space-5);
  overflow: auto;
}
.actions {
  justify-content: end;
  padding: var(--space-3) var(--space-5);
  border-top: 1px solid var(--border);
}
.actions :slotted(.aside) {
  margin-right: auto;
}
.close {
  position: absolute;
  top: var(--space-3);
  right: var(--space-3);
}
</style>
