<script setup lang="ts">
import { SECRET_MASK } from '../../../src-shared/task/keys'
import UiLine from '../../ui/UiLine.vue'
import type { Pair } from './codecs'
import RowsInput from './RowsInput.vue'

const BLANK: Pair = ['', '']

const { isSecret } = defineProps<{ label: string; isSecret?: boolean }>()
const pairs = defineModel<Pair[]>({ required: true })

/** A stored secret shows as an empty field, so that nothing can be typed onto its mask. Left empty, it is kept. */
const isKept = ([, value]: Pair): boolean => isSecret && value === SECRET_MASK

const withName = ([, ...rest]: Pair, name: string): Pair => [name, ...rest]

function withValue([name, , storedName]: Pair, value: string): Pair {
  return storedName === undefined ? [name, value] : [name, value || SECRET_MASK, storedName]
}
</script>

<template>
  <RowsInput v-slot="{ row, title, put }" v-model="pairs" :label="label" :blank="BLANK" :name-of="([name]) => name">
    <input
      class="name input mono"
      :value="row[0]"
      :aria-label="$t('editor.pairName', { row: title })"
      :placeholder="$t('editor.name')"
      spellcheck="false"
      @input="put(withName(row, ($event.target as HTMLInputElement).value))"
    />
    <UiLine
      class="mono"
      :is-secret="isSecret"
      :model-value="isKept(row) ? '' : row[1]"
      :aria-label="$t('editor.pairValue', { row: title })"
      :placeholder="$t(isKept(row) ? 'editor.kept' : 'editor.value')"
      @update:model-value="put(withValue(row, $event))"
    />
  </RowsInput>
</template>

<style scoped>
.name {
  flex: 0 0 36%;
}
</style>
