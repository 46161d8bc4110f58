<script setup lang="ts">
import type { Field } from './fields'
import LineInput from './LineInput.vue'
import RowsInput from './RowsInput.vue'

defineProps<{ field: Field; label: string; placeholder?: string }>()
const items = defineModel<string[]>({ required: true })
</script>

<template>
  <RowsInput v-slot="{ row, title, put }" v-model="items" :label="label" blank="" :name-of="String">
    <LineInput
      :model-value="row"
      :field="field"
      :aria-label="title"
      :placeholder="placeholder"
      @update:model-value="put"
    />
  </RowsInput>
</template>
