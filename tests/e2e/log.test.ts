import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import axe from 'axe-core'
import { chromium, type Page } from 'playwright-core'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createBelfry, PATIENTLY } from '../support/belfry'
import { tempFolder } from '../support/folder'
import { findProgram, needs } from '../support/needs'
import { hasElectron, launchApp, runToEnd, untilExists, type App } from './support/app'

/** The lines that a reader can see. */
const inView = (page: Page) =>
  page.getByRole('log').evaluate((log) => {
    const box = log.getBoundingClientRect()
    const isSeen = (line: Element) =>
      line.getBoundingClientRect().bottom > box.top && line.getBoundingClientRect().top < box.bottom
    return [...log.querySelectorAll('.lines > div, .gap')].filter(isSeen).map((line) => line.textContent!)
  })
const sees = (page: Page) => expect.poll(() => inView(page), PATIENTLY)

async function show(app: App, command: string, { wait = true } = {}) {
  await app.call('tasks.add', { name: 'job', command })
  const run = wait ? await runToEnd(app, 'job') : await app.call('runs.start', { task: 'job' })
  await app.call('app.open', { task: 'job', run: run.id })
  return app.page.getByRole('log')
}

function printing(output: string | Buffer) {
  const file = join(tempFolder(), 'output')
  writeFileSync(file, output)
  return `cat '${file}'`
}

async function search(page: Page, query: string, tally: string) {
  await page.getByRole('log').press('ControlOrMeta+f')
  await page.keyboard.type(query)
  await page.getByText(tally, { exact: true }).waitFor()
}

const MIXED = '\x1b[31mred\x1b[0m plain\n<img src=x onerror=alert(1)> &amp;\n\x1b]0;title\x07\x1b[2J 10%\r100%\n'

describe.runIf(hasElectron)('the log view', () => {
  test('shows colours and progress bars, and HTML and escapes as text; it copies and saves', async () => {
    const app = await launchApp()
    const { page, electron } = app
    const log = await show(app, `${printing(MIXED)}; exit 3`)
    const lines = ['red plain', '<img src=x onerror=alert(1)> &amp;', '100%']
    await sees(page).toEqual(lines)
    expect(await log.getByText('red', { exact: true }).evaluate((span) => getComputedStyle(span).color)).toBe(
      'rgb(194, 42, 50)',
    )
    expect(await page.locator('.log .start').innerText()).toMatch(/cat '.*output'; exit 3\nBy hand/)
    expect(await page.locator('.log .end').innerText()).toMatch(/Failed\n\d.*s\n.*3/)

    await page.getByRole('button', { name: 'Copy the log' }).click()
    await expect
      .poll(() => electron.evaluate(({ clipboard }) => clipboard.readText()), PATIENTLY)
      .toBe(`${lines.join('\n')}\n`)

    const filePath = join(tempFolder(), 'saved.log')
    await electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    }, filePath)
    await page.getByRole('button', { name: 'Save the log' }).click()
    await expect.poll(() => readFileSync(filePath, 'utf8'), PATIENTLY).toBe(MIXED)
  })

  test('has no axe finding in light or dark, whatever the colours', async () => {
    const app = await launchApp()
    const codes = [30, 40, 90, 100].flatMap((base) => [0, 1, 2, 3, 4, 5, 6, 7].map((code) => base + code))
    await show(
      app,
      printing(
        [...codes, 2, 7, '38;5;231', '38;2;0;0;40'].map((code) => `\x1b[${code}mcolour ${code}\x1b[0m `).join(''),
      ),
    )
    await search(app.page, 'colour 3', '1 of 10')
    await app.page.evaluate(axe.source)
    for (const theme of ['light', 'dark']) {
      await app.call('config.set', { key: 'theme', value: theme })
      await app.page.waitForSelector(`[data-theme=${theme}]`)
      const findings = () => app.page.evaluate(async () => (await (window as any).axe.run('.log')).violations)
      await expect.poll(findings, PATIENTLY).toEqual([])
    }
  })

  test('follows the end until the reader scrolls up, and again from the End key', async () => {
    const app = await launchApp()
    const { page } = app
    const [second, third] = [join(tempFolder(), 'go'), join(tempFolder(), 'go')]
    const command = `seq 1 1000; ${untilExists(second)}; seq 1001 9000; ${untilExists(third)}; seq 9001 9100`
    const log = await show(app, command, { wait: false })
    await sees(page).toContain('1000')

    await log.hover()
    await page.mouse.wheel(0, -900)
    await sees(page).not.toContain('960')
    const height = await log.evaluate((log) => log.scrollHeight)
    writeFileSync(second, '')
    await expect.poll(() => log.evaluate((log) => log.scrollHeight), PATIENTLY).toBeGreaterThan(height + 5000)
    expect(await inView(page)).toContain('945')

    await log.press('End')
    await sees(page).toContain('9000')
    writeFileSync(third, '')
    await sees(page).toContain('9100')
  })

  test('scrolls through a long log without losing or repeating a line', async () => {
    const app = await launchApp()
    const log = await show(app, 'seq 1 3000')
    // Until the page knows that the run has ended, a note above the log takes some of its height.
    await app.page.getByRole('button', { name: 'Run again' }).waitFor()
    await sees(app.page).toContain('3000')
    const top = async () => Number((await inView(app.page))[0])
    for (const lines of [...Array(12).fill(-50), ...Array(10).fill(50)]) {
      const before = await top()
      await log.evaluate((log, lines) => log.scrollBy(0, lines * 18), lines)
      await expect.poll(top, PATIENTLY).toBe(before + lines)
    }
  })

  test('shows each match of a search in turn, near or far', async () => {
    const app = await launchApp()
    await show(app, 'seq 1 1000')
    await search(app.page, '50', '1 of 20')
    for (const line of [50, 150, 250, 350, 450, 500]) {
      await expect.poll(() => app.page.locator('div:has(> mark.current)').innerText(), PATIENTLY).toBe(String(line))
      await sees(app.page).toContain(String(line))
      await app.page.keyboard.press('Enter')
    }
  })

  test('reaches any part of 60 MB, by the scroll bar, the keyboard and search, and holds little of it', async () => {
    const app = await launchApp()
    const { page } = app
    const log = await show(app, `seq -f 'line %.0f of a long log, with some more words to fill it' 1 1000000`)
    await sees(page).toContainEqual(expect.stringMatching(/^line 1000000 /))
    await log.evaluate((log) => (log.scrollTop = log.scrollHeight / 2))
    await sees(page).toContainEqual(expect.stringMatching(/^line (49|50)\d{4} /))
    await log.press('Home')
    await sees(page).toContainEqual(expect.stringMatching(/^line 1 /))

    await search(page, '77777 OF', '1 of 10')
    await page.keyboard.press('Shift+Enter')
    await sees(page).toContainEqual(expect.stringMatching(/^line 977777 /))
    expect(await log.locator('mark.current').innerText()).toBe('77777 of')
    expect((await log.textContent())!.length).toBeLessThan(100_000)

    await page.getByRole('button', { name: 'Copy the log' }).click()
    await page.getByRole('alert').getByText('too long to copy').waitFor()
  })

  test('shows and searches one line of 30 MB', async () => {
    const app = await launchApp()
    const half = 'x中'.repeat(3_750_000)
    const log = await show(app, printing(`${half}needle${half}the end`))
    await sees(app.page).toContainEqual(expect.stringMatching(/中the end$/))
    await search(app.page, 'needle', '1 of 1')
    await sees(app.page).toContainEqual(expect.stringContaining('needle'))
    expect(await log.textContent()).toMatch(/^[x中]{1,50000}needle[x中]{1,50000}$/)
  })

  test('shows the last frame of a bar of several lines, live and when opened later', async () => {
    const app = await launchApp()
    const gate = join(tempFolder(), 'gate')
    const frames = (from: number) =>
      printing(Array.from({ length: 5000 }, (_, n) => `\x1b[2A甲 ${from + n}\x1b[K\n乙 ${from + n}\x1b[K\n`).join(''))
    await show(app, `printf 'before\\n\\n\\n'; ${frames(0)}; ${untilExists(gate)}; ${frames(5000)}; echo after`, {
      wait: false,
    })
    await sees(app.page).toEqual(['before', '甲 4999', '乙 4999'])
    writeFileSync(gate, '')
    await sees(app.page).toEqual(['before', '甲 9999', '乙 9999', 'after'])
    await app.page.reload()
    await sees(app.page).toEqual(['before', '甲 9999', '乙 9999', 'after'])
  })

  test('marks the gap that the log limit leaves', async () => {
    const app = await launchApp()
    await app.call('config.set', { key: 'logLimit', value: '1KB' })
    const log = await show(app, `seq -f 'line %.0f of the output, which is over the limit' 1 100000`)
    await expect
      .poll(() => log.innerText(), PATIENTLY)
      .toMatch(/^line 1 of[^]*\n4\.\d MB left out: past the log limit\n[^]*line 100000 of/)
  })
})

test.runIf(needs('chromium'))('the log view copies and saves in a browser', async () => {
  const belfry = createBelfry()
  const { status } = await belfry.serve(['--web'])
  await belfry.api.call('tasks.add', { name: 'job', command: printing(MIXED) })
  await runToEnd(belfry.api, 'job')
  const browser = await chromium.launch({ executablePath: findProgram('chromium') })
  onTestFinished(() => browser.close())
  const page = await browser.newPage({ locale: 'en-US', permissions: ['clipboard-read', 'clipboard-write'] })
  await page.goto(status.web)
  await page.getByText('job', { exact: true }).first().click()
  await sees(page).toContain('red plain')

  await page.getByRole('button', { name: 'Copy the log' }).click()
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText()), PATIENTLY).toContain('red plain\n<img')
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save the log' }).click(),
  ])
  expect(readFileSync(await download.path(), 'utf8')).toBe(MIXED)
})
