import { refDebounced } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, onScopeDispose, reactive, ref, shallowRef, watch, type ComputedRef } from 'vue'
import type { Input, Output } from '../../src-main/commands/table'
import type { RunView } from '../../src-main/commands/shapes'
import { DAY } from '../../src-shared/duration'
import { call, onEvent } from '../api'
import { useAnswer } from '../state/answer'
import { useEventCount } from '../state/event-count'
import { useSettings } from '../state/settings'
import { isLive } from '../ui/status'

const PAGE = 50
/** A search may read gigabytes, so it waits for a pause in the typing. */
const TYPING_PAUSE = 300

export const OUTCOMES = {
  all: undefined,
  failed: ['failed', 'timed-out', 'interrupted'],
  succeeded: ['succeeded'],
  unrun: ['skipped', 'missed'],
} satisfies Record<string, Input<'runs.list'>['statuses']>
export const PERIODS = { any: undefined, day: DAY, week: 7 * DAY, month: 30 * DAY }

export type FoundRun = Output<'runs.list'>[number]

export interface RunFilter {
  text: string
  outcome: keyof typeof OUTCOMES
  period: keyof typeof PERIODS
}

export interface FoundRuns {
  /** Whether anything is filtered by. Until then nothing is asked. */
  readonly isOn: boolean
  readonly isAsking: boolean
  readonly runs: FoundRun[] | undefined
  readonly hasMore: boolean
  readonly error: unknown
  /** A run has ended or printed since they were searched for, so others may pass by now. */
  readonly isOld: boolean
  searchAgain(): void
  showMore(): void
}

export const noFilter = (): RunFilter => ({ text: '', outcome: 'all', period: 'any' })

/** What outlasts the search dialog: its filter, and the run that was opened for its text, which the log then finds. */
export const useRunSearch = defineStore('run-search', () => ({
  filter: ref(noFilter()),
  opened: shallowRef<{ runId: number; text: string }>(),
}))

/** Those of `runs` that had not ended when they were found, as they are now. */
function useFollowed(runs: () => RunView[] | undefined): ComputedRef<Map<number, RunView>> {
  const settings = useSettings()
  const ids = computed(() => runs()?.flatMap(({ id, status }) => (isLive(status) ? id : [])) ?? [])
  const changes = useEventCount((event) => event.type === 'run.changed' && ids.value.includes(event.run.id))
  const answer = useAnswer(() => {
    void changes.value
    return Promise.all(ids.value.map((id) => call('runs.show', { id, locale: settings.locale })))
  })
  return computed(() => new Map(answer.value.result?.map((run) => [run.id, run])))
}

/** The runs that pass a filter, of one task or of all. `version` changes when they may have. */
export function useFoundRuns(
  filter: () => RunFilter,
  task?: () => { id: string; name: string },
  version?: () => unknown,
): FoundRuns {
  const settings = useSettings()
  const text = refDebounced(
    computed(() => filter().text),
    TYPING_PAUSE,
  )
  const name = computed(() => task?.().name)
  const limit = ref(PAGE)
  const isAsking = ref(false)
  const isOn = computed(() => text.value !== '' || filter().outcome !== 'all' || filter().period !== 'any')
  const searches = ref(0)
  const isOld = ref(false)
  const followsRuns = computed(() => version !== undefined && text.value === '')
  const stopListening = onEvent((event) => {
    const taskId = event.type === 'run.changed' ? event.run.taskId : event.type === 'run.output' && event.taskId
    if (taskId && taskId === (task?.().id ?? taskId) && !followsRuns.value) isOld.value = true
  })
  onScopeDispose(stopListening)
  const question = computed(() => JSON.stringify([text.value, filter().outcome, filter().period]))
  const answer = useAnswer(() => {
    if (!isOn.value) return undefined
    void searches.value
    isOld.value = false
    // Logs are not read again for each new run.
    if (followsRuns.value) version?.()
    const span = PERIODS[filter().period]
    const asked = question.value
    return call('runs.list', {
      task: name.value,
      grep: text.value || undefined,
      statuses: OUTCOMES[filter().outcome],
      since: span === undefined ? undefined : new Date(Date.now() - span).toISOString(),
      limit: limit.value + 1,
      locale: settings.locale,
    }).then((runs) => ({ runs, asked }))
  }, isAsking)
  /** What another filter found does not stand under this one while the engine is asked. */
  const found = computed(() => (answer.value.result?.asked === question.value ? answer.value.result.runs : undefined))
  watch(question, () => (limit.value = PAGE))
  const followed = useFollowed(() => found.value)
  const asItIsNow = (run: FoundRun): FoundRun => (isLive(run.status) ? { ...run, ...followed.value.get(run.id) } : run)
  return reactive({
    isOn,
    isAsking,
    isOld,
    searchAgain: (): void => void searches.value++,
    runs: computed(() => found.value?.slice(0, limit.value).map(asItIsNow)),
    hasMore: computed(() => (found.value?.length ?? 0) > limit.value),
    error: computed(() => answer.value.error),
    showMore: (): void => void (limit.value += PAGE),
  })
}
