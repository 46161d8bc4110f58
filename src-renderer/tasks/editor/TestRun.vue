<script setup lang="ts">
import { Square, X } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import { onBeforeUnmount, shallowRef } from 'vue'
import { useI18n } from 'vue-i18n'
import type { RunView } from '../../../src-main/commands/shapes'
import { call, onEvent } from '../../api'
import LogView from '../../runs/log/LogView.vue'
import { useSettings } from '../../state/settings'
import { paced } from '../../ui/paced'
import { isLive } from '../../ui/status'
import UiButton from '../../ui/UiButton.vue'
import { useEditor } from './editor'

const { t } = useI18n()
const settings = useSettings()
const editor = useEditor()
const run = shallowRef<RunView>()
const skipsConditions = shallowRef(false)
let [isStarting, isGone] = [false, false]

const refresh = paced(async () => {
  const id = run.value?.id
  if (id === undefined) return
  const latest = await call('runs.show', { id, locale: settings.locale })
  if (run.value?.id === id) run.value = latest
})
const stopListening = onEvent(
  (event) => (event.type === 'run.changed' ? event.run.id === run.value?.id : event.type === 'connection') && refresh(),
)

function stop(): void {
  // It may end by itself meanwhile, which is no fault.
  if (run.value && isLive(run.value.status)) call('runs.stop', { id: run.value.id }).catch(() => undefined)
}

/** Nothing else shows a test run, so it does not outlive its panel. */
function close(): void {
  stop()
  run.value = undefined
}

async function start(): Promise<void> {
  if (isStarting) return
  isStarting = true
  const skips = editor.fields.require !== undefined
  const started = await editor.insist((task) =>
    call('runs.test', { id: editor.latest?.id, task: { name: t('editor.test'), ...task } }),
  )
  isStarting = false
  if (!started) return
  stop()
  run.value = started
  skipsConditions.value = skips
  if (isGone) close()
  else refresh()
}

// A page that is reloaded or closed unmounts nothing.
useEventListener('pagehide', stop)
onBeforeUnmount(() => {
  isGone = true
  stopListening()
  close()
})
defineExpose({ start })
</script>

<template>
  <section v-if="run" class="test" :aria-label="$t('editor.test')">
    <div class="head row">
      <h2 class="figures">{{ $t('editor.test') }}</h2>
      <span class="grow small muted">{{ skipsConditions ? $t('editor.testSkipsConditions') : '' }}</span>
      <UiButton v-if="isLive(run.status)" :icon="Square" @click="stop">{{ $t('tasks.stop') }}</UiButton>
      <UiButton variant="ghost" :icon="X" :label="$t('ui.close')" @click="close" />
    </div>
    <LogView :run="run" />
  </section>
</template>

<style scoped>
.test {
  display: flex;
  flex: 0 0 42%;
  flex-direction: column;
  min-height: 0;
  border-top: 1px solid var(--border-strong);
}
.head {
  padding: 6px var(--space-2) 0 var(--space-4);
}
</style>
