<script setup lang="ts">
import { Search } from '@lucide/vue'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import { useFormat } from '../../ui/format'
import UiIcon from '../../ui/UiIcon.vue'
import UiKeys from '../../ui/UiKeys.vue'
import UiSelect from '../../ui/UiSelect.vue'
import { useTasks } from '../store'
import { FILTERS, SORTS } from './query'
import { useTaskList } from './store'

const emit = defineEmits<{ enter: [] }>()

const { t } = useI18n()
const format = useFormat()
const tasks = useTasks()
const list = useTaskList()

const filters = computed(() => Object.keys(FILTERS).map((value) => ({ value, label: t(`list.filters.${value}`) })))
const sorts = computed(() => Object.keys(SORTS).map((value) => ({ value, label: t(`list.sorts.${value}`) })))
const groups = computed(() => [
  { value: '', label: t('list.anyGroup') },
  ...tasks.groups.map((group) => ({ value: group, label: group })),
])

function onKey(event: KeyboardEvent): void {
  if (event.isComposing || event.ctrlKey || event.metaKey || !['ArrowDown', 'Enter'].includes(event.key)) return
  event.preventDefault()
  emit('enter')
}
</script>

<template>
  <div class="tools stack" role="search">
    <label class="input row">
      <UiIcon :icon="Search" :size="14" class="muted" />
      <input
        id="task-search"
        v-model="list.text"
        type="search"
        class="grow bare"
        autocomplete="off"
        spellcheck="false"
        :aria-label="$t('list.search')"
        :placeholder="$t('list.search')"
        @keydown="onKey"
      />
      <UiKeys v-if="!list.text" keys="/" aria-hidden="true" />
    </label>
    <div class="filters">
      <UiSelect v-model="list.filter" quiet :options="filters" :aria-label="$t('list.filter')" />
      <UiSelect v-if="groups.length > 1" v-model="list.group" quiet :options="groups" :aria-label="$t('list.group')" />
      <UiSelect v-model="list.sort" quiet :options="sorts" :aria-label="$t('list.sort')" />
      <span class="count small muted figures" aria-live="polite">
        <span aria-hidden="true">{{ format.number(list.shown.length) }}</span>
        <span class="visually-hidden">{{ $t('list.count', list.shown.length) }}</span>
      </span>
    </div>
  </div>
</template>

<style scoped>
.tools {
  gap: 6px;
  padding: 0 var(--space-3) 6px;
}
.filters {
  display: flex;
  align-items: center;
}
.count {
  margin-left: auto;
  padding-inline: var(--space-2);
}
</style>
