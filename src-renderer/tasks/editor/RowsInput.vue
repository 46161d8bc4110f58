<script setup lang="ts" generic="Row">
import { Plus, X } from '@lucide/vue'
import { nextTick, useTemplateRef, watchEffect } from 'vue'
import UiButton from '../../ui/UiButton.vue'

/** Rows that can be added and removed. The slot draws one, and calls `put` with its new value. */
const { blank, nameOf } = defineProps<{ label: string; blank: Row; nameOf: (row: Row) => string }>()
const rows = defineModel<Row[]>({ required: true })
const root = useTemplateRef('root')

/** A row keeps its controls as others come and go, and with them the focus and what can be undone. */
let known: { key: symbol; name: string }[] = []
watchEffect(() => {
  const left = [...known]
  known = rows.value.map(nameOf).map((name) => {
    const index = left.findIndex((was) => was.name === name)
    return (index >= 0 && left.splice(index, 1)[0]) || { key: Symbol(), name }
  })
})

function put(index: number, row: Row): void {
  known = known.map((was, at) => (at === index ? { ...was, name: nameOf(row) } : was))
  rows.value = rows.value.with(index, row)
}

function remove(index: number): Promise<void> {
  // Of rows with one name, only this says which one went.
  known.splice(index, 1)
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
    <div v-for="(row, index) in rows" :key="known[index]?.key" class="row">
      <slot :row="row" :title="`${label} ${index + 1}`" :put="(value: Row) => put(index, value)" />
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
