<script setup lang="ts">
import { messageOf } from '../api'

/** Why something could not be read. With no error, it shows nothing. */
defineProps<{ error: unknown }>()
</script>

<template>
  <p v-if="error" class="toned prose" data-tone="danger" role="alert">{{ messageOf(error) }}</p>
</template>
