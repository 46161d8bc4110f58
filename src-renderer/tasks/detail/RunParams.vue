<script setup lang="ts">
import { Play } from '@lucide/vue'
import { computed } from 'vue'
import { useI18n } from 'vue-i18n'
import type { RunView } from '../../../src-main/commands/shapes'
import UiButton from '../../ui/UiButton.vue'

/** What a run by hand was given. */
const { params } = defineProps<{ params: NonNullable<RunView['params']> }>()
const emit = defineEmits<{ again: [] }>()
const { t } = useI18n()

/** Quotes are added only where an argument could not be seen whole without them. */
const text = computed(() =>
  [
    ...Object.entries(params.env ?? {}).map(([name, value]) => `${name}=${value}`),
    ...(params.args ?? []).map((arg) => (arg && arg === arg.trim() ? arg : `“${arg}”`)),
    ...(params.noChain ? [t('runWith.noChain')] : []),
  ].join('  ·  '),
)
</script>

<template>
  <div class="params row small">
    <span class="muted figures">{{ $t('runWith.given') }}</span>
    <code class="grow truncate" :title="text">{{ text }}</code>
    <UiButton :icon="Play" @click="emit('again')">{{ $t('runWith.again') }}</UiButton>
  </div>
</template>

<style scoped>
.params {
  padding: 6px var(--space-3) 6px var(--space-5);
  border-bottom: 1px solid var(--border);
}
</style>
