import { until, useEventListener } from '@vueuse/core'
import { useI18n } from 'vue-i18n'
import type { MenuAction } from '../../src-main/commands/bridge'
import { call, isDesktop, onEvent } from '../api'
import { useTaskActions } from '../tasks/actions'
import { FIRST_CRON } from '../tasks/editor/plan'
import { useTasks } from '../tasks/store'
import { useDrop } from '../transfer/drop'
import { isMac, isPressed, isTyping } from '../ui/action'
import { useFeedback } from '../ui/feedback'
import { fileNameOf } from '../ui/format'
import { dismissDialogs } from '../ui/unsaved'
import { useCommands } from './commands'
import { useNavigation } from '../navigation/store'

/** What reaches the window as a whole: shortcuts, the desktop's menus and notifications, and dropped files. */
export function useInput(): void {
  const { t } = useI18n()
  const commands = useCommands()
  const navigation = useNavigation()
  const tasks = useTasks()
  const actions = useTaskActions()
  const feedback = useFeedback()
  const drop = useDrop()

  // What is under the pointer may have changed by the second click of a double click: Save has become Run, say.
  useEventListener(
    'click',
    (event) => {
      if (event.detail < 2 || (event.target instanceof Element && event.target.closest('[data-repeats]'))) return
      event.preventDefault()
      event.stopPropagation()
    },
    { capture: true },
  )

  useEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.repeat || document.querySelector('dialog[open], [role=menu]')) return
    const typing = isTyping(event)
    // In a form, it is meant for the last edit there, even with the focus on a button.
    const isEditing = typing || ['edit', 'new'].includes(navigation.view.kind)
    const shortcuts = [
      ...Object.values(commands.app),
      ...commands.forTask,
      ...(isEditing ? [] : [{ keys: 'Mod+Z', run: () => actions.undoLast() }]),
    ]
    const shortcut = shortcuts.find(
      ({ keys }) => keys && isPressed(keys, event) && (!typing || keys.startsWith('Mod+')),
    )
    if (!shortcut) return
    event.preventDefault()
    void shortcut.run()
  })

  async function show(name: string | undefined, run: number | undefined): Promise<void> {
    await until(() => tasks.loaded).toBe(true)
    let id: string | undefined
    if (run !== undefined) id = (await call('runs.show', { id: run })).taskId
    else if (name !== undefined) id = (await call('tasks.show', { name })).id
    if (id !== undefined && (await dismissDialogs())) await navigation.showTask(id, run)
  }

  async function obeyMenu(action: MenuAction): Promise<void> {
    // Both the page and the menu may hear a shortcut, and a dialog that is already open keeps what it holds.
    if (navigation.dialog !== action && (await dismissDialogs())) await commands.app[action].run()
  }

  /** As the keys would, since what they undo depends on where the focus is. */
  function undo(isRedo: boolean): void {
    const keys = { key: 'z', [isMac() ? 'metaKey' : 'ctrlKey']: true, shiftKey: isRedo }
    document.activeElement?.dispatchEvent(new KeyboardEvent('keydown', { ...keys, bubbles: true, cancelable: true }))
  }

  async function takeDrop([script, ...others]: string[]): Promise<void> {
    if (script === undefined || !(await dismissDialogs())) return
    const file = fileNameOf(script)
    if (drop.isFolder()) {
      return void navigation.go({ kind: 'new', fields: { name: file, cwd: script, cron: FIRST_CRON } })
    }
    const dialog = drop.keepFor(file)
    if (dialog) return void (navigation.dialog = dialog)
    const name = file.replace(/(?<=.)\.[^.]*$/, '')
    const { moves } = navigation
    await navigation.go({ kind: 'new', fields: { name, script, cron: FIRST_CRON } })
    // The user may have chosen to stay with unsaved edits.
    if (others.length > 0 && navigation.moves > moves) {
      feedback.tell({ text: t('shell.oneScript', { file }, others.length) })
    }
  }

  onEvent((event) => {
    if (event.type === 'window.menu') void obeyMenu(event.action)
    else if (event.type === 'window.undo') undo(event.isRedo)
    else if (event.type === 'window.show') void feedback.attempt(show(event.task, event.run))
    else if (event.type === 'window.drop' && !drop.isHeard()) void takeDrop(event.paths)
  })

  // A browser would leave the page to show the file, and it never tells a page a file's path.
  if (!isDesktop) {
    useEventListener(['dragenter', 'dragover', 'drop'], (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files') || event.defaultPrevented) return
      event.preventDefault()
      if (event.type === 'drop') feedback.tell({ text: t('shell.noDrop') })
    })
  }
}
