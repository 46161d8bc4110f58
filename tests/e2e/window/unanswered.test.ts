import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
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

  test('a second press does nothing, and a run with other values is still sent', LONG, async () => {
    const { page, call, dialog, open, heading, command } = await openInBrowser()
    await call('tasks.add', { name: 'one', command: 'true', overlap: 'queue' })
    await open('one')
    await heading('one')
    const answers = [await hold(page, 'runs.start'), await hold(page, 'tasks.duplicate')]
    for (const keys of ['Control+Enter', 'Control+Enter', 'Control+d', 'Control+d']) await page.keyboard.press(keys)
    await command('Run with')
    await dialog.getByRole('textbox').first().fill('X')
    await page.keyboard.press('Enter')
    for (const answer of answers) answer()
    await dialog.waitFor({ state: 'detached' })
    await sees(page.locator('body'), 'one copy')
    await soon(() => call('runs.list', {})).toHaveLength(2)
    expect(await call('tasks.list', {})).toHaveLength(2)
  })

  test('a secret is renamed once, and a save that crosses another says so', LONG, async () => {
    const { page, call, button, field, pane, open, heading } = await openInBrowser()
    await call('tasks.add', {
      name: 'one',
      command: 'test "$NEW$ALSO" = keptlater',
      secrets: { OLD: 'kept', ALSO: 'x' },
    })
    await open('one')
    await button('Edit').click()
    await pane.getByRole('button', { name: /^Environment/ }).click()
    const boxes = page.getByRole('group', { name: 'Secrets' }).locator('.input')

    const save = await hold(page, 'tasks.update')
    await boxes.nth(0).fill('NEW')
    await button('Save').click()
    await boxes.nth(3).fill('later')
    save()
    await soon(async () => (await call('tasks.show', { name: 'one' })).secrets).toHaveProperty('NEW')
    await sees(page.getByRole('status'), /typed/)

    const saveAgain = await hold(page, 'tasks.update')
    await button('Save').click()
    await call('tasks.set', { name: 'one', timeout: '6m' })
    saveAgain()
    await sees(page.getByRole('status'), 'Not saved yet')
    await sees(pane, '6m')
    await field('Name').press('Control+s')
    await heading('one')
    expect((await runToEnd({ call }, 'one')).status).toBe('succeeded')
  })

  test('a status that comes late does not undo a newer one', LONG, async () => {
    const { page, call, button } = await openInBrowser()
    let [release, hasAnswered] = [() => {}, false]
    await page.route('**/v1/app.status', async (route) => {
      const response = await route.fetch()
      hasAnswered = true
      await new Promise<void>((resolve) => (release = resolve))
      await route.fulfill({ response })
    })
    await page.reload()
    await soon(() => hasAnswered).toBe(true)
    await call('scheduler.pause', {})
    await sees(page.getByRole('banner'), 'paused')
    release()
    await button('Import a crontab').waitFor()
    expect(await page.getByRole('banner').innerText()).toContain('paused')
  })

  test('the answer to a removal takes no focus from whoever has gone on', LONG, async () => {
    const { page, call, field, open, heading } = await openInBrowser()
    for (const name of ['a', 'b']) await call('tasks.add', { name, command: 'true' })
    await open('a')
    await heading('a')
    const answer = await hold(page, 'tasks.remove')
    await page.keyboard.press('Delete')
    await field('Search tasks').focus()
    answer()
    await sees(page.getByRole('status'), 'Removed')
    await page.keyboard.type('b')
    expect(await field('Search tasks').inputValue()).toBe('b')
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

  test('a stop that takes its time says that it is under way', LONG, async () => {
    const { belfry, call, button, open, pane } = await openInBrowser()
    const release = join(belfry.home, 'release')
    const command = `trap '' TERM; echo ready; until [ -e '${release}' ]; do sleep 0.05; done`
    await call('tasks.add', { name: 'slow', command })
    await call('runs.start', { task: 'slow' })
    await open('slow')
    await sees(pane.getByRole('log'), 'ready')
    await button('Stop').click()
    await button('Stopping…').waitFor()
    writeFileSync(release, '')
    await button('Stopping…').waitFor({ state: 'detached' })
    await sees(pane, 'Stopped')
  })

  test('a second press on Restore sends nothing', LONG, async () => {
    const { page, call, button, dialog, command, row } = await openInBrowser()
    await call('tasks.add', { name: 'gone', command: 'true' })
    await call('tasks.remove', { names: ['gone'] })
    await button('New task').first().waitFor()
    await command('Removed tasks')
    const release = await hold(page, 'tasks.restore')
    const sent: string[] = []
    page.on('request', (request) => sent.push(request.url()))
    for (let press = 0; press < 2; press++) await button('Restore', dialog).press('Enter')
    release()
    await page.keyboard.press('Escape')
    await row('gone').waitFor()
    expect(sent.filter((url) => url.endsWith('tasks.restore'))).toHaveLength(1)
  })

  test('a save that found no engine is not told of once that is back', LONG, async () => {
    const { belfry, page, button, field, pane } = await openInBrowser()
    await button('New task').click()
    await field('Name').fill('typed')
    await field('Command').fill('true')
    await belfry.json(['quit'])
    await button('Save').click()
    await sees(pane, 'could not be reached')
    await page.goto((await belfry.serve(['--web'])).status.web)
    await pane.getByText('could not be reached').waitFor({ state: 'detached' })
    expect(await field('Name').inputValue()).toBe('typed')
  })

  test('Ctrl+Z takes back the removal that is still on its way, and no older one', LONG, async () => {
    const { page, call, open, names } = await openInBrowser()
    for (const name of ['old', 'new']) await call('tasks.add', { name, command: 'true' })
    await call('tasks.remove', { names: ['old'] })
    await soon(names).toEqual(['new'])
    await open('new')
    const release = await hold(page, 'tasks.remove')
    const sent: string[] = []
    page.on('request', (request) => sent.push(request.url()))
    await page.keyboard.press('Delete')
    await page.keyboard.press('Control+z')
    await call('app.status', {})
    expect(sent.filter((url) => url.endsWith('tasks.undo'))).toEqual([])
    release()
    await sees(page.locator('body'), 'Restored “new”')
  })
})
