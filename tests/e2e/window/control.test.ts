import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { tempFolder } from '../../support/folder'
import { needs } from '../../support/needs'
import { runToEnd, untilExists } from '../support/app'
import { axeFindings, LONG, openInBrowser, sees, soon } from './support'

describe.runIf(needs('chromium'))('in the window', () => {
  test('tasks and the scheduler are snoozed, and woken early', LONG, async () => {
    const { page, call, button, field, open, row, choose, pane, dialog } = await openInBrowser()
    const snoozed = async () => (await call('tasks.list')).filter((task) => task.snoozedUntil).map(({ name }) => name)
    for (const name of ['a', 'b', 'c']) await call('tasks.add', { name, command: 'true', cron: '0 9 * * *' })
    await open('a')
    await choose('More actions', 'Snooze')
    await field('Or for, or until').fill('whenever')
    await page.keyboard.press('Enter')
    await sees(dialog.getByRole('alert'), 'whenever')
    expect(await axeFindings(page)).toEqual([])
    await field('Or for, or until').fill('tomorrow 5pm')
    await page.keyboard.press('Enter')
    await sees(pane, /Snoozed until .*17:00/)
    await sees(row('a'), 'Snoozed')
    await button('End the snooze').click()
    await soon(snoozed).toEqual([])

    for (const name of ['b', 'c']) await field(`Select ${name}`).click()
    await button('Snooze…').click()
    await button('Until 09:00 tomorrow').click()
    await soon(snoozed).toEqual(['b', 'c'])

    await choose('Menu', 'Pause for a while')
    await button('For 1 hour').click()
    await sees(page.getByRole('banner'), 'paused until')
  })

  test('a service shows its uptime, and is restarted and stopped', LONG, async () => {
    const { call, button, field, row, pane } = await openInBrowser()
    await button('New task').click()
    await field('Name').fill('tunnel')
    await field('Command').fill('echo run $BELFRY_RUN; sleep 600')
    await pane.getByRole('button', { name: /^Other triggers/ }).click()
    await pane.getByRole('checkbox', { name: /^Keep/ }).check()
    await button('Save').click()
    await sees(row('tunnel'), /Up for \d/)
    await button('Restart').click()
    await sees(pane.getByRole('log'), 'run 2')
    await button('Stop').click()
    await sees(row('tunnel'), 'Stopped until you run it')
    expect(await call('tasks.show', { name: 'tunnel' })).not.toHaveProperty('cron')
  })

  test('a run is given variables and arguments, and is run again with them', LONG, async () => {
    const { page, call, button, field, open, choose, pane } = await openInBrowser()
    await call('tasks.add', { name: 'a', command: 'echo "run $BELFRY_RUN: $DAY/$1"' })
    await call('tasks.add', { name: 'b', command: 'true', after: ['a'] })
    await open('a')
    await choose('More actions', 'Run with')
    await field('Variables 1: name').fill('DAY')
    await field('Variables 1: value').fill('Monday')
    await button('Add', field('Arguments')).click()
    await page.keyboard.type('two words')
    await field('Start the tasks that run after it').uncheck()
    for (let press = 0; press < 3; press++) await page.keyboard.press('Escape')
    await button('Keep editing').click()
    await button('Run').click()
    await sees(pane.getByRole('log'), 'run 1: Monday/two words')
    await sees(pane, 'DAY=Monday')
    await soon(() => call('runs.list', { task: 'a' })).toMatchObject([{ status: 'succeeded' }])
    await button('Run with these').click()
    await sees(pane.getByRole('log'), 'run 2: Monday/two words')
    expect(await call('runs.list', { task: 'b' })).toEqual([])
  })

  test('a failure is shown where it matters: in its chain, in Why? and under Needs attention', LONG, async () => {
    const { call, button, open, pane } = await openInBrowser()
    const step = (name: string) =>
      pane.getByRole('region', { name: 'Chain' }).getByRole('button', { name: new RegExp(`^${name}`) })
    await call('tasks.add', { name: 'first', command: 'true' })
    await call('tasks.add', { name: 'last', command: 'true', after: ['first'] })
    await open('last')
    await button('Why?').click()
    await runToEnd({ call }, 'first')
    await sees(step('last'), 'Succeeded')
    await call('tasks.set', { name: 'first', command: 'echo it broke; exit 1' })
    await runToEnd({ call }, 'first')
    await sees(step('last'), 'Not run this time')
    await sees(step('last'), 'Needs first')
    await sees(pane.getByRole('status'), /first.*failed/)
    await button('Show that run').click()
    await sees(pane.getByRole('log'), 'it broke')
    await pane.getByRole('heading', { name: 'first' }).waitFor()

    await call('tasks.set', { name: 'first', command: 'echo trying again; sleep 600' })
    await call('runs.start', { task: 'first' })
    await button('Overview').click()
    await pane.getByRole('region', { name: 'Needs attention' }).getByRole('button').click()
    await sees(pane.getByRole('log'), 'it broke')
    await call('runs.stop', { task: 'first' })
  })

  test('the overview does not deny the failure of a task that was turned off', LONG, async () => {
    const { call, pane } = await openInBrowser()
    const card = pane.getByRole('region', { name: 'Needs attention' })
    await call('tasks.add', { name: 'broken', command: 'exit 1' })
    await runToEnd({ call }, 'broken')
    await sees(card, 'broken')
    await call('tasks.disable', { name: 'broken' })
    await sees(card, 'Nothing needs attention.')
  })

  test('what a background child prints after the run has ended still comes', LONG, async () => {
    const { call, open, pane } = await openInBrowser()
    const gate = join(tempFolder(), 'gate')
    await call('tasks.add', { name: 'a', command: `(${untilExists(gate)}; echo later) & echo now` })
    await runToEnd({ call }, 'a')
    await open('a')
    await sees(pane.getByRole('log'), 'now')
    writeFileSync(gate, '')
    await sees(pane.getByRole('log'), 'later')
  })
})
