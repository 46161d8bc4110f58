import { describe, expect, test } from 'vitest'
import { needs } from '../../support/needs'
import { runToEnd } from '../support/app'
import { hold, LONG, openInBrowser, sees, soon } from './support'

describe.runIf(needs('chromium'))('until the engine answers', () => {
  test('what cannot be read is said to be so, and is not shown as empty', LONG, async () => {
    const { page, call, pane, open, command } = await openInBrowser()
    await call('tasks.add', { name: 'talk', command: 'echo hello' })
    await runToEnd({ call }, 'talk')
    const refuse = (name: string) =>
      page.route(`**/v1/${name}`, (route) =>
        route.fulfill({ status: 503, json: { error: { code: 'unavailable', message: `no ${name}` } } }),
      )

    await refuse('runs.log')
    await open('talk')
    await sees(pane, 'no runs.log')
    await page.setViewportSize({ width: 1000, height: 600 })
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))))
    expect(await pane.innerText()).toContain('no runs.log')
    expect(await pane.innerText()).not.toContain('printed nothing')

    await refuse('runs.list')
    await refuse('runs.timeline')
    await page.reload()
    await sees(pane, 'no runs.list')
    await command('Overview')
    await sees(pane, 'no runs.timeline')
  })

  test('no other run stands in for the one that was picked', LONG, async () => {
    const { page, call, button, pane, open } = await openInBrowser()
    await call('tasks.add', { name: 'say', command: 'echo "got $V"' })
    for (const V of ['older', 'newer']) {
      await call('runs.wait', { id: (await call('runs.start', { task: 'say', env: { V } })).id })
    }
    await open('say')
    await sees(pane, 'got newer')
    await page.getByRole('tab', { name: 'History' }).click()

    const answer = await hold(page, 'runs.show')
    await page.getByRole('list', { name: 'History' }).getByRole('button').last().click()
    await button('Show the latest').waitFor()
    expect(await pane.innerText()).not.toContain('newer')
    answer()
    await sees(pane, 'got older')
  })

  test('an export cannot be saved, and it follows an edit made elsewhere', LONG, async () => {
    const { page, call, button, dialog, command } = await openInBrowser()
    await call('tasks.add', { name: 'one', command: 'echo first' })
    await command('Export')
    const text = () => dialog.getByRole('textbox').inputValue()
    await soon(text).toContain('echo first')
    await call('tasks.set', { name: 'one', command: 'echo second' })
    await soon(text).toContain('echo second')

    const answer = await hold(page, 'tasks.export')
    await dialog.getByText('JSON', { exact: true }).click()
    await soon(() => button('Copy').isDisabled()).toBe(true)
    answer()
    await soon(() => button('Copy').isDisabled()).toBe(false)
    expect(JSON.parse(await text()).tasks).toHaveLength(1)
  })

  test('whoever leaves is still told how it went', LONG, async () => {
    const { page, call, button, field, dialog, open, heading, command } = await openInBrowser()
    await call('tasks.add', { name: 'one', command: 'true', cron: '0 0 29 2 *' })
    await open('one')
    await heading('one')

    const snooze = await hold(page, 'tasks.snooze')
    await command('Snooze')
    await dialog.getByRole('textbox').fill('nxt week')
    await page.keyboard.press('Enter')
    await page.keyboard.press('Escape')
    await dialog.waitFor({ state: 'detached' })
    snooze()
    await sees(page.locator('body'), '"nxt week" is not a date')

    const save = await hold(page, 'tasks.update')
    await button('Edit').click()
    await field('Command').fill('false')
    await button('Save').click()
    await button('Cancel').click()
    await button('Discard').click()
    await heading('one')
    save()
    await sees(page.locator('body'), '“one” is saved')
  })
})
