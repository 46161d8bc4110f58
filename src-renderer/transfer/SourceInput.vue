<script setup lang="ts">
import { FileText, FolderOpen, X } from '@lucide/vue'
import { computed, onScopeDispose, ref, useTemplateRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import { call, isDesktop, messageOf } from '../api'
import { fileNameOf } from '../ui/format'
import UiButton from '../ui/UiButton.vue'
import UiField from '../ui/UiField.vue'
import UiIcon from '../ui/UiIcon.vue'
import { useDrop, type Drop } from './drop'
import { sourceOf, type Source } from './source'

/** The engine's limit, checked here too so that a huge file is not read only to be refused. */
const MAX_BYTES = 16 * 1024 * 1024

const { takesSeveral, error = undefined } = defineProps<{
  label: string
  example: string
  error?: string
  takesSeveral?: boolean
}>()
const source = defineModel<Source | undefined>({ required: true })
/** It stays while a file stands in its place. */
const pasted = defineModel<string>('pasted', { required: true })

const { t } = useI18n()
const drop = useDrop()
const chooser = useTemplateRef('chooser')
const fileName = computed(() => (source.value && 'fileName' in source.value ? source.value.fileName : undefined))
const fileError = ref<string>()
watch(source, (value) => value && (fileError.value = undefined))

function put(value: Source | undefined, error?: string): void {
  source.value = value
  fileError.value = error
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '')
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

async function read({ files: given, paths }: Drop): Promise<void> {
  if (given.length === 0) return
  const name = given.map((file) => file.name).join(', ')
  if (given.length > 1 && !takesSeveral) return put(undefined, t('transfer.oneFile'))
  if (given.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    return put(undefined, t('transfer.tooLarge', { name }))
  }
  try {
    const contents = await Promise.all(given.map(base64Of))
    const files = contents.map((base64, index) => ({ base64, file: paths[index] ?? given[index]?.name ?? '' }))
    put(takesSeveral ? { files, fileName: name } : { base64: contents[0] ?? '', file: paths[0], fileName: name })
  } catch (error) {
    put(undefined, messageOf(error))
  }
}

/** A page's own picker gives no path, so the desktop app's is used where there is one. */
async function choose(): Promise<void> {
  if (!isDesktop) return chooser.value?.click()
  try {
    const picked = await call('tasks.pickFile', {})
    if (!picked) return
    const { file, base64, files } = picked
    put({ ...(takesSeveral && files ? { files } : { file, base64 }), fileName: fileNameOf(file) })
  } catch (error) {
    put(undefined, messageOf(error))
  }
}

function takePasted(text: string): void {
  pasted.value = text
  put(sourceOf(text))
}

onScopeDispose(drop.listen((dropped) => (drop.isFolder() ? put(undefined, t('transfer.folder')) : void read(dropped))))
</script>

<template>
  <UiField v-slot="{ control }" :label="label" :error="fileError ?? error">
    <div v-if="fileName" class="file card row">
      <UiIcon :icon="FileText" class="muted" />
      <span class="grow truncate">{{ fileName }}</span>
      <UiButton
        variant="ghost"
        :icon="X"
        :label="$t('ui.removeItem', { name: fileName })"
        @click="takePasted(pasted)"
      />
    </div>
    <template v-else>
      <textarea
        v-bind="control"
        :value="pasted"
        class="input mono"
        rows="6"
        wrap="off"
        spellcheck="false"
        autofocus
        :placeholder="example"
        @input="takePasted(($event.target as HTMLTextAreaElement).value)"
      />
      <div class="choose row wrap">
        <slot /><UiButton :icon="FolderOpen" @click="choose">{{ $t('transfer.choose') }}</UiButton>
      </div>
      <input
        v-if="!isDesktop"
        ref="chooser"
        type="file"
        :multiple="takesSeveral"
        hidden
        @change="read({ files: [...(chooser?.files ?? [])], paths: [] })"
      />
    </template>
  </UiField>
</template>

<style scoped>
.file {
  padding: var(--space-1) var(--space-1) var(--space-1) var(--space-3);
}
.choose {
  justify-self: start;
  margin-top: var(--space-1);
}
</style>
