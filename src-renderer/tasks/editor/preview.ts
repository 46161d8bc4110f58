import { refDebounced } from '@vueuse/core'
import { computed, ref, watch, type Ref } from 'vue'
import type { Preview, TaskView } from '../../../src-main/commands/shapes'
import type { TaskFields } from '../../../src-main/engine/model/task'
import { call } from '../../api'
import { useAnswer } from '../../state/answer'
import { useSettings } from '../../state/settings'
import { useFormat } from '../../ui/format'
import { TYPING_MS } from '../../ui/paced'
import { faultOf, type Fault } from './fault'
import { WHEN_KEYS } from './fields'

const NEXT_TIMES = 3

/** What the engine makes of a task's schedule, as it is typed. `stored` is the task that it would be saved as. */
export function useSchedulePreview(
  fields: Ref<TaskFields>,
  stored: Ref<TaskView | undefined>,
): Ref<{ preview?: Preview; fault?: Fault }> {
  const settings = useSettings()
  // As text, so that typing in another field asks nothing.
  const when = refDebounced(
    computed(() => JSON.stringify(Object.fromEntries(WHEN_KEYS.map((key) => [key, fields.value[key]])))),
    TYPING_MS,
  )
  const timesPassed = ref(0)
  const answer = useAnswer(() => {
    void timesPassed.value
    return call('schedule.preview', {
      when: JSON.parse(when.value),
      id: stored.value?.id,
      count: NEXT_TIMES,
      locale: settings.locale,
    })
  })
  const format = useFormat()
  watch(
    () => format.now,
    (now) => Date.parse(answer.value.result?.next[0] ?? '') <= now && timesPassed.value++,
  )
  return computed(() =>
    answer.value.error ? { fault: faultOf(answer.value.error) } : { preview: answer.value.result },
  )
}
