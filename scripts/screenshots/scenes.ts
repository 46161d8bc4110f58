import type { Page } from 'playwright-core'

/** Leads from a freshly loaded page to a screen, in English. */
export type Scene = (page: Page) => Promise<unknown>

const CRONTAB =
  'MAILTO=me@example.com\n30 2 * * * ~/bin/rotate-logs\n@reboot ~/bin/start-tunnel\n61 * * * * ~/bin/typo\n'
const TASK_FILE =
  'tasks:\n  - { name: Sync notes, command: ~/bin/sync-notes, cron: 0 * * * * }\n  - { name: Water plants, command: echo now }\n'

const open = (page: Page, task: string): Promise<void> => page.locator('nav').getByText(task, { exact: true }).click()

async function openTab(page: Page, task: string, tab: number, ready: string): Promise<void> {
  await open(page, task)
  await page.getByRole('tab').nth(tab).click()
  await page.waitForSelector(ready)
}

export async function command(page: Page, name: string, text?: string): Promise<void> {
  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type(name)
  await page.getByRole('option', { name }).first().click()
  await page.waitForSelector('dialog h2')
  if (text === undefined) return
  await page.locator('dialog textarea').fill(text)
  await page.waitForSelector('dialog li')
}

async function edit(page: Page, task: string): Promise<void> {
  await open(page, task)
  await page.keyboard.press('e')
  await page.waitForSelector('form .times')
}

export const EMPTY_SCENES: Record<string, Scene> = {
  welcome: (page) => page.waitForSelector('.welcome'),
}

export const SCENES: Record<string, Scene> = {
  overview: (page) => page.waitForSelector('.lane'),
  window: (page) => openTab(page, 'Back up home folder', 0, '[role=log] >> text=Videos'),
  history: (page) => openTab(page, 'Check the website', 1, '.plot'),
  setup: (page) => openTab(page, 'Back up home folder', 2, '.times'),
  chain: (page) => openTab(page, 'Build sales report', 1, '.plot'),
  waiting: (page) => openTab(page, 'Copy photos to drive', 0, 'main .note'),
  problem: (page) => openTab(page, 'Upload invoices', 0, 'main .note'),
  async why(page) {
    await openTab(page, 'Renew certificates', 0, '[role=log] >> text=error')
    await page.locator('main header [aria-expanded]').first().click()
    await page.waitForSelector('main .note')
  },
  async bulk(page) {
    for (const row of [2, 3, 5]) await page.locator('nav').getByRole('checkbox').nth(row).check()
    await page.locator('nav [aria-haspopup=menu]').click()
    await page.waitForSelector('[role=menu]')
  },
  async editor(page) {
    await page.keyboard.press('n')
    await page.keyboard.type('Weekly report')
    await page.locator('form textarea').fill('python3 ~/reports/weekly.py --send')
    await page.locator('.schedule input.mono').fill('30 8 * * MON,THU')
    await page.waitForSelector('.reading:has-text("30")')
  },
  async folds(page) {
    await edit(page, 'Back up home folder')
    for (const fold of await page.locator('form h2 button').all()) await fold.click()
    await page.locator('form [type=password]').scrollIntoViewIfNeeded()
  },
  async test(page) {
    await edit(page, 'Fetch repositories')
    await page.keyboard.press('ControlOrMeta+Enter')
    await page.waitForSelector('[role=log] >> text=done')
    await page.locator('.schedule input.mono').fill('10 25 * * *')
    await page.waitForSelector('[aria-invalid=true]')
  },
  import: (page) => command(page, 'Import', CRONTAB),
  apply: (page) => command(page, 'Apply', TASK_FILE),
  async export(page) {
    await command(page, 'Export…')
    await page.waitForSelector('dialog .primary:enabled')
  },
  snooze: (page) => open(page, 'Sync notes').then(() => command(page, 'Snooze')),
  runWith: (page) => open(page, 'Sync notes').then(() => command(page, 'Run with')),
  async search(page) {
    await page.keyboard.press('f')
    await page.keyboard.type('server')
    await page.waitForSelector('dialog li')
  },
  async alerts(page) {
    await page.keyboard.press('ControlOrMeta+k')
    await page.getByRole('option', { name: 'Alerts' }).first().click()
  },
  changes: (page) => openTab(page, 'Back up home folder', 3, '[role=tabpanel] time'),
  variables: (page) => command(page, 'Shared variables'),
  removed: (page) => command(page, 'Removed tasks'),
  backup: (page) => command(page, 'Make a backup'),
  palette: (page) => open(page, 'Sync notes').then(() => page.keyboard.press('ControlOrMeta+k')),
  shortcuts: (page) => command(page, 'Keyboard'),
  settings: (page) => command(page, 'Settings'),
}

/** Loads the page afresh, discarding any unsaved edits, and goes to the scene. */
export async function show(page: Page, scene: Scene): Promise<void> {
  if (await page.locator('form header .tag').isVisible()) {
    await open(page, 'Sync notes')
    await page.locator('dialog .danger').click()
  }
  // Pasted text would hold up the reload, even with its dialog closed.
  const pasted = page.locator('dialog textarea:not([readonly])').first()
  if (await pasted.isVisible()) await pasted.clear()
  // A reload would keep the view.
  await page.evaluate(() => history.replaceState(null, ''))
  await page.reload()
  await page.waitForSelector('main > *', { state: 'attached' })
  await scene(page)
}
