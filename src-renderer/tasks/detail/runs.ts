import { defineStore } from 'pinia'
import { computed, ref, shallowRef, watch } from 'vue'
import type { RunView } from '../../../src-main/commands/shapes'
import { call, onEvent } from '../../api'
import { useSettings } from '../../state/settings'
import { useEngine } from '../../state/engine'
import { useNavigation } from '../../navigation/store'
import { useTasks } from '../store'
import { paced } from '../../ui/paced'
import { wasTried } from '../../runs/run'

const PAGE = 50

interface Reading {
  taskId: string
  pinned: number | undefined
  history?: { runs: RunView[]; hasMore: boolean }
  /** It has no run if none has ever started. */
  output?: { run?: RunView }
  error?: unknown
}

/** The history of the task that is on show, and the run whose output is. */
export const useRuns = defineStore('runs', () => {
  const engine = useEngine()
  const settings = useSettings()
  const navigation = useNavigation()
  const tasks = useTasks()

  const task = computed(() => (navigation.view.kind === 'task' ? tasks.get(navigation.view.id) : undefined))
  const pinned = computed(() => (navigation.view.kind === 'task' ? navigation.view.run : undefined))
  const limit = ref(PAGE)
  const read = shallowRef<Reading>()
  const ofTask = computed(() => (read.value?.taskId === task.value?.id ? read.value : undefined))
  const ofRun = computed(() => (ofTask.value?.pinned === pinned.value ? ofTask.value : undefined))
  /** These are undefined until they have been read for this task, and the last two for the run that was picked. */
  const history = computed(() => ofTask.value?.history)
  const output = computed(() => ofRun.value?.output)
  const error = computed(() => ofRun.value?.error)

  const refresh = paced(async () => {
    if (!task.value) return
    const { id: taskId, name, current } = task.value
    const { locale } = settings
    const [id, wanted] = [pinned.value, limit.value]
    // What cannot be read again stays as it was.
    const next: Reading = { taskId, pinned: id, history: history.value, output: output.value }
    try {
      const runs = await call('runs.list', { task: name, limit: wanted + 1, locale })
      next.history = { runs: runs.slice(0, wanted), hasMore: runs.length > wanted }
      let run = id === undefined ? runs.find(wasTried) : await call('runs.show', { id, locale })
      run ??= current?.startedAt
        ? current
        : (await call('runs.list', { task: name, limit: 1, started: true, locale }))[0]
      next.output = { run }
    } catch (cause) {
      next.error = cause
    }
    read.value = next
  })

  watch(
    () => task.value?.id,
    () => (limit.value = PAGE),
  )
  watch(
    [() => task.value?.id, () => task.value?.name, pinned, limit, () => settings.locale, () => engine.epoch],
    refresh,
    {
      immediate: true,
    },
  )
  watch(() => task.value?.current?.asleepMs, refresh)
  onEvent((event) => {
    if (event.type === 'run.changed' && event.run.taskId === task.value?.id) refresh()
  })

  return { history, output, error, pinned, showMore: (): number => (limit.value += PAGE) }
})
