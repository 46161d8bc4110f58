import { join } from 'node:path'
import { app, dialog, Menu, nativeTheme } from 'electron'
import { chooseLocale, type Locale } from '../../src-shared/messages/locale'
import { message, word, type Text } from '../../src-shared/messages/message'
import { hasNewFolder, startHost, type RunningHost } from '../host/host'
import { onEndSignal } from '../host/signals'
import type { Context } from '../commands/command'
import { textOf } from '../../src-shared/errors'
import { findHome, makeOwnFolder } from '../home'
import { localBackend, type Backend } from './backend'
import { APP_ID, HIDDEN_FLAG, readLaunch, type Launch } from './launch'
import { followLoginSetting } from './login/login'
import { menuBar } from './menu-bar'
import { Notifier } from './notifier'
import { RemoteBackend } from './remote-backend'
import { electronProbes } from './probes'
import { onShutdown } from './shutdown'
import { showTray } from './tray'
import { WaitDialog } from './wait-dialog'
import { MainWindow } from './window'

function systemLocale(): Locale {
  return chooseLocale('system', app.getPreferredSystemLanguages())
}

/** The desktop app, from launch to its exit code. */
export async function runApp({ home, hidden }: Launch): Promise<number> {
  try {
    if (!claimInstance(home)) return 0
    const window = new MainWindow()
    const wait = new WaitDialog(home, systemLocale)
    const comeForward = (): void => {
      window.open()
      void wait.show()
    }
    app.on('second-instance', (_event, argv) => readLaunch(argv).hidden || comeForward())
    app.on('activate', comeForward)
    // Without a listener, Electron would quit with the last window.
    app.on('window-all-closed', () => undefined)
    await app.whenReady()

    const start = (): Promise<RunningHost | null> =>
      startHost({
        home,
        kind: 'desktop',
        desktop: window,
        probes: electronProbes(),
        onRun: (run) => wait.waitFor(run),
      }).finally(() => wait.end())
    let host = await start()
    const backend = host ? localBackend(host.context) : await RemoteBackend.connect(home, window)
    const notifier = attachUi(backend, window)
    if (!hidden) window.open()
    if (backend instanceof RemoteBackend) host = await takeOverFromServe(backend, window, start)
    if (!host) return 0
    quitThroughEngine(host.context)
    await host.closed
    if (host.hasMoved) {
      const notice = message('host.movedReopen', { home })
      console.error(word(notice))
      notifier.say('Belfry', notice)
      if (await hasNewFolder(home)) relaunch(window)
    } else {
      window.remember()
    }
    return 0
  } catch (error) {
    await app.whenReady()
    return refuse(message('desktop.cannotStart'), textOf(error))
  }
}

/** Starts the app's own engine if `serve` dies and does not come back. Null once either quits; `serve` outlasts the app. */
async function takeOverFromServe(
  backend: RemoteBackend,
  window: MainWindow,
  start: () => Promise<RunningHost | null>,
): Promise<RunningHost | null> {
  const quit = new Promise<'quit'>((resolve) => {
    app.on('before-quit', (event) => {
      event.preventDefault()
      resolve('quit')
    })
    onEndSignal(() => resolve('quit'))
  })
  const ending = await Promise.race([quit, backend.ended])
  window.remember()
  if (ending === 'quit') return null
  const host = await start()
  if (host) backend.handOver(localBackend(host.context))
  // Another engine got there first.
  else relaunch(window)
  return host
}

function relaunch(window: MainWindow): void {
  const args = process.argv.slice(1).filter((arg) => arg !== HIDDEN_FLAG)
  app.relaunch({ args: window.isShown ? args : [...args, HIDDEN_FLAG] })
}

/** False if another app has this home; that one is then told of this launch. */
function claimInstance(home: string): boolean {
  // So that a task which calls `belfry` reaches this engine.
  if (home !== findHome()) process.env.BELFRY_HOME = home
  // Electron keeps one instance for each `userData`, which makes two homes two instances.
  const userData = join(home, 'app')
  makeOwnFolder(userData)
  app.setPath('userData', userData)
  Menu.setApplicationMenu(null)
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)
  return app.requestSingleInstanceLock()
}

async function refuse(heading: Text, text: Text): Promise<number> {
  const [title, detail] = [word(heading, systemLocale()), word(text, systemLocale())]
  console.error(`${title}\n${detail}`)
  // Release the lock, so that a new launch can start while this dialog is still open.
  app.releaseSingleInstanceLock()
  await dialog.showMessageBox({ type: 'error', title: 'Belfry', message: title, detail })
  return 1
}

/** A first request to quit waits for the runs, and a second stops them. */
function quitThroughEngine({ engine, host }: Context): void {
  const quit = (): void => {
    if (engine.isQuitting) engine.hurry()
    else host.quit()
  }
  app.on('before-quit', (event) => {
    event.preventDefault()
    quit()
  })
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, quit)
  // From now on a new launch waits to take over, where it would have asked this one for a window.
  engine.events.on('status', () => engine.isQuitting && app.releaseSingleInstanceLock())
  // A shutdown allows a few seconds at most, so stop the runs at once.
  onShutdown(() => {
    host.quit()
    engine.hurry()
  })
}

/** Puts the tray, the menus, the notifications and the window around a running engine. */
function attachUi(backend: Backend, window: MainWindow): Notifier {
  const locale = (): Locale => chooseLocale(backend.settings.language, app.getPreferredSystemLanguages())
  const notifier = new Notifier(backend, window, locale)
  const followSettings = (): void => {
    nativeTheme.themeSource = backend.settings.theme
    Menu.setApplicationMenu(menuBar(window, locale()))
  }
  followSettings()
  backend.subscribe(({ type }) => type === 'config.changed' && followSettings())
  showTray(backend, window, notifier, locale)
  followLoginSetting(backend, (error) => notifier.say(message('desktop.loginFailed'), textOf(error)))
  window.serve({
    backend,
    locale,
    onFirstClose: () => notifier.say(message('desktop.stillRunning'), message('desktop.stillRunningDetail')),
  })
  return notifier
}
