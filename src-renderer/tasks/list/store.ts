import { useLocalStorage } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, ref, shallowRef, watch } from 'vue'
import { nameKey } from '../../../src-shared/name-key'
import { useNavigation } from '../../navigation/store'
import { useTasks } from '../store'
import { textOf } from '../task'
import { FILTERS, prepareSearch, search, sorted, type Filter, type Sort } from './query'

const AFTER_FIRST_PAINT_MS = 100

/** Which tasks the list shows, in what order, and which of them are ticked. */
export const useTaskList = defineStore('task-list', () => {
  const tasks = useTasks()
  const navigation = useNavigation()
  const text = ref('')
  const filter = ref<Filter>('all')
  const group = ref('')
  const sort = useLocalStorage<Sort>('belfry.sort', 'name')
  const tickedIds = shallowRef(new Set<string>())
  /** Where a range starts: the row that was ticked last or, while none is, the one that was opened. */
  let anchor = navigation.taskId

  const ordered = computed(() => sorted(tasks.all, sort.value))
  const filtered = computed(() => {
    const [passes, wanted] = [FILTERS[filter.value], nameKey(group.value)]
    return ordered.value.filter((task) => passes(task) && (wanted === '' || nameKey(textOf(task.group)) === wanted))
  })
  const shown = computed(() => search(filtered.value, text.value))
  const ticked = computed(() => {
    const ids = tickedIds.value
    return ids.size === 0 ? [] : shown.value.filter(({ id }) => ids.has(id))
  })

  watch(
    () => tasks.loaded,
    () => setTimeout(() => prepareSearch(tasks.all), AFTER_FIRST_PAINT_MS),
  )

  // The group may be gone, or now listed under another spelling.
  watch(
    () => group.value && (tasks.groups.find((each) => nameKey(each) === nameKey(group.value)) ?? ''),
    (listed) => (group.value = listed),
  )

  // A row that leaves the list is unticked. Otherwise it would come back ticked, long after the user had forgotten it.
  watch(ticked, (rows) => {
    if (rows.length < tickedIds.value.size) tickedIds.value = new Set(rows.map(({ id }) => id))
  })

  watch(
    [() => navigation.moves, () => tickedIds.value.size === 0],
    () => tickedIds.value.size === 0 && (anchor = navigation.taskId ?? anchor),
  )

  /** With `range`, also every row back to the anchor. */
  function tick(id: string, range = false): void {
    const ids = shown.value.map((task) => task.id)
    const here = ids.indexOf(id)
    const there = range && anchor && ids.includes(anchor) ? ids.indexOf(anchor) : here
    const next = new Set(tickedIds.value)
    const verb = next.has(id) ? 'delete' : 'add'
    for (const each of ids.slice(Math.min(here, there), Math.max(here, there) + 1)) next[verb](each)
    tickedIds.value = next
    anchor = id
  }

  function tickAll(on: boolean): void {
    tickedIds.value = new Set(on ? shown.value.map(({ id }) => id) : [])
  }

  function showOnly(wanted: Filter): void {
    text.value = group.value = ''
    filter.value = wanted
  }

  return { text, filter, group, sort, shown, tickedIds, ticked, tick, tickAll, showOnly }
})
