<script setup lang="ts">
import { Pencil, Plus, Trash2, TriangleAlert } from '@lucide/vue'
import { reactive, shallowRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import type { ChannelView } from '../../src-main/commands/alerts'
import { call } from '../api'
import { useFeedback, useRefusal } from '../ui/feedback'
import UiButton from '../ui/UiButton.vue'
import UiIcon from '../ui/UiIcon.vue'
import ChannelDialog from './ChannelDialog.vue'
import { useAlerts } from './store'

defineProps<{ heading: 'h2' | 'h3' }>()
const { t } = useI18n()
const alerts = useAlerts()
const feedback = useFeedback()

const dialog = shallowRef<{ channel?: ChannelView }>()
/** How each channel's last test went, by its name. */
const refused = useRefusal()
const tests = reactive(new Map<string, { text: string; isRefused?: boolean }>())

// A delivery that has failed or recovered since is newer news than a test that said the opposite.
watch(
  () => alerts.channels,
  (channels = [], before = []) => {
    for (const { name, problem } of channels) {
      const hasChanged = before.find((channel) => channel.name === name)?.problem !== problem
      if (hasChanged && !problem === !!tests.get(name)?.isRefused) tests.delete(name)
    }
  },
)

async function test({ name }: ChannelView): Promise<void> {
  tests.set(name, { text: t('channels.sending') })
  try {
    const { answer } = await call('channels.test', { name })
    tests.set(name, { text: `${t('channels.tested', { name })} ${answer}` })
  } catch (error) {
    tests.set(name, { text: refused(error), isRefused: true })
  }
}

function edit(channel: ChannelView): void {
  tests.delete(channel.name)
  dialog.value = { channel }
}

async function remove({ name }: ChannelView): Promise<void> {
  const question = { title: t('ui.removeItem', { name }), text: t('channels.remove.text') }
  if (!(await feedback.ask({ ...question, yes: t('channels.remove'), no: t('ui.cancel') }))) return
  tests.delete(name)
  await feedback.attempt(call('channels.remove', { name }))
}

function summaryOf({ kind, group, output }: ChannelView): string {
  const tasks = group === undefined ? t('channels.allTasks') : t('channels.ofGroup', { group })
  return [t(`channels.kind.${kind}`), tasks, ...(output ? [t('channels.withOutput')] : [])].join(' · ')
}
</script>

<template>
  <section class="stack" :aria-label="$t('channels.title')">
    <div class="row">
      <div class="grow">
        <component :is="heading">{{ $t('channels.title') }}</component>
        <p class="small muted">{{ $t(alerts.channels?.length === 0 ? 'channels.none' : 'channels.about') }}</p>
      </div>
      <UiButton :icon="Plus" @click="dialog = {}">{{ $t('channels.add') }}</UiButton>
    </div>
    <ul v-if="alerts.channels?.length" class="card ruled">
      <li v-for="channel in alerts.channels" :key="channel.name" class="channel">
        <div class="row">
          <div class="grow">
            <p class="name truncate" :title="channel.name">{{ channel.name }}</p>
            <p class="small muted truncate">{{ summaryOf(channel) }}</p>
          </div>
          <UiButton @click="test(channel)">{{ $t('channels.test') }}</UiButton>
          <UiButton variant="ghost" :icon="Pencil" :label="$t('channels.edit', channel)" @click="edit(channel)" />
          <UiButton variant="ghost" :icon="Trash2" :label="$t('ui.removeItem', channel)" @click="remove(channel)" />
        </div>
        <p v-if="channel.problem" class="row small toned prose" data-tone="warning">
          <UiIcon :icon="TriangleAlert" :size="13" />
          {{ $t('channels.problem', { count: channel.pending, problem: channel.problem }) }}
        </p>
        <p class="small toned prose" :data-tone="tests.get(channel.name)?.isRefused ? 'danger' : 'quiet'" role="status">
          {{ tests.get(channel.name)?.text }}
        </p>
      </li>
    </ul>
    <ChannelDialog v-if="dialog" :channel="dialog.channel" @close="dialog = undefined" />
  </section>
</template>

<style scoped>
.channel {
  padding: var(--space-2) var(--space-3);
}
.name {
  font-weight: var(--weight-medium);
}
</style>
