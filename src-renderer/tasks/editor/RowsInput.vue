<script setup lang="ts" generic="Row">
import { Plus, X } from '@lucide/vue'
import { nextTick, useTemplateRef, watchEffect } from 'vue'
import UiButton from '../../ui/UiButton.vue'
import { rowKeys } from './row-keys'

/** Rows that can be added and removed. The slot draws one, and calls `put` with its new value. */
const { blank } = defineProps<{ label: string; blank: Row }>()
const rows = defineModel<Row[]>({ required: true })
const root = useTemplateRef('root')

/** A row keeps its controls as others come and go, and with them the focus and what can be undone. */
let keys: symbol[] = []
let keyed: Row[] = []
watchEffect(() => {
  keys = rowKeys(rows.value, keyed, keys)
  keyed = [...rows.value]
})

function remove(index: number): Promise<void> {
  // Of rows that are alike, only this says which one went.
  for (const list of [keys, keyed]) list.splice(index, 1)
  return change(rows.value.toSpliced(index, 1), '.add')
}

async function change(changed: Row[], thenFocus: string): Promise<void> {
  rows.value = changed
  await nextTick()
  root.value?.querySelector<HTMLElement>(thenFocus)?.focus()
}
</script>

<template>
  <div ref="root" class="rows stack">
    <div v-for="(row, index) in rows" :key="keys[index]" class="row">
      <slot :row="row" :title="`${label} ${index + 1}`" :put="(value: Row) => (rows = rows.with(index, value))" />
      <UiButton
        variant="ghost"
        :icon="X"
        :label="$t('ui.removeItem', { name: `${label} ${index + 1}` })"
        @click="remove(index)"
      />
    </div>
    <UiButton
      class="add"
      data-repeats
      :icon="Plus"
      @click="change([...rows, blank], ':scope > div:last-of-type input')"
    >
      {{ $t('ui.add') }}
    </UiButton>
  </div>
</template>

<style scoped>
.rows {
  gap: 6px;
}
.add {
  justify-self: start;
}
</style>
