<script setup lang="ts">
import { CirclePlus, CopyCheck, Search, TriangleAlert } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import { call } from '../api'
import { useSettings } from '../state/settings'
import { useTaskActions } from '../tasks/actions'
import { useTasks } from '../tasks/store'
import TaskKeys from '../tasks/TaskKeys.vue'
import { useFeedback } from '../ui/feedback'
import { fileNameOf } from '../ui/format'
import UiButton from '../ui/UiButton.vue'
import UiDialog from '../ui/UiDialog.vue'
import ReportList from './ReportList.vue'
import { useTransfer } from './source'
import SourceInput from './SourceInput.vue'

const emit = defineEmits<{ close: [] }>()

const { t } = useI18n()
const settings = useSettings()
const feedback = useFeedback()
const actions = useTaskActions()
const enable = ref(false)
const tasks = useTasks()
const taskCount = computed(() => tasks.all.length)
const transfer = useTransfer('import', (source, dryRun) => {
  // A task that comes or goes elsewhere changes which names are free, and which jobs are known.
  void taskCount.value
  return call('tasks.import', { ...source, dryRun, enable: enable.value, locale: settings.locale })
})

const isSearching = ref(false)
/** Why a search found nothing, or not everything. */
const searchNotes = ref<string[]>([])
watch(
  () => transfer.source,
  () => (searchNotes.value = []),
  { flush: 'sync' },
)

async function mayReplace(): Promise<boolean> {
  if (!transfer.source || !('text' in transfer.source)) return true
  return feedback.ask({
    title: t('import.replace.title'),
    text: t('import.replace.text'),
    yes: t('import.replace.yes'),
    no: t('import.replace.no'),
  })
}

async function find(): Promise<void> {
  isSearching.value = true
  const found = await feedback.attempt(call('tasks.findJobs', { locale: settings.locale }))
  isSearching.value = false
  if (!found) return
  const { files, warnings } = found
  if (files.length > 0 && !(await mayReplace())) return
  if (files.length > 0) transfer.source = { files, fileName: t('import.found') }
  searchNotes.value = files.length > 0 || warnings.length > 0 ? warnings : [t('import.noneFound')]
}

/** `text` after the file and the line that it is about. */
function placed({ file, line }: { file?: string; line: number | null }, text: string): string {
  const atLine = line ? t('import.line', { line, text }) : text
  return file && line ? `${fileNameOf(file)} · ${atLine}` : atLine
}

async function commit(): Promise<void> {
  const result = await transfer.commit()
  if (!result) return
  const off = result.added.filter(({ enabled }) => enabled === false).length
  const lines = [t('import.done', result.added.length)]
  if (off > 0) lines.push(t(off === result.added.length ? 'import.allOff' : 'import.someOff', off))
  actions.offerUndo(lines.join('\n'), result.change)
  if (!transfer.source) emit('close')
}
</script>

<template>
  <UiDialog :title="$t('import.title')" size="large" :is-busy="transfer.isSending" @close="emit('close')">
    <SourceInput
      v-model="transfer.source"
      v-model:pasted="transfer.pasted"
      :label="$t('import.source')"
      example="30 2 * * * ~/bin/backup.sh"
      :error="transfer.error"
      takes-several
    >
      <UiButton :icon="Search" :disabled="isSearching" @click="find">{{ $t('import.find') }}</UiButton>
    </SourceInput>
    <p v-for="note in searchNotes" :key="note" class="muted" role="status">{{ note }}</p>
    <template v-if="transfer.preview">
      <ReportList
        v-slot="{ item }"
        :title="$t('transfer.added')"
        :items="transfer.preview.added"
        :icon="CirclePlus"
        tone="success"
      >
        <div class="row wrap">
          <span class="grow">{{ item.name }}</span>
          <span class="small muted">{{ item.schedule }}</span>
        </div>
        <TaskKeys :task="item" :except="['name', 'enabled', 'group', 'dialect']" />
        <p v-for="warning in item.warnings" :key="warning" class="small toned" data-tone="warning">
          {{ warning }}
        </p>
      </ReportList>
      <ReportList
        v-slot="{ item }"
        :title="$t('transfer.notCarried')"
        :items="transfer.preview.notCarried"
        :icon="TriangleAlert"
        tone="warning"
      >
        <p>{{ placed(item, item.reason) }}</p>
        <p class="mono muted">{{ item.text }}</p>
      </ReportList>
      <ReportList
        v-slot="{ item }"
        :title="$t('import.duplicates')"
        :items="transfer.preview.duplicates"
        :icon="CopyCheck"
        tone="quiet"
      >
        {{ placed(item, item.name) }}
      </ReportList>
      <p v-if="transfer.preview.added.length === 0" class="muted" role="status">{{ $t('import.nothing') }}</p>
    </template>
    <template #actions>
      <label class="row aside"><input v-model="enable" type="checkbox" />{{ $t('import.enable') }}</label>
      <UiButton :disabled="transfer.isSending" @click="(transfer.discard(), emit('close'))">{{
        $t('ui.cancel')
      }}</UiButton>
      <UiButton variant="primary" :disabled="!transfer.isReady || !transfer.preview?.added.length" @click="commit">
        {{ $t('import.commit', transfer.preview?.added.length ?? 0) }}
      </UiButton>
    </template>
  </UiDialog>
</template>
