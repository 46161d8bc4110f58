import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { tempFolder } from '../../support/folder'
import { needs } from '../../support/needs'
import { runToEnd } from '../support/app'
import { hold, LONG, openInBrowser, sees, soon } from './support'

describe.runIf(needs('chromium'))('the window shows nothing that is out of date', () => {
  test('a queued run names whoever holds its lock now', LONG, async () => {
    const { call, pane, open } = await openInBrowser()
    for (const name of ['first', 'second', 'third']) {
      await call('tasks.add', { name, command: 'sleep 600', lock: 'disk' })
      await call('runs.start', { task: name })
    }
    await open('third')
    await sees(pane, 'which "first" holds')
    await call('runs.stop', { task: 'first' })
    await sees(pane, 'which "second" holds')
  })

  test('progress that was made during a break in the connection is shown', LONG, async () => {
    const { page, call, row, open, button } = await openInBrowser()
    const flag = join(tempFolder(), 'go')
    const command = `until [ -e ${flag} ]; do echo ::progress 10; sleep 0.1; done; echo ::progress 90; sleep 600`
    await call('tasks.add', { name: 'copy', command })
    await open('copy')
    const { id } = await call('runs.start', { task: 'copy' })
    await sees(row('copy'), '10%')
    await page.route('**/v1/**', (route) => route.abort())
    await button('Why?').click()
    await sees(page.getByRole('banner'), 'not answering')
    writeFileSync(flag, '')
    await soon(() => call('runs.show', { id })).toMatchObject({ progress: { percent: 90 } })
    await page.unroute('**/v1/**')
    await sees(row('copy'), '90%')
  })

  test('an import shows the name that a task would get now', LONG, async () => {
    const { page, call, dialog, command } = await openInBrowser()
    await page.getByRole('main').waitFor()
    await command('Import')
    await dialog.getByRole('textbox').fill('0 3 * * * /bin/one')
    await sees(dialog, /^one$/)
    await call('tasks.add', { name: 'one', command: 'true' })
    await sees(dialog, 'one-2')
  })

  test('a refusal in the editor goes once its cause has gone', LONG, async () => {
    const { call, button, field, pane, open } = await openInBrowser()
    for (const name of ['a', 'b']) await call('tasks.add', { name, command: 'true' })
    await open('a')
    await button('Edit').click()
    await field('Name').fill('b')
    await button('Save').click()
    const refusal = pane.getByText(/already/)
    await refusal.waitFor()
    await call('tasks.remove', { names: ['b'] })
    await soon(() => refusal.count()).toBe(0)
  })

  test('a slow answer is said to be awaited, and the last one does not stand for it', LONG, async () => {
    const { page, call, dialog, field, pane, list, open, button } = await openInBrowser()
    await call('tasks.add', { name: 'bad', command: 'false' })
    await runToEnd({ call }, 'bad')
    await sees(list, 'bad')
    await page.keyboard.press('f')
    await field('Outcome').selectOption('failed')
    await dialog.getByRole('listitem').waitFor()
    await hold(page, 'runs.list')
    await field('Outcome').selectOption('succeeded')
    await sees(dialog, 'Searching…')
    expect(await dialog.getByRole('listitem').count()).toBe(0)

    await button('Close').click()
    await open('bad')
    await sees(pane, 'Waiting for Belfry to answer…')
  })
})
