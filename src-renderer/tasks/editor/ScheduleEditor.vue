<script setup lang="ts">
import { Plus, X } from '@lucide/vue'
import { cloneDeep, pick } from 'es-toolkit/object'
import { computed, nextTick, useTemplateRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import type { Task } from '../../../src-main/engine/model/task'
import { call } from '../../api'
import { useAnswer } from '../../state/answer'
import UiButton from '../../ui/UiButton.vue'
import UiField from '../../ui/UiField.vue'
import NextTimes from '../NextTimes.vue'
import { isSame, show } from './draft'
import { useEditor } from './editor'
import { CLOCK_KEYS, TIME_KEYS, TIMED_KEYS } from './fields'
import { FIRST_CRON, partsOfMoment, planOf, planOfRate, type Plan, type Rate } from './plan'
import ScheduleBuilder from './ScheduleBuilder.vue'

const OTHER_TRIGGERS = [...TIMED_KEYS, 'on', 'watch', 'after', 'keepAlive']

const { t } = useI18n()
const editor = useEditor()
const builder = useTemplateRef('builder')
const answer = computed(() => editor.schedule)

const expressions = computed({
  get: () => ((editor.draft.values.cron as string[]).length > 0 ? (editor.draft.values.cron as string[]) : ['']),
  set(all) {
    isSuggested = false
    editor.draft.values.cron = all
  },
})

// A new task's first expression is only a suggestion, so it gives way to a trigger that the user chooses.
let isSuggested = !editor.stored && editor.fields.cron === FIRST_CRON
watch(
  () => OTHER_TRIGGERS.some((key) => editor.fields[key] !== undefined),
  (hasOther) => {
    if (isSuggested && !editor.stored) editor.draft.values.cron = hasOther ? [] : [FIRST_CRON]
  },
)

const isTimed = computed(() => TIMED_KEYS.some((key) => editor.fields[key] !== undefined))
const rate = computed(() => ({ every: editor.draft.values.every, from: editor.draft.values.from }) as Rate)

/** The builder shows the first expression that is in force, or the rate that has taken the first one's place. */
const built = computed(() => {
  const first = expressions.value.findIndex((cron) => cron.trim())
  return first < 0 || planOfRate(rate.value) ? 0 : first
})

/** A refusal does not say which of several expressions it is about, so each is then tried alone. */
const faulty = useAnswer(async () => {
  if (expressions.value.length < 2 || editor.errorOf('cron') === undefined) return 0
  const dialect = editor.fields.dialect as Task['dialect']
  const tries = await Promise.allSettled(
    expressions.value.map(
      async (cron) => cron.trim() && call('schedule.preview', { when: { cron, dialect }, count: 1 }),
    ),
  )
  return Math.max(
    0,
    tries.findIndex(({ status }) => status === 'rejected'),
  )
})

function attributesOf(index: number, { id, ...fault }: Record<string, unknown>): object {
  const name = index === 0 ? { id } : { 'aria-label': `${t('field.cron.label')} ${index + 1}` }
  return index === (faulty.value.result ?? 0) ? { ...name, ...fault } : name
}

function put(index: number, cron: string): void {
  expressions.value = expressions.value.with(index, cron)
}

function type(index: number, cron: string): void {
  const others = expressions.value.filter((other, at) => at !== index && other.trim())
  if (index === built.value) builder.value?.followTyping(cron, JSON.stringify([editor.stored?.revision, others]))
  put(index, cron)
}

function clearTimes(): void {
  expressions.value = []
  for (const key of CLOCK_KEYS) editor.draft.values[key] = ''
}

// Only a merge replaces the draft. What the builder remembers is then about times that are gone.
watch(
  () => editor.draft,
  (merged, before) =>
    TIME_KEYS.every((key) => isSame(merged.values[key], before.values[key])) || builder.value?.startOver(),
  { flush: 'post' },
)

const times = (): object => cloneDeep(pick(editor.draft.values, [...TIME_KEYS, 'from']))
/** The times that Custom stood for, and those that a choice in Repeat put in their place. */
let replaced: { before: object; after: object } | undefined
watch(
  () => editor.stored?.revision,
  () => (replaced = undefined),
)

/** Custom stands for an expression, or else the stored rate, delay or moment. Another choice replaces that, until Custom again. */
async function choose(mode: Plan['mode']): Promise<void> {
  const { draft, stored } = editor
  const moment = mode === 'once' && partsOfMoment(draft.values.at as string)
  let before = replaced && isSame(replaced.after, times()) ? replaced.before : undefined
  replaced = undefined
  if (before && mode === 'custom') return void Object.assign(draft.values, before)
  if (!before && stored && isTimed.value && !editor.fields.cron && !planOfRate(rate.value)) {
    before = times()
    for (const key of CLOCK_KEYS) if (draft.values[key] === show(stored, key)) draft.values[key] = ''
    await nextTick()
  } else if (mode === 'manual' || planOf(expressions.value[built.value] ?? '').mode === 'custom') {
    before ??= times()
  }
  builder.value?.change({ mode, ...moment })
  replaced = before && { before, after: times() }
}

function build(cron: string): void {
  put(built.value, cron)
  // What the builder writes reads rightly with no dialect, and may not under the one that was given.
  if (expressions.value.length === 1) editor.draft.values.dialect = ''
}
</script>

<template>
  <div class="schedule stack">
    <ScheduleBuilder
      ref="builder"
      :cron="expressions[built] ?? ''"
      v-bind="rate"
      :is-timed="isTimed"
      @build="build"
      @clear="clearTimes"
      @choose="choose"
      @unfinished="editor.isPlanUnfinished = $event"
      @rate="Object.assign(editor.draft.values, $event)"
    />
    <UiField v-slot="{ control }" :label="$t('field.cron.label')" :error="editor.errorOf('cron')">
      <div v-for="(cron, index) in expressions" :key="index" class="row">
        <input
          v-bind="attributesOf(index, control)"
          class="input mono"
          :value="cron"
          :placeholder="$t('field.cron.empty')"
          autocomplete="off"
          spellcheck="false"
          @input="type(index, ($event.target as HTMLInputElement).value)"
        />
        <UiButton
          v-if="index === 0"
          variant="ghost"
          :icon="Plus"
          :label="$t('editor.anotherCron')"
          @click="expressions = [...expressions, '']"
        />
        <UiButton
          v-else
          variant="ghost"
          :icon="X"
          :label="$t('ui.removeItem', { name: cron })"
          @click="expressions = expressions.toSpliced(index, 1)"
        />
      </div>
    </UiField>
    <NextTimes
      v-if="answer.preview && !editor.isPlanUnfinished"
      :reading="answer.preview.description"
      :times="answer.preview.next"
      :warnings="[...answer.preview.warnings, ...(editor.fields.enabled === false ? [$t('editor.isOff')] : [])]"
      :zone="editor.fields.zone ? answer.preview.zone : undefined"
    />
    <p
      v-else-if="answer.fault && answer.fault.key !== 'cron'"
      class="small toned prose"
      data-tone="danger"
      role="status"
    >
      {{
        answer.fault.key
          ? $t('editor.summary', { label: $t(`field.${answer.fault.key}.label`), value: answer.fault.message })
          : answer.fault.message
      }}
    </p>
  </div>
</template>

<style scoped>
.schedule {
  gap: var(--space-3);
}
</style>
