import { dirname, isAbsolute, join } from 'node:path'
import { app, BrowserWindow, dialog, nativeTheme, screen, session, type DownloadItem } from 'electron'
import type { Locale } from '../../src-shared/messages/locale'
import { message, word } from '../../src-shared/messages/message'
import type { WindowEvent } from '../commands/bridge'
import type { Desktop, PickOptions } from '../commands/command'
import type { Backend } from './backend'
import { APP_ICON } from './icons'
import { servePage } from './ipc'
import { editMenu } from './menu-bar'
import { lockDown, pageUrl } from './security'
import { MIN_SIZE, placeOn, readWindowState, writeWindowState } from './window-state'

/** `--surface-sunken` of tokens.css, shown until the page has painted. */
const BACKGROUND = { light: '#f6f6f8', dark: '#0e0f12' }

interface Surroundings {
  backend: Backend
  locale(): Locale
  onFirstClose(): void
}

interface Shown {
  window: BrowserWindow
  tell(event: WindowEvent): void
}

/** The one window. Closing destroys it, which gives its memory back; opening makes it anew. */
export class MainWindow implements Desktop {
  private readonly stateFile = join(app.getPath('userData'), 'window.json')
  private readonly state = readWindowState(this.stateFile)
  private shown?: Shown
  private quitsOnClose = false
  private isAsking = false
  private onKept?: () => void
  /** Since Electron 43, a picker that is given no folder always starts in Downloads. */
  private pickerFolder = app.getPath('home')
  private attach!: (surroundings: Surroundings) => void
  /** A second launch may ask for the window while the engine is still opening. */
  private readonly surroundings = new Promise<Surroundings>((resolve) => (this.attach = resolve))

  get isShown(): boolean {
    return this.shown !== undefined
  }

  serve(surroundings: Surroundings): void {
    this.attach(surroundings)
    session.defaultSession.on('will-download', (_event, item) => this.followSaving(item, surroundings.locale()))
  }

  open(target: { task?: string; run?: number } = {}): void {
    if (target.task === undefined && target.run === undefined) void this.show()
    else this.tell({ type: 'window.show', ...target })
  }

  /** Shows the window, and tells its page. */
  tell(event: WindowEvent): void {
    void this.show().then(({ tell }) => tell(event))
  }

  /** Quits by way of closing the window, which asks about unsaved edits. `onKept` is called if the user goes on editing. */
  quit(onKept?: () => void): void {
    this.quitsOnClose = this.shown !== undefined
    this.onKept = onKept ?? this.onKept
    if (this.shown) this.shown.window.close()
    else app.quit()
  }

  async pick({ kind, title, defaultPath }: PickOptions): Promise<string | null> {
    const { canceled, filePaths } = await dialog.showOpenDialog((await this.show()).window, {
      ...(title && { title }),
      defaultPath: defaultPath && isAbsolute(defaultPath) ? defaultPath : this.pickerFolder,
      properties: kind === 'file' ? ['openFile'] : ['openDirectory', 'createDirectory'],
    })
    const [path] = filePaths
    if (canceled || !path) return null
    this.pickerFolder = dirname(path)
    return path
  }

  async pickSavePath(defaultName: string): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog((await this.show()).window, {
      defaultPath: join(app.getPath('downloads'), defaultName),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    })
    return canceled || !filePath ? null : filePath
  }

  private async show(): Promise<Shown> {
    const surroundings = await this.surroundings
    this.shown ??= this.create(surroundings)
    const { window } = this.shown
    if (window.isMinimized()) window.restore()
    window.show()
    return this.shown
  }

  private create({ backend, locale, onFirstClose }: Surroundings): Shown {
    this.quitsOnClose = false
    const { bounds, maximized } = this.state
    const display = bounds ? screen.getDisplayMatching(bounds) : screen.getPrimaryDisplay()
    const window = new BrowserWindow({
      ...placeOn(display.workArea, bounds),
      minWidth: MIN_SIZE.width,
      minHeight: MIN_SIZE.height,
      title: 'Belfry',
      icon: APP_ICON,
      backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
      autoHideMenuBar: true,
      webPreferences: {
        preload: join(__dirname, '../preload/index.js'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    })
    if (maximized) window.maximize()
    const contents = window.webContents
    lockDown(contents)
    const tell = servePage(contents, backend)

    contents.on('context-menu', (_event, target) => editMenu(target, locale())?.popup({ window }))
    // The page cancels `beforeunload` while it has unsaved edits.
    contents.on('will-prevent-unload', () => void this.askToDiscard(window, locale()))
    // A crashed renderer leaves a blank window. Destroy it, so that the next opening creates a working one.
    contents.on('render-process-gone', (_event, { reason }) => {
      backend.reportFault(new Error(`The window's process ended: ${reason}`))
      setImmediate(() => window.destroy())
    })
    window.on('close', () => this.remember())
    window.on('closed', () => {
      this.shown = undefined
      if (this.quitsOnClose) return app.quit()
      // Quitting closes the window too, and must not bring the notice that Belfry is still running.
      if (this.state.closedBefore || backend.isQuitting) return
      this.state.closedBefore = true
      this.remember()
      onFirstClose()
    })
    // Loading also fails when the window is closed meanwhile, which is no fault.
    window.loadURL(pageUrl()).catch((error: unknown) => window.isDestroyed() || backend.reportFault(error))
    return { window, tell }
  }

  /** Saves the window's place. For a quit that closes no window, as by a signal. */
  remember(): void {
    if (this.shown) {
      this.state.bounds = this.shown.window.getNormalBounds()
      this.state.maximized = this.shown.window.isMaximized()
    }
    writeWindowState(this.stateFile, this.state)
  }

  /** A page is not told how its saving of a file ends. */
  private followSaving(item: DownloadItem, locale: Locale): void {
    item.setSaveDialogOptions({ title: 'Belfry', defaultPath: join(app.getPath('downloads'), item.getFilename()) })
    item.once('done', (_event, state) => {
      if (state !== 'interrupted') return
      const text = word(message('desktop.notSaved', { path: item.getSavePath() }), locale)
      void dialog.showMessageBox({ type: 'error', title: 'Belfry', message: text })
    })
  }

  private async askToDiscard(window: BrowserWindow, locale: Locale): Promise<void> {
    this.open()
    if (this.isAsking) return
    this.isAsking = true
    // Never the blocking kind of dialog, which would hold up the scheduler.
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      title: 'Belfry',
      message: word(message('desktop.unsaved'), locale),
      buttons: [word(message('desktop.keepEditing'), locale), word(message('desktop.discard'), locale)],
      cancelId: 0,
    })
    this.isAsking = false
    if (response === 1) return window.destroy()
    this.quitsOnClose = false
    this.onKept?.()
    this.onKept = undefined
  }
}
