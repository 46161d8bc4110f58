<script setup lang="ts">
import { computed, reactive, shallowRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import UiField from '../../ui/UiField.vue'
import UiSelect from '../../ui/UiSelect.vue'
import {
  cronOf,
  DAY_STEPS,
  defaultPlan,
  HOUR_STEPS,
  MENU,
  MINUTE_STEPS,
  planOf,
  planOfRate,
  rateOf,
  WEEK_STEPS,
  WEEKDAYS,
  type Plan,
  type Rate,
} from './plan'

const DAYS_OF_MONTH = Array.from({ length: 31 }, (_, index) => index + 1)
const AMOUNTS = { minutes: MINUTE_STEPS, hours: HOUR_STEPS, days: DAY_STEPS, weeks: WEEK_STEPS, day: DAYS_OF_MONTH }
const isAmount = (part: string): part is keyof typeof AMOUNTS => part in AMOUNTS

/** `isTimed` is whether any key makes the task run by the clock, such as a rate that the builder cannot show. */
const { cron, every, from, isTimed } = defineProps<{ cron: string; every: string; from: string; isTimed: boolean }>()
const emit = defineEmits<{
  build: [cron: string]
  rate: [rate: Rate]
  clear: []
  unfinished: [is: boolean]
  choose: [mode: Plan['mode']]
}>()
const { t } = useI18n()

const plan = shallowRef(defaultPlan(new Date()))
const written = computed((): Partial<Plan> => {
  const read = { ...planOf(cron), ...(cron.trim() === '' && planOfRate({ every, from })) }
  return read.mode === 'manual' && isTimed ? { ...read, mode: 'custom' } : read
})
// A plan that is unfinished is in no key yet, so a change to a key that it does not stand for must leave it alone.
watch(
  () => JSON.stringify([cron, written.value]),
  () => (plan.value = { ...plan.value, ...written.value }),
  { immediate: true },
)

const hasTime = computed(() => !['manual', 'minutes', 'hours', 'custom'].includes(plan.value.mode))
const hasDate = computed(() => plan.value.mode === 'once' || ['days', 'weeks'].includes(plan.value.mode))
const lacks = computed(() => ({
  time: hasTime.value && !plan.value.time,
  date: hasDate.value && !plan.value.date,
  weekday: plan.value.mode === 'weekly' && plan.value.weekdays.length === 0,
}))
const isUnfinished = computed(() => Object.values(lacks.value).includes(true))
watch(isUnfinished, (value) => emit('unfinished', value))

const showsRate = (): boolean => cron.trim() === '' && planOfRate({ every, from }) !== undefined
/** What those keys held before the builder's rate took them over. */
let earlier: Rate = { every: '', from: '' }
/** The rate is what the builder opened on or made, and not one that stands beside an expression. */
let ownsRate = showsRate()

function dropRate(): void {
  if (ownsRate && planOfRate({ every, from })) emit('rate', earlier)
  ownsRate = false
}

let typedOver: { rate: Rate; rest: string } | undefined
/**
 * An expression that is typed takes the place of the builder's own rate. That comes back if the expression is erased
 * while the `rest` of the schedule is as it was.
 */
function followTyping(typed: string, rest: string): void {
  if (typed.trim()) {
    if (ownsRate) typedOver = { rate: { every, from }, rest }
    return dropRate()
  }
  if (typedOver?.rest === rest && every === earlier.every && from === earlier.from) {
    emit('rate', typedOver.rate)
    ownsRate = true
  }
  typedOver = undefined
}

/** As if it had opened on the keys as they now are. */
function startOver(): void {
  earlier = { every: '', from: '' }
  ownsRate = showsRate()
  typedOver = undefined
  plan.value = { ...defaultPlan(new Date()), ...written.value }
}
defineExpose({ followTyping, change, startOver })

/** What an input holds while that is not valid, such as the year 0020 on the way to 2028. */
const halfTyped = reactive({ time: '', date: '' })

function change(parts: Partial<Plan>): void {
  const hadRate = showsRate()
  typedOver = undefined
  plan.value = { ...plan.value, ...parts }
  // A rate takes over `from`, so it starts no earlier than that said.
  const notBefore = /^\d{4}-\d\d-\d\d/.exec(from.trim())?.[0] ?? ''
  if (parts.mode && !hadRate && notBefore > plan.value.date) plan.value = { ...plan.value, date: notBefore }
  if (isUnfinished.value) return
  if (parts.mode === 'manual') emit('clear')
  const rate = rateOf(plan.value)
  if (rate && !hadRate) earlier = { every, from }
  const built = cronOf(plan.value)
  if (built !== undefined) emit('build', built)
  // A rate that the builder does not show was typed, and stays. Under Custom, so does one until an expression is typed.
  ownsRate = hadRate || rate !== undefined
  if (rate) emit('rate', rate)
  else if (plan.value.mode !== 'custom') dropRate()
}

/** A date or a time that is half typed has no value yet. */
function changeTyped(part: 'time' | 'date', { target }: Event): void {
  const { value, validity } = target as HTMLInputElement
  halfTyped[part] = value
  change({ [part]: validity.valid ? value : '' })
}

function toggle(day: string): void {
  change({ weekdays: WEEKDAYS.filter((each) => plan.value.weekdays.includes(each) !== (each === day)) })
}

const modes = computed(() => MENU.map((value) => ({ value, label: t(`plan.modes.${value}`) })))
/** The one number that a mode asks for. */
const amount = computed(() => {
  const { mode } = plan.value
  const part = mode === 'monthly' ? 'day' : mode
  if (!isAmount(part)) return undefined
  return { part, options: AMOUNTS[part].map((value) => ({ value, label: t(`plan.${part}`, value) })) } as const
})
</script>

<template>
  <div class="builder">
    <UiField v-slot="{ control }" :label="$t('plan.repeat')" class="mode">
      <UiSelect
        v-bind="control"
        :model-value="plan.mode"
        :options="modes"
        @update:model-value="emit('choose', $event)"
      />
    </UiField>
    <UiField v-if="amount" v-slot="{ control }" :label="$t(amount.part === 'day' ? 'plan.on' : 'plan.every')">
      <UiSelect
        v-bind="control"
        :model-value="plan[amount.part]"
        :options="amount.options"
        @update:model-value="change({ [amount.part]: $event })"
      />
    </UiField>
    <UiField
      v-if="plan.mode === 'weekly'"
      :label="$t('plan.on')"
      :error="lacks.weekday ? $t('editor.required') : undefined"
    >
      <div class="days" role="group" :aria-label="$t('plan.on')">
        <button
          v-for="day in WEEKDAYS"
          :key="day"
          type="button"
          class="caption"
          :aria-pressed="plan.weekdays.includes(day)"
          @click="toggle(day)"
        >
          {{ $t(`plan.weekdays.${day}`) }}
        </button>
      </div>
    </UiField>
    <UiField
      v-if="hasDate"
      v-slot="{ control }"
      :error="lacks.date ? $t('editor.required') : undefined"
      :label="$t(plan.mode === 'once' ? 'plan.on' : 'plan.starting')"
    >
      <input
        v-bind="control"
        type="date"
        class="input"
        min="1970-01-01"
        max="9999-12-31"
        :value="plan.date || halfTyped.date"
        @input="changeTyped('date', $event)"
      />
    </UiField>
    <UiField
      v-if="hasTime"
      v-slot="{ control }"
      :error="lacks.time ? $t('editor.required') : undefined"
      :label="$t('plan.at')"
    >
      <input
        v-bind="control"
        type="time"
        class="input"
        :value="plan.time || halfTyped.time"
        @input="changeTyped('time', $event)"
      />
    </UiField>
  </div>
</template>

<style scoped>
.builder {
  display: flex;
  flex-wrap: wrap;
  gap: var(--space-3);
}
.mode {
  width: 210px;
}
.days {
  display: flex;
  gap: 3px;
}
.days button {
  width: 40px;
  height: var(--control-lg);
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  color: var(--text-muted);
  text-align: center;
}
.days button:focus-visible {
  outline-offset: 1px;
}
.days [aria-pressed='true'] {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}
</style>
