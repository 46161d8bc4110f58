import { ArrowDownUp, Folder, ListChecks, ListFilter, ToggleLeft, ToggleRight, Trash, X } from '@lucide/vue'
import { compact } from 'es-toolkit/array'
import { computed, type ComputedRef } from 'vue'
import { useI18n } from 'vue-i18n'
import { useNavigation } from '../../navigation/store'
import type { Action } from '../../ui/action'
import { useTaskActions } from '../actions'
import { useTasks } from '../store'
import { FILTERS, SORTS, type Filter, type Sort } from './query'
import { useTaskList } from './store'

/** For the palette: what can be done to the ticked tasks, and to the list itself. */
export function useListCommands(): Record<'forTicked' | 'forList', ComputedRef<Action[]>> {
  const { t } = useI18n()
  const tasks = useTasks()
  const list = useTaskList()
  const actions = useTaskActions()
  const navigation = useNavigation()

  const forTicked = computed((): Action[] => {
    const { ticked } = list
    if (ticked.length === 0) return []
    return [
      { label: t('tasks.enable'), icon: ToggleRight, run: () => actions.enableAll(ticked) },
      { label: t('tasks.disable'), icon: ToggleLeft, run: () => actions.setEnabled(ticked, false) },
      ...compact([actions.snoozeFor(ticked)]),
      { label: t('list.untick'), icon: X, run: () => list.tickAll(false) },
      {
        label: t('list.removeAll', ticked.length),
        icon: Trash,
        isDestructive: true,
        run: () => actions.remove(ticked),
      },
    ]
  })

  const changing = (label: string, icon: Action['icon'], change: () => unknown): Action => ({
    label,
    icon,
    run: () => navigation.revealList().then(change),
  })

  const forList = computed((): Action[] => {
    if (tasks.all.length === 0) return []
    return [
      changing(t('list.tickAll'), ListChecks, () => list.tickAll(true)),
      ...(Object.keys(FILTERS) as Filter[]).map((filter) =>
        changing(t('list.showOnly', { filter: t(`list.filters.${filter}`) }), ListFilter, () => list.showOnly(filter)),
      ),
      ...(Object.keys(SORTS) as Sort[]).map((sort) =>
        changing(t('list.sortBy', { sort: t(`list.sorts.${sort}`) }), ArrowDownUp, () => (list.sort = sort)),
      ),
      ...tasks.groups.map((group) => changing(t('list.showGroup', { group }), Folder, () => (list.group = group))),
    ]
  })

  return { forTicked, forList }
}
