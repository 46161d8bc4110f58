<script setup lang="ts">
import { CircleAlert, SearchX } from '@lucide/vue'
import { messageOf } from '../api'
import UiButton from '../ui/UiButton.vue'
import UiEmpty from '../ui/UiEmpty.vue'
import UiNote from '../ui/UiNote.vue'
import type { FoundRun, FoundRuns } from './filter'
import RunList from './RunList.vue'

defineProps<{ found: FoundRuns; text: string; nameOf?: (run: FoundRun) => string }>()
const emit = defineEmits<{ open: [run: FoundRun] }>()
</script>

<template>
  <p v-if="found.isOld && !found.isAsking" class="row small muted" role="status">
    <span class="grow">{{ $t('search.old') }}</span>
    <UiButton @click="found.searchAgain">{{ $t('search.again') }}</UiButton>
  </p>
  <UiNote v-if="found.error" tone="danger" :icon="CircleAlert">{{ messageOf(found.error) }}</UiNote>
  <p v-else-if="!found.runs || (found.isAsking && text)" class="muted" role="status">{{ $t('log.searching') }}</p>
  <UiEmpty
    v-else-if="found.runs.length === 0"
    role="status"
    :icon="SearchX"
    :title="$t('search.none')"
    :text="text ? $t('search.onlyKept') : undefined"
  />
  <RunList
    v-else
    :runs="found.runs"
    :has-more="found.hasMore"
    :name-of="nameOf"
    :text="text"
    @open="emit('open', $event)"
    @more="found.showMore"
  />
</template>
