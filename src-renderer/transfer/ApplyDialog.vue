<script setup lang="ts">
import { CircleMinus, CirclePlus, Pencil, TriangleAlert } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import type { ApplyResult } from '../../src-main/commands/files'
import { call } from '../api'
import { useSettings } from '../state/settings'
import { useTaskActions } from '../tasks/actions'
import KeyChanges from '../tasks/KeyChanges.vue'
import { useTasks } from '../tasks/store'
import UiButton from '../ui/UiButton.vue'
import UiDialog from '../ui/UiDialog.vue'
import UiSelect from '../ui/UiSelect.vue'
import ReportList from './ReportList.vue'
import { useTransfer, type Transfer } from './source'
import SourceInput from './SourceInput.vue'

const EXAMPLE = 'tasks:\n  - name: backup\n    command: ~/bin/backup.sh\n    cron: 30 2 * * *'

const emit = defineEmits<{ close: [] }>()

const { t } = useI18n()
const settings = useSettings()
const tasks = useTasks()
const actions = useTaskActions()
const prune = ref(false)
const group = ref('')
const transfer: Transfer<ApplyResult> = useTransfer('apply', (source, dryRun) => {
  // If the tasks have changed since the preview, this is refused and the preview is made again.
  const expect = dryRun ? undefined : transfer.preview?.plan
  return call('tasks.apply', {
    ...source,
    dryRun,
    expect,
    prune: prune.value,
    group: group.value || undefined,
    locale: settings.locale,
  })
})
const groups = computed(() => [
  { value: '', label: t('apply.anyGroup') },
  ...tasks.groupsWith(group.value).map((value) => ({ value, label: t('apply.inGroup', { group: value }) })),
])
const hasWork = computed(() => {
  const { added = [], changed = [], removed = [] } = transfer.preview ?? {}
  return added.length + changed.length + removed.length > 0
})

const readings = computed(() => new Map(transfer.preview?.readings.map(({ name, description }) => [name, description])))

async function commit(): Promise<void> {
  const result = await transfer.commit()
  if (!result) return
  const { added, changed, removed, change } = result
  const text = t('apply.done', { added: added.length, changed: changed.length, removed: removed.length })
  actions.offerUndo(text, change)
  if (!transfer.source) emit('close')
}
</script>

<template>
  <UiDialog :title="$t('apply.title')" size="large" :is-busy="transfer.isSending" @close="emit('close')">
    <SourceInput
      v-model="transfer.source"
      v-model:pasted="transfer.pasted"
      :label="$t('apply.source')"
      :example="EXAMPLE"
      :error="transfer.error"
    />
    <template v-if="transfer.preview">
      <ReportList
        v-slot="{ item }"
        :title="$t('apply.removed')"
        :items="transfer.preview.removed"
        :icon="CircleMinus"
        tone="danger"
        >{{ item }}</ReportList
      >
      <ReportList
        v-slot="{ item }"
        :title="$t('transfer.added')"
        :items="transfer.preview.added"
        :icon="CirclePlus"
        tone="success"
      >
        <div class="row wrap">
          <span class="grow">{{ item }}</span>
          <span class="small muted">{{ readings.get(item) }}</span>
        </div>
      </ReportList>
      <ReportList
        v-slot="{ item }"
        :title="$t('apply.changed')"
        :items="transfer.preview.changed"
        :icon="Pencil"
        tone="accent"
      >
        <div class="row wrap">
          <span class="grow">{{ item.name }}</span>
          <span class="small muted">{{ readings.get(item.name) }}</span>
        </div>
        <KeyChanges :changes="item.changes" />
      </ReportList>
      <ReportList
        v-slot="{ item }"
        :title="$t('apply.warnings')"
        :items="transfer.preview.warnings"
        :icon="TriangleAlert"
        tone="warning"
        >{{ item }}</ReportList
      >
      <p v-if="transfer.preview.unchanged > 0" class="muted" role="status">
        {{ $t('apply.unchanged', transfer.preview.unchanged) }}
      </p>
    </template>
    <template #actions>
      <div class="row wrap aside">
        <label class="row"><input v-model="prune" type="checkbox" />{{ $t('apply.prune') }}</label>
        <UiSelect v-if="prune && groups.length > 1" v-model="group" :aria-label="$t('apply.group')" :options="groups" />
      </div>
      <UiButton :disabled="transfer.isSending" @click="(transfer.discard(), emit('close'))">{{
        $t('ui.cancel')
      }}</UiButton>
      <UiButton
        :variant="transfer.preview?.removed.length ? 'danger' : 'primary'"
        :disabled="!transfer.isReady || !hasWork"
        @click="commit"
      >
        {{ $t('apply.commit') }}
      </UiButton>
    </template>
  </UiDialog>
</template>
