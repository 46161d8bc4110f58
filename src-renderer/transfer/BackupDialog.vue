<script setup lang="ts">
import { CircleCheck, FolderOpen, TriangleAlert } from '@lucide/vue'
import { isEqual } from 'es-toolkit/predicate'
import { computed, onScopeDispose, reactive, ref, shallowRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Output } from '../../src-main/commands/table'
import { call, isDesktop, messageOf } from '../api'
import { useNavigation } from '../navigation/store'
import { useTasks } from '../tasks/store'
import { useFeedback } from '../ui/feedback'
import { fileNameOf } from '../ui/format'
import UiButton from '../ui/UiButton.vue'
import UiDialog from '../ui/UiDialog.vue'
import UiField from '../ui/UiField.vue'
import UiNote from '../ui/UiNote.vue'
import { useDrop } from './drop'
import ReportList from './ReportList.vue'

// With the time, as a backup takes the place of one with the same name.
const FILE_NAME = `belfry-${new Date().toLocaleString('sv').replace(' ', '-').replaceAll(':', '')}.age`

const emit = defineEmits<{ close: [] }>()
const { t } = useI18n()
const tasks = useTasks()
const { attempt } = useFeedback()

const isRestore = useNavigation().dialog === 'restore'
const kind = isRestore ? 'restore' : 'create'
const form = reactive({
  file: isRestore ? '' : `~/${FILE_NAME}`,
  passphrase: '',
  again: '',
  logs: false,
  replace: false,
})
const untouched = { ...form }
/** The passphrase has been typed again and left, so a part of it is no longer on its way to the whole. */
const hasRepeated = ref(false)
const isWorking = ref(false)
const error = ref<string>()
const done = shallowRef<Output<'backup.create'> | Output<'backup.restore'>>()
watch(form, () => (error.value = undefined))

const hasInput = computed(() => !done.value && !isEqual({ ...form }, untouched))
const differs = computed(() => !isRestore && form.again !== form.passphrase)
const needsReplace = computed(() => isRestore && tasks.all.length > 0)
const isReady = computed(
  () =>
    form.file !== '' &&
    form.passphrase !== '' &&
    !differs.value &&
    !isWorking.value &&
    (form.replace || !needsReplace.value),
)
const warnings = computed(() => {
  if (!done.value) return []
  if ('lostSecrets' in done.value) {
    return done.value.lostSecrets > 0 ? [t('backup.lostSecrets', done.value.lostSecrets)] : []
  }
  const { missing, commandsToCheck } = done.value
  return [
    ...missing.map((each) => t('backup.missing', each)),
    ...commandsToCheck.map((task) => t('backup.checkCommand', { task })),
  ]
})

async function browse(): Promise<void> {
  const path = (await attempt(call('app.pick', { kind: isRestore ? 'file' : 'folder' })))?.path
  if (!path) return
  form.file = isRestore ? path : [path, fileNameOf(form.file) || FILE_NAME].join(path.includes('\\') ? '\\' : '/')
}

// A dropped file's path is told just after the drop.
if (isRestore && isDesktop) {
  onScopeDispose(useDrop().listen(({ paths }) => setTimeout(() => (form.file = paths[0] ?? form.file))))
}

async function submit(): Promise<void> {
  if (!isReady.value) return
  const { passphrase, logs, replace } = form
  const input = { file: form.file.trim(), passphrase }
  isWorking.value = true
  try {
    done.value = await (isRestore
      ? call('backup.restore', { ...input, replace })
      : call('backup.create', { ...input, logs }))
  } catch (refusal) {
    error.value = messageOf(refusal)
  }
  isWorking.value = false
}
</script>

<template>
  <UiDialog :title="$t(`backup.${kind}.title`)" :has-input="hasInput" :is-busy="isWorking" @close="emit('close')">
    <template v-if="done">
      <UiNote tone="success" :icon="CircleCheck" :title="$t(`backup.${kind}.done`)" role="status">
        <p>{{ $t(`backup.${kind}.counts`, done) }}</p>
        <p>{{ $t(`backup.${kind}.next`, done) }}</p>
        <p v-if="'setAside' in done && done.setAside">{{ $t('backup.setAside', done) }}</p>
      </UiNote>
      <ReportList
        v-slot="{ item }"
        :title="$t('apply.warnings')"
        :items="warnings"
        :icon="TriangleAlert"
        tone="warning"
        >{{ item }}</ReportList
      >
    </template>
    <form v-else id="backup" class="stack" @submit.prevent="submit">
      <p class="muted">{{ $t(`backup.${kind}.text`) }}</p>
      <UiField v-slot="{ control }" :label="$t('backup.file')" :hint="isDesktop ? undefined : $t('backup.fileHint')">
        <div class="row">
          <input v-model="form.file" v-bind="control" class="input mono grow" autocomplete="off" spellcheck="false" />
          <UiButton v-if="isDesktop" :icon="FolderOpen" :label="$t('ui.browse')" @click="browse" />
        </div>
      </UiField>
      <UiField
        v-slot="{ control }"
        :label="$t('backup.passphrase')"
        :hint="isRestore ? undefined : $t('backup.passphraseHint')"
      >
        <input v-model="form.passphrase" v-bind="control" type="password" class="input" autocomplete="off" />
      </UiField>
      <template v-if="!isRestore">
        <UiField
          v-slot="{ control }"
          :label="$t('backup.again')"
          :error="
            differs && (hasRepeated || !form.passphrase.startsWith(form.again)) ? $t('backup.differs') : undefined
          "
        >
          <input
            v-model="form.again"
            v-bind="control"
            type="password"
            class="input"
            autocomplete="off"
            @focus="hasRepeated = false"
            @change="hasRepeated = true"
          />
        </UiField>
        <label class="row"><input v-model="form.logs" type="checkbox" />{{ $t('backup.logs') }}</label>
      </template>
      <label v-if="needsReplace" class="row"
        ><input v-model="form.replace" type="checkbox" />{{ $t('backup.replace', tasks.all.length) }}</label
      >
      <p v-if="error" class="small toned prose" data-tone="danger" role="alert">{{ error }}</p>
    </form>
    <template #actions>
      <UiButton v-if="done" variant="primary" @click="emit('close')">{{ $t('backup.finish') }}</UiButton>
      <template v-else>
        <span v-if="isWorking" class="aside muted" role="status">{{ $t('backup.working') }}</span>
        <UiButton :disabled="isWorking" @click="emit('close')">{{ $t('ui.cancel') }}</UiButton>
        <UiButton type="submit" form="backup" :variant="needsReplace ? 'danger' : 'primary'" :disabled="!isReady">{{
          $t(`backup.${kind}.commit`)
        }}</UiButton>
      </template>
    </template>
  </UiDialog>
</template>

<style scoped>
form {
  gap: var(--space-4);
}
</style>
