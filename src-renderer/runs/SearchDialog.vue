<script setup lang="ts">
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import { useNavigation } from '../navigation/store'
import UiDialog from '../ui/UiDialog.vue'
import { useFoundRuns, useRunSearch, type FoundRun } from './filter'
import FoundRuns from './FoundRuns.vue'
import LogView from './log/LogView.vue'
import RunFilters from './RunFilters.vue'

const { hasTask } = defineProps<{ hasTask: (id: string) => boolean }>()
const emit = defineEmits<{ close: [] }>()
const { t } = useI18n()
const navigation = useNavigation()
const search = useRunSearch()
const found = useFoundRuns(() => search.filter)

/** A test run and a removed task's run have no page to open on, so their output is shown here. */
const shownId = ref<number>()
const shown = computed(() => found.runs?.find(({ id }) => id === shownId.value))

function nameOf({ task, taskId, trigger }: FoundRun): string {
  return hasTask(taskId) ? task : t(trigger === 'test' ? 'search.testOf' : 'search.removed', { task })
}

async function open({ taskId, id }: FoundRun): Promise<void> {
  if (!hasTask(taskId)) return void (shownId.value = id)
  emit('close')
  await navigation.showTask(taskId, id)
}
</script>

<template>
  <UiDialog :title="$t('search.title')" size="large" @close="emit('close')">
    <RunFilters v-model="search.filter" autofocus />
    <FoundRuns v-if="found.isOn" :found="found" :text="search.filter.text" :name-of="nameOf" @open="open" />
    <p v-else class="muted">{{ $t('search.hint') }}</p>
  </UiDialog>
  <UiDialog v-if="shown" :title="nameOf(shown)" size="large" @close="shownId = undefined">
    <div class="output column"><LogView :run="shown" /></div>
  </UiDialog>
</template>

<style scoped>
.output {
  height: 60vh;
}
</style>
