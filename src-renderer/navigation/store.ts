import { useEventListener, useMediaQuery } from '@vueuse/core'
import { isEqual } from 'es-toolkit/predicate'
import { defineStore } from 'pinia'
import { computed, nextTick, ref, shallowRef } from 'vue'
import type { TaskView } from '../../src-main/commands/shapes'
import type { TaskFields } from '../../src-main/engine/model/task'
import { dismissDialogs } from '../ui/unsaved'

export type View =
  /** The overview; in a narrow window, the list. */
  | { kind: 'home' }
  | { kind: 'overview' }
  | { kind: 'alerts' }
  | { kind: 'task'; id: string; run?: number }
  | { kind: 'edit'; task: TaskView }
  | { kind: 'new'; fields?: TaskFields }

export type Dialog =
  | 'palette'
  | 'search'
  | 'settings'
  | 'shortcuts'
  | 'import'
  | 'apply'
  | 'export'
  | 'removed'
  | 'variables'
  | 'backup'
  | 'restore'

/** What the browser's history keeps of a view. It is written to disk, so it holds nothing that was typed. */
function entryOf(view: View): View {
  if (view.kind === 'edit') return { kind: 'task', id: view.task.id }
  return view.kind === 'new' ? { kind: 'new' } : view
}

/** Which view and dialog are open. Each view is an entry of the browser's history, so Back and a reload work. */
export const useNavigation = defineStore('navigation', () => {
  const view = shallowRef<View>((history.state as View | null) ?? { kind: 'home' })
  /** There is room for the list or the pane, not both. */
  const isNarrow = useMediaQuery('(width < 720px)')
  const isListHidden = computed(() => isNarrow.value && view.value.kind !== 'home')
  /** Counts moves, so that going to a view always starts it afresh. */
  const moves = ref(0)
  const dialog = ref<Dialog>()
  /** Set by a view that holds unsaved work. */
  const mayLeave = shallowRef<() => Promise<boolean>>()

  const taskId = computed(() => {
    if (view.value.kind === 'edit') return view.value.task.id
    return view.value.kind === 'task' ? view.value.id : undefined
  })

  async function move(to: View): Promise<boolean> {
    if (mayLeave.value && !(await mayLeave.value())) return false
    view.value = to
    moves.value++
    return true
  }

  async function go(to: View): Promise<void> {
    const leavesEditor = view.value.kind === 'edit' || view.value.kind === 'new'
    const isSame = isEqual(to, view.value)
    if (await move(to)) history[leavesEditor || isSame ? 'replaceState' : 'pushState'](entryOf(to), '')
  }

  history.replaceState(view.value, '')
  useEventListener('popstate', async ({ state }) => {
    // An address with a new token makes an entry that has no view.
    if (state === null) history.replaceState(entryOf(view.value), '')
    else if (!((await dismissDialogs()) && (await move(state as View)))) history.pushState(entryOf(view.value), '')
  })

  async function revealList(): Promise<void> {
    if (isListHidden.value) await go({ kind: 'home' })
    await nextTick()
  }

  const showTask = (id: string, run?: number): Promise<void> => go({ kind: 'task', id, run })

  /** A `showTask` for when a reply has come. It does nothing if the user has gone elsewhere meanwhile. */
  function showTaskLater(): typeof showTask {
    const movesBefore = moves.value
    return async (id, run) => (moves.value === movesBefore ? showTask(id, run) : undefined)
  }

  return { view, isNarrow, isListHidden, revealList, moves, dialog, mayLeave, taskId, go, showTask, showTaskLater }
})
