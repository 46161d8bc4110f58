<script setup lang="ts">
import { useEngine } from '../state/engine'
import UiTime from '../ui/UiTime.vue'

defineProps<{ time: string }>()
const engine = useEngine()
</script>

<template>
  <span v-if="engine.isPausedAt(time)">{{ $t('timeline.paused') }}</span>
  <UiTime v-else :time="time" />
</template>
