import { uniqBy } from 'es-toolkit/array'
import { defineStore } from 'pinia'
import { computed, ref, shallowRef, triggerRef, watch } from 'vue'
import type { RunView, TaskView } from '../../src-main/commands/shapes'
import { nameKey } from '../../src-shared/name-key'
import { call, messageOf, onEvent } from '../api'
import { useSettings } from '../state/settings'
import { useEngine } from '../state/engine'
import { paced } from '../ui/paced'
import { textOf } from './task'

type Progress = RunView['progress']

const collator = new Intl.Collator(undefined, { numeric: true })
const byName = (a: TaskView, b: TaskView): number => collator.compare(a.name, b.name)

/** Every task, kept in step with the engine. A task is replaced, never changed, so none needs to be reactive. */
export const useTasks = defineStore('tasks', () => {
  const engine = useEngine()
  const settings = useSettings()
  const byId = shallowRef(new Map<string, TaskView>())
  /** By name. */
  const all = shallowRef<TaskView[]>([])
  const loaded = ref(false)
  const error = ref<string>()
  const progress = shallowRef(new Map<number, Progress>())
  const stale = new Set<string>()
  let allStale = false

  const groups = computed(() => {
    const spellings = [...new Set(all.value.map(({ group }) => textOf(group)))].filter(Boolean)
    return uniqBy(spellings.sort(collator.compare), nameKey)
  })

  /** Takes in the tasks, and drops those of `asked` that are not among them. */
  function merge(tasks: TaskView[], asked: string[] = []): void {
    const known = byId.value
    const added = tasks.filter(({ id }) => !known.has(id))
    const reorder = tasks.some(({ id, name }) => known.get(id)?.name !== name)
    for (const id of asked) known.delete(id)
    for (const task of tasks) known.set(task.id, task)
    const merged = all.value
      .map(({ id }) => known.get(id))
      .filter((task) => task !== undefined)
      .concat(added)
    all.value = reorder ? merged.sort(byName) : merged
    triggerRef(byId)
  }

  const refresh = paced(async () => {
    const ids = allStale ? undefined : [...stale]
    allStale = false
    stale.clear()
    try {
      const tasks = await call('tasks.list', { ids, stamps: true, locale: settings.locale })
      merge(tasks, ids ?? [...byId.value.keys()])
      loaded.value ||= ids === undefined
      error.value = undefined
    } catch (cause) {
      allStale = true
      error.value = messageOf(cause)
    }
  })

  function reload(): void {
    allStale = true
    refresh()
  }

  function reread(ids: string[]): void {
    for (const id of ids) stale.add(id)
    refresh()
  }

  const paintProgress = paced(async () => triggerRef(progress))

  onEvent((event) => {
    if (event.type === 'tasks.changed') {
      reread([...event.changed, ...event.removed])
    } else if (event.type === 'run.changed') {
      if (event.run.endedAt) progress.value.delete(event.run.id)
      reread([event.run.taskId])
    } else if (event.type === 'run.progress') {
      progress.value.set(event.id, event.progress)
      paintProgress()
    }
  })

  // The zone and a pause change next times, and the language changes readings.
  watch(
    [() => engine.epoch, () => engine.status?.zone, () => engine.status?.paused, () => settings.locale],
    () => engine.epoch > 0 && reload(),
  )

  // What was told before a break in the connection may be out of date.
  watch(
    () => engine.epoch,
    () => (progress.value = new Map()),
  )

  /** Shows what a command has just answered, without waiting for its event. Its words are English, so it is read again. */
  function accept(task: TaskView): void {
    merge([task])
    reread([task.id])
  }

  /** For a menu. The chosen group stays in it when its last task goes, as it is still in force. */
  const groupsWith = (chosen: string): string[] => [...new Set([...groups.value, chosen])].filter(Boolean)

  return {
    all,
    loaded,
    error,
    groups,
    groupsWith,
    reload,
    reread,
    accept,
    forget: (ids: string[]): void => merge([], ids),
    get: (id: string | undefined): TaskView | undefined => (id === undefined ? undefined : byId.value.get(id)),
    progressOf: (run: RunView | null): Progress =>
      run && !run.endedAt ? (progress.value.get(run.id) ?? run.progress) : undefined,
  }
})
