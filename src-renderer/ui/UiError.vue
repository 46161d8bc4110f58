<script setup lang="ts">
import { useTimeout } from '@vueuse/core'
import { messageOf } from '../api'

/** Stands in for something that has not been read: why not or, if the answer is slow to come, that it is awaited. */
defineProps<{ error: unknown }>()
const isSlow = useTimeout(1000)
</script>

<template>
  <p v-if="error" class="toned prose" data-tone="danger" role="alert">{{ messageOf(error) }}</p>
  <p v-else-if="isSlow" class="muted">{{ $t('ui.awaited') }}</p>
</template>
