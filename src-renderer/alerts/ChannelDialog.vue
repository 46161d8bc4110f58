<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue'
import { isEqual } from 'es-toolkit/predicate'
import { pick } from 'es-toolkit/object'
import { computed, reactive, ref, shallowRef, useId } from 'vue'
import { useI18n } from 'vue-i18n'
import type { ChannelView } from '../../src-main/commands/alerts'
import { CHANNEL_FIELDS, CHANNEL_KINDS, type ChannelKindName } from '../../src-shared/alerts'
import { ApiError, call } from '../api'
import { useFeedback, useRefusal } from '../ui/feedback'
import UiButton from '../ui/UiButton.vue'
import UiDialog from '../ui/UiDialog.vue'
import UiField from '../ui/UiField.vue'
import UiNote from '../ui/UiNote.vue'
import UiSelect from '../ui/UiSelect.vue'

const EXAMPLES: Record<ChannelKindName, string> = {
  ntfy: 'https://ntfy.sh/…',
  email: 'smtps://user:password@smtp.example.com',
  slack: 'https://hooks.slack.com/services/…',
  discord: 'https://discord.com/api/webhooks/…',
  telegram: 'https://api.telegram.org/bot…/sendMessage',
  feishu: 'https://open.feishu.cn/open-apis/bot/v2/hook/…',
  dingtalk: 'https://oapi.dingtalk.com/robot/send?access_token=…',
  wecom: 'https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=…',
  webhook: 'https://example.com/hook',
  command: 'cat >> alerts.jsonl',
}
const SAVED_FIELDS = ['kind', 'group', 'to', 'from', 'output', 'stamp'] as const

/** With a `channel`, it replaces that one. */
const { channel = undefined } = defineProps<{ channel?: ChannelView }>()
const emit = defineEmits<{ close: [] }>()
const { t } = useI18n()
const feedback = useFeedback()
const refused = useRefusal()

const formId = useId()
const kind = ref(channel?.kind ?? 'ntfy')
const output = ref(channel?.output ?? false)
const { name = '', group = '', to = '', from = '' } = channel ?? {}
const typed = reactive({ name, group, to, from, url: '', command: '' })
/** As it was opened or last saved. One whose test failed is saved all the same, and the next try replaces it. */
const stored = shallowRef(channel)
const isSaved = computed(() => stored.value !== undefined)
const isBusy = ref(false)
const refusal = ref<{ field?: string; text: string; isSaved: boolean }>()

const entered = computed(() => JSON.stringify([kind.value, output.value, { ...typed, name: undefined }]))
/** What the form held when it opened, or was last saved. */
const saved = ref(entered.value)
const hasInput = computed(() => (isSaved.value ? entered.value !== saved.value : Object.values(typed).some(Boolean)))

const kinds = computed(() => CHANNEL_KINDS.map((value) => ({ value, label: t(`channels.kind.${value}`) })))
const fields = computed(() => CHANNEL_FIELDS[kind.value])
const isTarget = (field: string): boolean => field === fields.value[0]

function hintOf(field: string): string {
  if (!isTarget(field)) return t(`channels.hint.${kind.value}.${field}`)
  return stored.value?.kind === kind.value ? t('channels.hint.kept') : t(`channels.hint.${kind.value}`)
}

function errorOf(field: string): string | undefined {
  return refusal.value?.field === field ? refusal.value.text.replace(`${field}: `, '') : undefined
}

/** A channel has no earlier versions, so a change that was made to it elsewhere is replaced only after a question. */
async function mayReplace(): Promise<boolean> {
  const then = stored.value
  const now = then && (await call('channels.list', { stamps: true })).find(({ name }) => name === then.name)
  if (!now || isEqual(pick(now, SAVED_FIELDS), pick(then, SAVED_FIELDS))) return true
  return feedback.ask({
    title: t('variables.clash', { name: now.name }),
    text: t('channels.clash'),
    yes: t('editor.clash.mine'),
    no: t('ui.cancel'),
  })
}

async function submit(): Promise<void> {
  if (isBusy.value) return
  isBusy.value = true
  refusal.value = undefined
  const given = [...fields.value, 'group' as const].map((field) => [field, typed[field].trim() || undefined])
  const name = typed.name.trim() || kind.value
  const [sent, before] = [entered.value, stored.value]
  try {
    if (!(await mayReplace())) return
    stored.value = await call('channels.add', {
      ...Object.fromEntries(given),
      name,
      kind: kind.value,
      output: output.value,
      replace: isSaved.value,
      stamps: true,
    })
    typed.name = name
    saved.value = sent
    await call('channels.test', { name })
    feedback.tell({ text: t('channels.tested', { name }) })
    // What was typed during the test is yet to be saved.
    if (!hasInput.value) emit('close')
  } catch (error) {
    const field = error instanceof ApiError ? error.field : undefined
    refusal.value = { field, text: refused(error), isSaved: stored.value !== before }
  } finally {
    isBusy.value = false
  }
}
</script>

<template>
  <UiDialog
    :title="channel ? $t('channels.edit', { name: channel.name }) : $t('channels.add')"
    :has-input="hasInput"
    @close="emit('close')"
  >
    <form :id="formId" class="form stack" @submit.prevent="submit">
      <div class="pair">
        <UiField v-slot="{ control }" :label="$t('channels.field.kind')">
          <UiSelect v-bind="control" v-model="kind" :options="kinds" />
        </UiField>
        <UiField v-slot="{ control }" :label="$t('channels.field.name')" :error="errorOf('name')">
          <input
            v-bind="control"
            v-model="typed.name"
            class="input"
            :placeholder="kind"
            :disabled="isSaved"
            :readonly="isBusy"
          />
        </UiField>
      </div>
      <UiField
        v-for="field in fields"
        :key="field"
        v-slot="{ control }"
        :label="$t(`channels.field.${field}`)"
        :hint="hintOf(field)"
        :error="errorOf(field)"
      >
        <input
          v-bind="control"
          v-model="typed[field]"
          class="input"
          :class="{ mono: isTarget(field) }"
          :placeholder="isTarget(field) ? EXAMPLES[kind] : undefined"
          autocomplete="off"
          spellcheck="false"
        />
      </UiField>
      <UiField v-slot="{ control }" :label="$t('channels.field.group')" :error="errorOf('group')">
        <input v-bind="control" v-model="typed.group" class="input" :placeholder="$t('channels.allTasks')" />
      </UiField>
      <label class="row"><input v-model="output" type="checkbox" />{{ $t('channels.field.output') }}</label>
      <UiNote v-if="refusal && !refusal.field" tone="danger" :icon="TriangleAlert" role="alert">
        <p>{{ refusal.text }}</p>
        <p v-if="refusal.isSaved" class="muted">{{ $t('channels.savedAnyway') }}</p>
      </UiNote>
    </form>
    <template #actions>
      <UiButton @click="emit('close')">{{ $t(stored !== channel ? 'ui.close' : 'ui.cancel') }}</UiButton>
      <UiButton variant="primary" type="submit" :form="formId" :aria-disabled="isBusy">
        {{ $t(isBusy ? 'channels.sending' : 'channels.saveAndTest') }}
      </UiButton>
    </template>
  </UiDialog>
</template>

<style scoped>
.form,
.pair {
  gap: var(--space-3);
}
.pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(160px, 1fr));
}
</style>
