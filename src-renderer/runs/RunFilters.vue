<script setup lang="ts">
import { useI18n } from 'vue-i18n'
import UiSelect from '../ui/UiSelect.vue'
import { OUTCOMES, PERIODS, type RunFilter } from './filter'

defineProps<{ autofocus?: boolean }>()
const filter = defineModel<RunFilter>({ required: true })
const { t } = useI18n()

const optionsOf = <Value extends string>(
  kind: string,
  table: Record<Value, unknown>,
): { value: Value; label: string }[] =>
  (Object.keys(table) as Value[]).map((value) => ({ value, label: t(`search.${kind}.${value}`) }))
</script>

<template>
  <div class="row wrap" role="search">
    <input
      v-model="filter.text"
      class="input text"
      type="text"
      maxlength="200"
      :autofocus="autofocus"
      :aria-label="t('search.text')"
      :placeholder="t('search.text')"
      @focus.once="autofocus && ($event.target as HTMLInputElement).select()"
    />
    <UiSelect v-model="filter.outcome" :options="optionsOf('outcome', OUTCOMES)" :aria-label="t('search.outcome')" />
    <UiSelect v-model="filter.period" :options="optionsOf('period', PERIODS)" :aria-label="t('search.period')" />
  </div>
</template>

<style scoped>
.text {
  flex: 1 1 180px;
  width: auto;
}
</style>
