import { defineStore } from 'pinia'
import { computed, ref, shallowRef, watch } from 'vue'
import type { RunView } from '../../../src-main/commands/shapes'
import { lastToStart } from '../../../src-shared/last-to-start'
import { call, onEvent } from '../../api'
import { useSettings } from '../../state/settings'
import { useEngine } from '../../state/engine'
import { useNavigation } from '../../navigation/store'
import { useTasks } from '../store'
import { paced } from '../../ui/paced'
import { wasTried } from '../../runs/run'

const PAGE = 50

const latestOf = (runs: RunView[]): RunView | undefined => lastToStart(runs.filter(wasTried))

interface Reading {
  taskId: string
  picked: number | undefined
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
  const picked = computed(() => (navigation.view.kind === 'task' ? navigation.view.run : undefined))
  /** The run whose log is being searched or read back. No newer run takes its place. */
  const held = ref<number>()
  watch(
    () => navigation.moves,
    () => (held.value = undefined),
    { flush: 'sync' },
  )
  const pinned = computed(() => picked.value ?? held.value)
  const limit = ref(PAGE)
  const read = shallowRef<Reading>()
  const ofTask = computed(() => (read.value?.taskId === task.value?.id ? read.value : undefined))
  const ofRun = computed(() => {
    const { picked: readFor, output } = ofTask.value ?? {}
    return picked.value === readFor || (picked.value && picked.value === output?.run?.id) ? ofTask.value : undefined
  })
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
    const next: Reading = { taskId, picked: picked.value, history: history.value, output: output.value }
    try {
      const runs = await call('runs.list', { task: name, limit: wanted + 1, locale })
      next.history = { runs: runs.slice(0, wanted), hasMore: runs.length > wanted }
      let run = id === undefined ? latestOf(runs) : await call('runs.show', { id, locale })
      run ??= current?.startedAt
        ? current
        : (await call('runs.list', { task: name, limit: 1, started: true, locale }))[0]
      next.output = { run }
    } catch (cause) {
      next.error = cause
    }
    // If a log has come to be held meanwhile, this would replace it. Another turn follows.
    if (id === pinned.value) read.value = next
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
    if (!task.value) return
    // What a queued run waits for, such as a lock's holder, changes with other tasks, and it gets no event of its own.
    const isQueued = history.value?.runs.some(({ status }) => status === 'queued')
    const mayWaitForOther = isQueued && ['run.changed', 'tasks.changed', 'config.changed'].includes(event.type)
    if (mayWaitForOther) tasks.reread([task.value.id])
    const isOwn = event.type === 'run.changed' && event.run.taskId === task.value.id
    // A lower limit prunes the history.
    if (mayWaitForOther || isOwn || event.type === 'config.changed') refresh()
  })

  /** Whether the run on show was picked, or is held while there is a newer one. */
  const isBehind = computed(
    () =>
      picked.value !== undefined ||
      (held.value !== undefined && held.value !== latestOf(history.value?.runs ?? [])?.id),
  )

  return { history, output, error, picked, held, isBehind, showMore: (): number => (limit.value += PAGE) }
})
