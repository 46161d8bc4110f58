<script setup lang="ts">
import { Check, Copy, Save, TriangleAlert } from '@lucide/vue'
import { refDebounced, refAutoReset } from '@vueuse/core'
import { computed, ref } from 'vue'
import { useI18n } from 'vue-i18n'
import type { ExportResult } from '../../src-main/commands/files'
import { call, messageOf } from '../api'
import { useAnswer } from '../state/answer'
import { useEventCount } from '../state/event-count'
import { useSettings } from '../state/settings'
import { useTasks } from '../tasks/store'
import { TYPING_MS } from '../ui/paced'
import UiButton from '../ui/UiButton.vue'
import UiDialog from '../ui/UiDialog.vue'
import UiField from '../ui/UiField.vue'
import UiSegments from '../ui/UiSegments.vue'
import UiSelect from '../ui/UiSelect.vue'
import UiError from '../ui/UiError.vue'
import ReportList from './ReportList.vue'

type Format = ExportResult['format']

const FORMATS: { value: Format; label: string; file: string }[] = [
  { value: 'yaml', label: 'YAML', file: 'tasks.yaml' },
  { value: 'json', label: 'JSON', file: 'tasks.json' },
  { value: 'crontab', label: 'crontab', file: 'crontab.txt' },
  { value: 'systemd', label: 'systemd', file: 'systemd-units.txt' },
  { value: 'kubernetes', label: 'Kubernetes', file: 'cronjobs.yaml' },
]
const PREVIEW_LENGTH = 20_000

const { t } = useI18n()
const settings = useSettings()
const tasks = useTasks()
const copied = refAutoReset(false, 1500)
const copyError = ref<string>()
const format = ref<Format>('yaml')
const group = ref('')
const image = ref('debian:stable')
const settledImage = refDebounced(image, TYPING_MS)

const groups = computed(() =>
  ['', ...tasks.groupsWith(group.value)].map((value) => ({ value, label: value || t('list.anyGroup') })),
)
const edits = useEventCount(({ type }) => type === 'tasks.changed' || type === 'vars.changed')
const isAsking = ref(false)
const answer = useAnswer(() => {
  void edits.value
  return call('tasks.export', {
    format: format.value,
    group: group.value || undefined,
    image: format.value === 'kubernetes' ? settledImage.value.trim() : undefined,
    locale: settings.locale,
  })
}, isAsking)
const text = computed(() => answer.value.result?.text ?? '')
/** Never on the text of an earlier choice. */
const isReady = computed(() => text.value !== '' && !isAsking.value && image.value === settledImage.value)

async function copy(): Promise<void> {
  copyError.value = await navigator.clipboard.writeText(text.value).then(() => undefined, messageOf)
  copied.value = copyError.value === undefined
}

function save(): void {
  const href = URL.createObjectURL(new Blob([text.value]))
  const download = FORMATS.find(({ value }) => value === answer.value.result?.format)?.file
  Object.assign(document.createElement('a'), { href, download }).click()
  URL.revokeObjectURL(href)
}
</script>

<template>
  <UiDialog :title="$t('export.title')" size="large">
    <div class="choices row wrap">
      <UiSegments v-model="format" :label="$t('export.format')" :options="FORMATS" />
      <UiSelect v-if="groups.length > 1" v-model="group" quiet :options="groups" :aria-label="$t('list.group')" />
    </div>
    <UiField
      v-if="format === 'kubernetes'"
      v-slot="{ control }"
      :label="$t('export.image')"
      :hint="$t('export.imageHint')"
    >
      <input v-bind="control" v-model="image" class="input mono" spellcheck="false" />
    </UiField>
    <UiError v-if="answer.error" :error="answer.error" />
    <textarea
      v-else
      class="input mono"
      rows="14"
      wrap="off"
      readonly
      :aria-label="$t('export.preview')"
      :value="text.length > PREVIEW_LENGTH ? `${text.slice(0, PREVIEW_LENGTH)}\n${$t('export.cut')}` : text"
    />
    <ReportList
      v-slot="{ item }"
      :title="$t('transfer.notCarried')"
      :items="answer.result?.notCarried ?? []"
      :icon="TriangleAlert"
      tone="warning"
    >
      {{ item.task }} <span class="muted">{{ item.reason }}</span>
    </ReportList>
    <template #actions>
      <span v-if="copyError" class="aside small toned" data-tone="danger" role="alert">{{ copyError }}</span>
      <span v-else class="aside small muted">{{ $t('export.masked') }}</span>
      <UiButton :icon="copied ? Check : Copy" :disabled="!isReady" @click="copy">{{
        $t(copied ? 'export.copied' : 'export.copy')
      }}</UiButton>
      <UiButton variant="primary" :icon="Save" :disabled="!isReady" @click="save">{{ $t('export.save') }}</UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.choices {
  justify-content: space-between;
}
</style>
