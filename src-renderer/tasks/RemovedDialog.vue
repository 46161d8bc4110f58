<script setup lang="ts">
import { Trash, Undo2 } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import type { RemovedView } from '../../src-main/commands/versions'
import { nameKey, stemOf } from '../../src-shared/name-key'
import { call, messageOf } from '../api'
import { useAnswer } from '../state/answer'
import { useEventCount } from '../state/event-count'
import { callOnce } from '../state/once'
import { useRefusal } from '../ui/feedback'
import UiButton from '../ui/UiButton.vue'
import UiDialog from '../ui/UiDialog.vue'
import UiEmpty from '../ui/UiEmpty.vue'
import UiTime from '../ui/UiTime.vue'
import { useTasks } from './store'
import { fold } from './task'

const MAX_SHOWN = 100
const SEARCH_FROM = 10

const { t } = useI18n()
const tasks = useTasks()
const refused = useRefusal()
const search = ref('')
const error = ref<string>()

const taskCount = computed(() => tasks.all.length)
const removals = useEventCount((event) => event.type === 'tasks.changed' && event.removed.length > 0)
const answer = useAnswer(() => (void taskCount.value, void removals.value, call('tasks.removed', {})))
const removed = computed(() => answer.value.result ?? [])
const found = computed(() => removed.value.filter(({ name }) => fold(name).includes(fold(search.value))))
const taken = computed(() => new Set(tasks.all.map(({ name }) => nameKey(name))))

/** Another name for a task whose own has been taken. */
function newNameFor({ name }: RemovedView): string | undefined {
  for (let count = 1; taken.value.has(nameKey(name)); count++) {
    const candidate = `${t('removed.newName', { name: stemOf(name) })}${count > 1 ? ` ${count}` : ''}`
    if (!taken.value.has(nameKey(candidate))) return candidate
  }
  return undefined
}

async function restore(task: RemovedView): Promise<void> {
  error.value = await callOnce('tasks.restore', { ids: [task.id], as: newNameFor(task) }).then(() => undefined, refused)
}
</script>

<template>
  <UiDialog :title="$t('removed.title')">
    <p v-if="removed.length > 0" class="muted">{{ $t('removed.text') }}</p>
    <input
      v-if="removed.length > SEARCH_FROM || search"
      v-model="search"
      type="search"
      class="input"
      :aria-label="$t('list.search')"
      :placeholder="$t('list.search')"
    />
    <p v-if="error ?? answer.error" class="small toned" data-tone="danger" role="alert">
      {{ error ?? messageOf(answer.error) }}
    </p>
    <ul v-if="found.length > 0" class="card ruled">
      <li v-for="task in found.slice(0, MAX_SHOWN)" :key="task.id" class="row">
        <div class="grow">
          <p class="truncate">{{ task.name }}</p>
          <p class="small muted truncate">
            <UiTime :time="task.at" /> · {{ $t(`versions.by.${task.by}`) }} ·
            <span class="mono">{{ task.action }}</span>
          </p>
        </div>
        <UiButton :icon="Undo2" @click="restore(task)">
          {{ $t(newNameFor(task) ? 'removed.restoreRenamed' : 'removed.restore') }}
        </UiButton>
      </li>
      <li v-if="found.length > MAX_SHOWN" class="muted">{{ $t('ui.more', { count: found.length - MAX_SHOWN }) }}</li>
    </ul>
    <UiEmpty
      v-else-if="answer.result?.length === 0"
      :icon="Trash"
      :title="$t('removed.none')"
      :text="$t('removed.text')"
    />
  </UiDialog>
</template>

<style scoped>
li {
  padding: var(--space-2) var(--space-3);
}
</style>
