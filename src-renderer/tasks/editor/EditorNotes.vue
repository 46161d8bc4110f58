<script setup lang="ts">
import { CircleAlert, GitMerge, Trash } from '@lucide/vue'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { LOOKS } from '../../ui/status'
import UiButton from '../../ui/UiButton.vue'
import UiNote from '../../ui/UiNote.vue'
import { itemsOf, textOf } from '../task'
import { valueAt } from './draft'
import { useEditor } from './editor'
import { problemInWords } from './fault'

const { t } = useI18n()
const editor = useEditor()

/** One line for each key or entry that clashes, with what it now is. */
const theirs = computed(() =>
  editor.clashing.map(({ key, entry }) => {
    const [label, value] = [t(`field.${key}.label`), valueAt(editor.latest ?? {}, key)]
    if (entry === undefined) return { field: label, now: itemsOf(value).map(textOf).join(', ') || t('editor.none') }
    const now = (value as Record<string, unknown> | undefined)?.[entry]
    const shown = key === 'secrets' ? t('editor.clash.secret') : textOf(now)
    return { field: t('editor.summary', { label, value: entry }), now: now === undefined ? t('editor.none') : shown }
  }),
)
</script>

<template>
  <div class="notes stack" role="alert">
    <UiNote v-if="editor.clashing.length > 0" tone="warning" :icon="GitMerge" :title="$t('editor.clash.title')">
      <p v-for="{ field, now } in theirs" :key="field">
        {{ $t('editor.clash.now', { field }) }}
        <code>{{ now }}</code>
      </p>
      <template #actions>
        <UiButton @click="editor.takeNewer(false)">{{ $t('editor.clash.theirs') }}</UiButton>
        <UiButton @click="editor.takeNewer(true)">{{ $t('editor.clash.mine') }}</UiButton>
      </template>
    </UiNote>
    <UiNote v-if="editor.isRemoved" tone="warning" :icon="Trash">
      <p>{{ $t('editor.removed') }}</p>
      <p v-if="editor.stored?.secrets || editor.stored?.ping">{{ $t('editor.removed.secrets') }}</p>
    </UiNote>
    <UiNote v-if="editor.latest?.problem" tone="warning" :icon="LOOKS.problem.icon">{{
      problemInWords(editor.latest.problem, $t)
    }}</UiNote>
    <UiNote v-if="editor.fault && !editor.fault.key" tone="danger" :icon="CircleAlert">{{
      editor.fault.message
    }}</UiNote>
  </div>
</template>

<style scoped>
/* A long command must not push the buttons out of sight. */
p:has(code) {
  max-height: 4lh;
  overflow: auto;
}
.notes:has(*) {
  flex: none;
  max-height: 40%;
  overflow: auto;
  width: 100%;
  max-width: var(--page);
  margin-inline: auto;
  padding: var(--space-3) var(--space-5) 0;
}
</style>
