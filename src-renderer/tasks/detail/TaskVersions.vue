<script setup lang="ts">
import { Undo2 } from '@lucide/vue'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TaskView } from '../../../src-main/commands/shapes'
import { call } from '../../api'
import { useAnswer } from '../../state/answer'
import { callOnce } from '../../state/once'
import { useFeedback } from '../../ui/feedback'
import UiButton from '../../ui/UiButton.vue'
import UiTime from '../../ui/UiTime.vue'
import UiError from '../../ui/UiError.vue'
import KeyChanges from '../KeyChanges.vue'

const { task } = defineProps<{ task: TaskView }>()
const { t } = useI18n()
const { attempt, tell } = useFeedback()

// Not on `task` itself, which is new at each run.
const [name, edits] = [computed(() => task.name), computed(() => task.revision)]
const answer = useAnswer(() => (void edits.value, call('tasks.changes', { name: name.value })))

async function revert(to: number): Promise<void> {
  const reverted = await attempt(callOnce('tasks.revert', { name: task.name, to }))
  if (reverted) tell({ text: t(reverted.changes?.length ? 'versions.reverted' : 'versions.same', { revision: to }) })
}
</script>

<template>
  <div class="versions stack">
    <UiError v-if="!answer.result" :error="answer.error" />
    <section
      v-for="({ revision, at, by, kind, changes }, index) in answer.result"
      :key="revision"
      class="card stack"
      :aria-label="$t('versions.version', { revision })"
    >
      <div class="head row wrap">
        <strong>{{ $t('versions.version', { revision }) }}</strong>
        <span class="grow small muted">
          <template v-if="at"
            >{{ $t(`versions.${kind}`) }} · {{ $t(`versions.by.${by}`) }} · <UiTime :time="at"
          /></template>
        </span>
        <span v-if="index === 0" class="tag">{{ $t('versions.current') }}</span>
        <UiButton v-else-if="kind !== 'removed'" :icon="Undo2" @click="revert(revision)">{{
          $t('versions.revert')
        }}</UiButton>
      </div>
      <KeyChanges v-if="kind !== 'removed' && kind !== 'restored'" :changes="changes" />
    </section>
  </div>
</template>

<style scoped>
.versions {
  gap: var(--space-3);
  padding: var(--space-4) var(--space-5);
}
section {
  padding: var(--space-2) var(--space-3) var(--space-3);
}
.head {
  min-height: var(--control);
}
</style>
