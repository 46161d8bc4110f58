import { app, Menu, type ContextMenuParams, type MenuItemConstructorOptions as Item } from 'electron'
import type { Locale } from '../../src-shared/messages/locale'
import { message, word, type MessageId, type Text } from '../../src-shared/messages/message'
import type { MenuAction, WindowEvent } from '../commands/bridge'

type Role = { [Id in MessageId]: Id extends `menu.role.${infer Name}` ? Name : never }[MessageId]

const SEPARATOR: Item = { type: 'separator' }

const SHORTCUTS: Record<MenuAction, string | undefined> = {
  'new-task': 'CmdOrCtrl+N',
  import: 'CmdOrCtrl+O',
  export: 'CmdOrCtrl+Shift+E',
  find: 'CmdOrCtrl+F',
  palette: 'CmdOrCtrl+K',
  settings: 'CmdOrCtrl+,',
  overview: 'CmdOrCtrl+1',
}

/** Electron's labels for its roles are in English only. */
function roles(locale: Locale, ...names: Role[]): Item[] {
  return names.map((role) => ({ role, label: word(message(`menu.role.${role}`), locale) }))
}

export function menuBar(window: { tell(event: WindowEvent): void; quit(): void }, locale: Locale): Menu {
  const actions = (...names: MenuAction[]): Item[] =>
    names.map((action) => ({
      id: action,
      label: word(message(`menu.action.${action}`), locale),
      accelerator: SHORTCUTS[action],
      click: () => window.tell({ type: 'window.menu', action }),
    }))
  const menu = (label: Text, ...groups: Item[][]): Item => ({
    label: word(label, locale),
    submenu: groups
      .filter((group) => group.length > 0)
      .flatMap((group, index) => (index ? [SEPARATOR, ...group] : group)),
  })
  const quit: Item = {
    id: 'quit',
    label: word(message('tray.quit'), locale),
    accelerator: 'CmdOrCtrl+Q',
    click: () => window.quit(),
  }
  // The page has its own undo, which Electron's roles would not reach. It hears the keys for itself.
  const undoing = (id: 'undo' | 'redo', accelerator: string): Item => ({
    id,
    label: word(message(`menu.${id}`), locale),
    accelerator,
    click(_item, _window, { triggeredByAccelerator, ctrlKey, metaKey }) {
      // Enter on the item counts as an accelerator too.
      if (!(triggeredByAccelerator && (ctrlKey || metaKey))) window.tell({ type: 'window.undo', isRedo: id === 'redo' })
    },
  })
  const file = [actions('new-task'), actions('import', 'export')]
  const edit = menu(
    message('menu.edit'),
    [undoing('undo', 'CmdOrCtrl+Z'), undoing('redo', 'CmdOrCtrl+Shift+Z')],
    roles(locale, 'cut', 'copy', 'paste', 'selectAll'),
    actions('find'),
  )
  const view = menu(
    message('menu.view'),
    actions('overview', 'palette'),
    roles(locale, 'resetZoom', 'zoomIn', 'zoomOut'),
    roles(locale, 'togglefullscreen'),
    app.isPackaged ? [] : roles(locale, 'toggleDevTools'),
  )
  return Menu.buildFromTemplate(
    process.platform === 'darwin'
      ? [
          menu(app.name, roles(locale, 'about'), actions('settings'), roles(locale, 'hide', 'hideOthers', 'unhide'), [
            quit,
          ]),
          menu(message('menu.file'), ...file, roles(locale, 'close')),
          edit,
          view,
          { ...menu(message('menu.window'), roles(locale, 'minimize', 'zoom')), role: 'window' },
        ]
      : [menu(message('menu.file'), ...file, actions('settings'), [...roles(locale, 'close'), quit]), edit, view],
  )
}

/** For a right click in a field or on selected text; Electron has none of its own. */
export function editMenu({ isEditable, selectionText }: ContextMenuParams, locale: Locale): Menu | undefined {
  if (isEditable) return Menu.buildFromTemplate(roles(locale, 'cut', 'copy', 'paste', 'selectAll'))
  return selectionText ? Menu.buildFromTemplate(roles(locale, 'copy')) : undefined
}
