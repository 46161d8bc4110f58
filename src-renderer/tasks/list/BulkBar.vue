<script setup lang="ts">
import { Trash, X } from '@lucide/vue'
import { computed } from 'vue'
import UiButton from '../../ui/UiButton.vue'
import { useTaskActions } from '../actions'
import { useTaskList } from './store'

const list = useTaskList()
const actions = useTaskActions()
const snooze = computed(() => actions.snoozeFor(list.ticked))
</script>

<template>
  <div class="bulk floating row wrap" role="group" :aria-label="$t('list.bulk')">
    <label class="row grow caption">
      <input
        type="checkbox"
        :checked="list.ticked.length === list.shown.length"
        :indeterminate="list.ticked.length < list.shown.length"
        :aria-label="$t('list.tickAll')"
        @change="list.tickAll(list.ticked.length < list.shown.length)"
      />
      <span class="truncate">{{ $t('list.ticked', list.ticked.length) }}</span>
    </label>
    <UiButton @click="actions.enableAll(list.ticked)">{{ $t('tasks.enable') }}</UiButton>
    <UiButton @click="actions.setEnabled(list.ticked, false)">{{ $t('tasks.disable') }}</UiButton>
    <UiButton v-if="snooze" :icon="snooze.icon" :label="snooze.label" @click="snooze.run" />
    <UiButton variant="danger" :icon="Trash" :label="$t('tasks.remove')" @click="actions.remove(list.ticked)" />
    <UiButton variant="ghost" :icon="X" :label="$t('list.untick')" @click="list.tickAll(false)" />
  </div>
</template>

<style scoped>
.bulk {
  gap: var(--space-1);
  margin: var(--space-2);
  padding: 6px;
  box-shadow: var(--shadow-sm);
}
label {
  flex-basis: max-content;
}
</style>
