import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { needs } from '../../support/needs'
import { runToEnd } from '../support/app'
import { LONG, openInBrowser, sees, soon } from './support'

describe.runIf(needs('chromium'))('the window does what was meant', () => {
  test('in the editor: Ctrl+Z, an expression over a rate, and a function’s arguments', LONG, async () => {
    const { page, call, button, field, pane, open, heading } = await openInBrowser()
    await call('tasks.add', { name: 'gone', command: 'true' })
    await call('tasks.remove', { names: ['gone'] })
    const when = { cron: '0 9 * * *', from: '2038-06-01' }
    await call('tasks.add', { name: 'call', script: '/jobs/m.mjs', args: ['42', 'true'], ...when })
    const sent: string[] = []
    page.on('request', (request) => sent.push(request.url()))
    await open('call')
    await button('Edit').click()

    await field('Repeat').selectOption('days')
    expect(await field('Starting').inputValue()).toBe('2038-06-01')
    await field('Cron expression').fill('0 8 * * MON')
    await button('Tue').click()
    await page.keyboard.press('Control+z')
    await pane.getByRole('button', { name: /^Script options/ }).click()
    await field('Function').fill('f')
    await button('Save').click()
    await heading('call')

    const { cron, every, from, args } = await call('tasks.show', { name: 'call' })
    expect([cron, every, from, args]).toEqual(['0 8 * * MON,TUE', undefined, '2038-06-01', [42, true]])
    expect(sent.filter((url) => url.endsWith('tasks.undo'))).toEqual([])
  })

  test('a rate beside an expression outlasts the retyping of that expression', LONG, async () => {
    const { call, button, field, open, heading } = await openInBrowser()
    await call('tasks.add', { name: 'both', command: 'true', cron: '0 9 * * *', every: '2d', from: '2038-02-01 08:00' })
    await open('both')
    await button('Edit').click()
    await field('Cron expression').clear()
    await field('Cron expression').fill('0 7 * * *')
    await button('Save').click()
    await heading('both')
    expect(await call('tasks.show', { name: 'both' })).toMatchObject({ cron: '0 7 * * *', every: '2d' })
  })

  test('a reload stops a test run', LONG, async () => {
    const { page, call, button, field, pane } = await openInBrowser()
    page.on('dialog', (question) => question.accept())
    await button('New task').click()
    await field('Command').fill('echo begun | rev; sleep 600')
    await button('Test run').click()
    await sees(pane, 'nugeb')
    await page.reload()
    await soon(async () => (await call('runs.list', {}))[0]?.status).toBe('stopped')
  })

  test('a task’s whole name in the palette opens it, and a retry can be had at once', LONG, async () => {
    const { page, call, button, heading, row } = await openInBrowser()
    await call('tasks.add', { name: 'schedule', command: 'false', retries: 1, retryDelay: '1h' })
    await row('schedule').waitFor()
    await page.keyboard.press('Control+k')
    await page.getByRole('dialog').getByRole('textbox').fill('schedule')
    await soon(() => page.locator('[role=option][data-highlighted]').innerText()).toBe('schedule')
    await page.keyboard.press('Enter')
    await heading('schedule')

    await call('runs.start', { task: 'schedule' })
    await button('Try again now').click()
    const statuses = async () => (await call('runs.list', {})).map(({ status }) => status)
    await soon(statuses).toEqual(['queued', 'failed', 'stopped', 'failed'])
    expect((await call('runs.list', {}))[2]).toMatchObject({ reason: 'it gave way to a run by hand' })
  })

  test('Ctrl+Z asks before it brings back a task that was not just removed here', LONG, async () => {
    const { page, call, button, dialog, list } = await openInBrowser()
    for (const name of ['old', 'other']) await call('tasks.add', { name, command: 'true' })
    await call('tasks.remove', { names: ['old'] })
    await sees(list, 'other')
    await page.keyboard.press('Control+z')
    await sees(dialog, /\(1\): old/)
    expect(await call('tasks.list')).toHaveLength(1)
    await button('Undo', dialog).click()
    await sees(list, 'old')
  })

  test('the builder moves a weekday, and Custom gives back the times that were cleared', LONG, async () => {
    const { call, button, field, open, heading } = await openInBrowser()
    await call('tasks.add', { name: 'x', command: 'true', cron: ['0 3 * * MON', '0 15 1 * *'], every: '45m' })
    await open('x')
    await button('Edit').click()
    for (const mode of ['manual', 'daily', 'custom']) await field('Repeat').selectOption(mode)
    for (const name of ['Mon', 'Fri', 'Save']) await button(name).click()
    await heading('x')
    expect(await call('tasks.list')).toMatchObject([{ cron: ['0 3 * * FRI', '0 15 1 * *'], every: '45m' }])
  })

  test('an unfinished plan counts as an edit, and outlasts one to another key', LONG, async () => {
    const { call, button, field, pane, open, heading } = await openInBrowser()
    await call('tasks.add', { name: 'x', command: 'true', cron: '0 3 * * MON' })
    await open('x')
    await button('Edit').click()
    await button('Mon').click()
    await sees(pane, 'Unsaved')
    await field('At').fill('14:30')
    await pane.getByRole('button', { name: /^Zone and calendar/ }).click()
    await call('tasks.set', { name: 'x', from: '2038-01-01' })
    await soon(() => field('Not before').inputValue()).toContain('2038-01-01')
    await field('Not before').fill('2038-02-01')
    for (const name of ['Fri', 'Save']) await button(name).click()
    await heading('x')
    expect(await call('tasks.list')).toMatchObject([{ cron: '30 14 * * FRI' }])
  })

  test('after the times change elsewhere, the builder acts as if it had opened on them', LONG, async () => {
    const { call, button, field, pane, open, heading } = await openInBrowser()
    await call('tasks.add', { name: 'x', command: 'true', cron: '0 3 * * MON' })
    await open('x')
    await button('Edit').click()
    await button('Mon').click()
    await field('At').fill('14:30')
    await call('tasks.set', { name: 'x', cron: null, every: '3d', from: '2038-02-01 08:00' })
    await sees(pane, 'Cron expression is now nothing')
    expect(await field('At').inputValue()).toBe('14:30')
    await button('Take this change').click()
    await field('Cron expression').fill('0 5 * * *')
    await button('Save').click()
    await heading('x')
    const { cron, every, from } = await call('tasks.show', { name: 'x' })
    expect([cron, every, from]).toEqual(['0 5 * * *', undefined, undefined])
  })

  test('a shared variable is not replaced unasked', LONG, async () => {
    const { page, call, button, field, dialog, command } = await openInBrowser()
    await call('vars.set', { name: 'REGION', value: 'north' })
    await call('vars.set', { name: 'TOKEN', value: 'the first' })
    await command('Shared variables')
    await sees(dialog, 'REGION =')
    await field('Name').fill('REGION')
    await field('Value').fill('south')
    await page.keyboard.press('Enter')
    await button('Replace it').click()
    await sees(dialog, 'REGION = south')

    await button('Change TOKEN').click()
    await field('Value').fill('mine')
    await call('vars.set', { name: 'TOKEN', value: 'the second' })
    await call('vars.set', { name: 'LAST', value: '1' })
    await sees(dialog, 'LAST =')
    await button('Save').click()
    await sees(page.locator('body'), 'TOKEN was changed elsewhere')
  })

  test('Ctrl+Z names the tasks that it would remove, and asks', LONG, async () => {
    const { page, call, button, dialog, names } = await openInBrowser()
    await call('tasks.apply', { text: 'tasks: [{ name: old, command: "true" }]' })
    await soon(names).toEqual(['old'])
    await page.keyboard.press('Control+z')
    await sees(dialog, 'To be removed (1): old')
    expect(await call('tasks.list', {})).toHaveLength(1)
    await button('Undo', dialog).click()
    await soon(() => call('tasks.list', {})).toEqual([])
  })

  test('a run with other values is repeated at once, though its retry waits', LONG, async () => {
    const { call, button, open } = await openInBrowser()
    await call('tasks.add', { name: 'fails', command: 'false', retries: 1, retryDelay: '1h' })
    await call('runs.start', { task: 'fails', env: { X: '1' } })
    await open('fails')
    await button('Try again now').waitFor()
    await button('Run with these').click()
    const failed = { status: 'failed', params: { env: { X: '1' } } }
    await soon(() => call('runs.list', {})).toMatchObject([{ status: 'queued' }, failed, { status: 'stopped' }, failed])
  })

  test('a run with values that are refused leaves the retry waiting', LONG, async () => {
    const { page, call, button, field, dialog, open, choose } = await openInBrowser()
    await call('tasks.add', { name: 'fails', command: 'false', retries: 1, retryDelay: '1h' })
    await call('runs.start', { task: 'fails' })
    await open('fails')
    await button('Try again now').waitFor()
    await choose('More actions', 'Run with')
    await field('Variables 1: name').fill('A=1')
    await page.keyboard.press('Enter')
    await sees(dialog, 'is not a name')
    expect(await call('runs.list', {})).toMatchObject([{ status: 'queued' }, { status: 'failed' }])
  })

  test('Stop asks when a run by hand has overtaken one that waits', LONG, async () => {
    const { call, button, dialog, open, pane } = await openInBrowser()
    await call('tasks.add', { name: 'once', command: 'echo up; sleep 600', every: '1s', require: { path: '/no/such' } })
    await soon(() => call('runs.list', { statuses: ['waiting'] })).toHaveLength(1)
    await call('runs.start', { task: 'once' })
    await open('once')
    await sees(pane.getByRole('log'), 'up')
    await button('Stop').click()
    await sees(dialog, 'Stop all 2 runs?')
  })

  test('Delete removes the task that is highlighted, and asks about any other', LONG, async () => {
    const { page, call, dialog, open, heading, names, toggle } = await openInBrowser()
    for (const name of ['alpha', 'beta']) await call('tasks.add', { name, command: 'true' })
    await open('alpha')
    await page.keyboard.press('Control+d')
    await heading('alpha copy')
    await page.keyboard.press('Delete')
    await soon(names).toEqual(['alpha', 'beta'])

    await open('alpha')
    await toggle('beta').focus()
    await page.keyboard.press('Delete')
    await sees(dialog, 'Remove “beta”?')
  })

  test('enabling the ticked rows ends no snooze, and ticks out of sight take no command', LONG, async () => {
    const { page, call, button, dialog, open, heading, list } = await openInBrowser()
    await call('tasks.add', { name: 'off', command: 'true', enabled: false })
    await call('tasks.add', { name: 'resting', command: 'true', cron: '0 9 * * *' })
    await call('tasks.snooze', { names: ['resting'], until: '2040-01-01' })
    await sees(list, /Snoozed/)
    await open('off')
    await page.keyboard.press('Control+a')
    await button('Enable').click()
    await soon(() => call('tasks.show', { name: 'off' })).toMatchObject({ enabled: true })
    expect(await call('tasks.show', { name: 'resting' })).toHaveProperty('snoozedUntil')

    await page.setViewportSize({ width: 400, height: 700 })
    await heading('off')
    await page.keyboard.press('Control+k')
    await dialog.getByRole('option', { name: 'Run now' }).waitFor()
  })

  test('Back asks before it drops a channel that is half typed', LONG, async () => {
    const { page, button, field } = await openInBrowser()
    await button('Alerts').click()
    await button('Add a channel').click()
    await field('URL').fill('https://example.com/typed')
    await page.evaluate(() => history.back())
    await button('Keep editing').click()
    expect(await field('URL').inputValue()).toBe('https://example.com/typed')
  })

  test('a newer run does not take the place of a log that is being searched', LONG, async () => {
    const { call, button, field, pane, open } = await openInBrowser()
    await call('tasks.add', { name: 'count', command: 'echo "this is run $BELFRY_RUN"' })
    const first = await runToEnd({ call }, 'count')
    await open('count')
    await field('Search the log').fill('this')
    const second = await runToEnd({ call }, 'count')
    await button('Show the latest').waitFor()
    expect(await field('Search the log').inputValue()).toBe('this')
    expect(await pane.getByRole('log').innerText()).toContain(`run ${first.id}`)
    await button('Show the latest').click()
    await sees(pane, `this is run ${second.id}`)
  })

  test('of runs in parallel, the one on show can be paused, and is the one that restarts', LONG, async () => {
    const { call, button, pane, open, choose } = await openInBrowser()
    await call('tasks.add', { name: 'many', command: 'echo "got $X"; exec sleep 600', overlap: 'parallel' })
    await call('runs.start', { task: 'many', env: { X: 'older' } })
    await soon(() => call('runs.list', {})).toMatchObject([{ status: 'running' }])
    await call('runs.pause', { task: 'many' })
    await call('runs.start', { task: 'many', env: { X: 'newer' } })
    await open('many')
    await sees(pane, 'got newer')
    await button('Pause').click()
    await button('Resume').waitFor()
    await choose('More actions', 'Restart')
    await button('Stop them').click()
    await soon(() => call('runs.list', {})).toMatchObject([{ params: { env: { X: 'newer' } } }, {}, {}])
  })

  test.runIf(needs('sqlite3'))(
    'what a bad row holds in place of a map is dropped only after a question',
    LONG,
    async () => {
      const { belfry, page, call, button, open } = await openInBrowser()
      await call('tasks.add', { name: 'bad', command: 'true' })
      execFileSync('sqlite3', [join(belfry.home, 'tasks.sqlite'), `UPDATE tasks SET options = '{"env":"A=1"}'`])
      await open('bad')
      await button('Fix it').click()
      await button('Save').click()
      await sees(page.getByRole('dialog'), /\benv\b/)
    },
  )

  test('the smallest window reaches the end of the menu', LONG, async () => {
    const { page, call, choose } = await openInBrowser({ viewport: { width: 720, height: 480 } })
    await call('scheduler.pause', {})
    await sees(page.getByRole('banner'), 'paused')
    await choose('Menu', 'Settings')
    await page.getByRole('dialog', { name: 'Settings' }).waitFor()
  })

  test('the longest name can be restored beside its namesake', LONG, async () => {
    const { call, button, command } = await openInBrowser()
    const task = { name: 'n'.repeat(128), command: 'true' }
    await call('tasks.add', task)
    await call('tasks.remove', { names: [task.name] })
    await call('tasks.add', task)
    await command('Removed tasks')
    await button('Restore under a new name').click()
    await soon(async () => (await call('tasks.list', {})).map(({ name }) => name)).toContainEqual(
      expect.stringMatching(/^n+ restored$/),
    )
  })
})

describe.runIf(needs('chromium'))('the window says what is so', () => {
  test('a run under way hides no failure on the timeline, and a pause leaves no next time', LONG, async () => {
    const { call, pane, row, open, command } = await openInBrowser()
    await call('tasks.add', { name: 'flaky', command: 'test "$V" && exec sleep 600', every: '12h' })
    for (let count = 0; count < 2; count++) await runToEnd({ call }, 'flaky')
    await call('runs.start', { task: 'flaky', env: { V: '1' } })
    expect((await call('runs.start', { task: 'flaky' })).status).toBe('skipped')
    await call('tasks.add', { name: 'soon', command: 'true', every: '20m' })
    await command('Overview')
    await pane.getByRole('img', { name: '2 failed, 0 missed' }).locator('[data-tone=danger]').first().waitFor()

    const { pausedUntil } = await call('scheduler.snooze', { for: '1h' })
    await sees(row('soon'), 'Paused')
    const { lanes, gaps } = await call('runs.timeline', {})
    expect(lanes[0]!.runs.map(({ status }) => status)).toEqual(expect.arrayContaining(['failed', 'running', 'skipped']))
    expect(lanes.flatMap(({ due }) => due).filter((time) => time < pausedUntil!)).toEqual([])
    expect(gaps.at(-1)).toMatchObject({ kind: 'paused', to: pausedUntil })
    await open('soon')
    await sees(pane, 'The scheduler is paused')
    await open('flaky')
    await sees(pane, 'Next: ')
  })

  test('a search says when runs have changed since', LONG, async () => {
    const { page, call, button, field, pane, open } = await openInBrowser()
    const say = async (V: string) =>
      call('runs.wait', { id: (await call('runs.start', { task: 'say', env: { V } })).id })
    await call('tasks.add', { name: 'say', command: 'echo "got $V"' })
    await say('nothing')
    await open('say')
    await page.getByRole('tab', { name: 'History' }).click()
    await field('Output contains').fill('refused')
    await sees(pane, 'No run matches')
    await say('refused')
    await button('Search again').click()
    await sees(pane, 'got refused')
  })

  test('in the smallest window, the output is reached by scrolling', LONG, async () => {
    const { page, call, button, pane, open } = await openInBrowser({ viewport: { width: 720, height: 480 } })
    await call('tasks.add', { name: 'first', command: 'echo broken >&2; false' })
    for (const name of ['a', 'b', 'c']) await call('tasks.add', { name, command: 'true', after: 'first' })
    await runToEnd({ call }, 'first')
    await open('first')
    await pane.getByRole('region', { name: 'Chain' }).waitFor()
    await button('Why?').click()
    await button('Show that run').click()
    await sees(pane.getByRole('log'), 'broken')
    await soon(async () => {
      const { y = 0, height = 0 } = (await pane.getByRole('log').boundingBox()) ?? {}
      return Math.min(y + height, page.viewportSize()!.height) - y
    }).toBeGreaterThan(100)
  })

  test('Repeat replaces the times that it stood for, and loses none on the way through its choices', LONG, async () => {
    const { call, button, field, open, heading } = await openInBrowser()
    async function choosing(name: string, when: object, modes: string[]) {
      await call('tasks.add', { name, command: 'true', ...when })
      await open(name)
      await button('Edit').click()
      for (const mode of modes) await field('Repeat').selectOption(mode)
      await field('Command').fill('false')
      await button('Save').click()
      await heading(name)
      await button('Edit').waitFor()
      const { cron, every, from, at } = await call('tasks.show', { name })
      return { cron, every, from, at }
    }
    const both = { cron: '0 9 * * MON', every: '45m' }
    expect(await choosing('both', both, ['days', 'weeks', 'weekly'])).toEqual(both)
    expect(await choosing('rate', { every: '5m' }, ['weeks', 'daily'])).toEqual({ cron: '0 9 * * *' })
    expect(await choosing('same', { every: '2d' }, ['days'])).toEqual({ every: '2d', from: expect.any(String) })
    expect(await choosing('back', { every: '5m' }, ['once', 'days', 'custom'])).toEqual({ every: '5m' })
    const custom = { cron: '15 8,20 * * 1-5' }
    expect(await choosing('custom', custom, ['daily', 'weeks', 'custom'])).toEqual(custom)
    expect(await choosing('once', { at: '2040-01-01 08:00' }, ['once'])).toEqual({ cron: '0 0 8 1 1 ? 2040' })
  })

  test('only a choice in Repeat replaces a rate, and Custom brings back none that went elsewhere', LONG, async () => {
    const { call, button, field, open } = await openInBrowser()
    const stored = () => call('tasks.show', { name: 'a' })
    await call('tasks.add', { name: 'a', command: 'true', every: '45m' })
    await open('a')
    await button('Edit').click()
    await field('Cron expression').fill('0 9 * * MON')
    await button('Tue').click()
    await button('Save').click()
    await soon(stored).toMatchObject({ cron: '0 9 * * MON,TUE', every: '45m' })

    await call('tasks.add', { name: 'b', command: 'true', every: '5m' })
    await open('b')
    await button('Edit').click()
    await call('tasks.set', { name: 'b', cron: '15 6 * * MON', unset: ['every'] })
    await soon(() => field('Repeat').inputValue()).toBe('weekly')
    await field('Repeat').selectOption('custom')
    expect(await field('Cron expression').inputValue()).toBe('15 6 * * MON')
  })

  test('Run with… reads a function’s arguments as the editor does', LONG, async () => {
    const { page, belfry, call, button, field, open, choose, pane } = await openInBrowser()
    const script = join(belfry.home, 'job.cjs')
    writeFileSync(script, 'exports.job = (...args) => console.log("got", JSON.stringify(args))')
    await call('tasks.add', { name: 'a', script, function: 'job' })
    await open('a')
    await choose('More actions', 'Run with')
    for (const text of ['42', '1.10', '{"days":7}']) {
      await button('Add', field('Arguments')).click()
      await page.keyboard.type(text)
    }
    await button('Run').click()
    await sees(pane.getByRole('log'), 'got [42,"1.10",{"days":7}]')
  })

  test('a command is not dropped unasked while another kind of task is chosen', LONG, async () => {
    const { page, button, field } = await openInBrowser()
    await button('New task').click()
    await field('Command').fill('a long command')
    await page.getByRole('main').getByText('Script', { exact: true }).click()
    await button('Cancel').click()
    await button('Keep editing').waitFor()
  })

  test.each([{ group: 'other' }, { command: 'cat -u' }])(
    'a channel that got %j elsewhere is not replaced unasked',
    LONG,
    async (change) => {
      const { page, call, button, field } = await openInBrowser()
      const channel = { name: 'file', kind: 'command', command: 'cat' } as const
      await call('channels.add', channel)
      await button('Alerts').click()
      await button('Change file').click()
      await call('channels.add', { ...channel, ...change, replace: true })
      const theirs = await call('channels.list', { stamps: true })
      await field('Command').fill('cat > /dev/null')
      await button('Save and send a test').click()
      await sees(page.locator('body'), 'file was changed elsewhere')
      expect(await call('channels.list', { stamps: true })).toEqual(theirs)

      await page.route('**/v1/channels.add', (route) => route.abort())
      await button('Keep my edits').click()
      await sees(page.getByRole('alert'), 'could not be reached')
      expect(await page.getByText('The channel is saved').count()).toBe(0)
    },
  )

  test('a range starts at the last tick, though the arrows have opened other rows', LONG, async () => {
    const { page, call, open, heading, row } = await openInBrowser()
    for (const name of 'abcde') await call('tasks.add', { name, command: 'true' })
    await row('e').waitFor()
    await open('b')
    await page.keyboard.press('x')
    for (const name of 'cd') await page.keyboard.press('ArrowDown').then(() => heading(name))
    await page.keyboard.press('Shift+X')
    await sees(page.locator('body'), '3 selected')

    await page.keyboard.press('Escape')
    await row('e')
      .getByRole('checkbox')
      .click({ modifiers: ['Shift'] })
    await open('a')
    await page.keyboard.press('Escape')
    await row('b')
      .getByRole('checkbox')
      .click({ modifiers: ['Shift'] })
    await sees(page.locator('body'), '2 selected')
  })

  test('the median of two runs lies between them', LONG, async () => {
    const { page, call, open, pane } = await openInBrowser()
    await call('tasks.add', { name: 'a', command: 'true' })
    for (let count = 0; count < 2; count++) await runToEnd({ call }, 'a')
    await page.route('**/v1/runs.list', async (route) => {
      const runs = await call('runs.list', { task: 'a' })
      await route.fulfill({ json: runs.map((run, index) => ({ ...run, durationMs: 2000 + 4000 * index })) })
    })
    await open('a')
    await pane.getByText('History', { exact: true }).click()
    await soon(() => pane.getByRole('figure').innerText()).toMatch(/Median time\s+4s/)
  })

  test('the editor lists the times of the task itself, and Ctrl+Enter on a menu’s button runs it', LONG, async () => {
    const { page, call, button, pane, open } = await openInBrowser()
    const { upcoming } = await call('tasks.add', { name: 'a', command: 'true', every: '7d', jitter: '2h' })
    await open('a')
    await pane.locator('[aria-haspopup=menu]').first().press('ControlOrMeta+Enter')
    await soon(() => call('runs.list', {})).toMatchObject([{ status: 'succeeded' }])
    expect(await page.getByRole('menu').count()).toBe(0)
    await button('Edit').click()
    const times = pane.getByRole('list', { name: 'Next times' }).locator('time')
    await soon(() => times.evaluateAll((all) => all.map((time) => time.getAttribute('datetime')))).toEqual(
      upcoming.slice(0, 3),
    )
  })

  test('the editor’s next times move on, and Ctrl+Enter on Templates makes a test run', LONG, async () => {
    const { button, field, pane } = await openInBrowser()
    await button('New task').click()
    await field('Name').fill('a')
    await field('Command').fill('echo tried-$((1 + 1))')
    await field('Cron expression').fill('* * * * * *')
    await sees(pane, 'Every second')
    const first = () => pane.getByRole('list', { name: 'Next times' }).locator('time').first().getAttribute('datetime')
    const before = await first()
    await soon(first).not.toBe(before)
    await button('Templates').press('ControlOrMeta+Enter')
    await sees(pane, 'tried-2')
  })

  test('a limit that is refused is told of, though Settings closes', LONG, async () => {
    const { page, button, field, choose, dialog } = await openInBrowser()
    await choose('Menu', 'Settings')
    await field('Runs kept for each task').fill('5,000')
    await page.keyboard.press('Tab')
    await dialog.getByRole('alert').waitFor()
    await field('Runs kept for each task').fill('5000')
    expect(await dialog.getByRole('alert').count()).toBe(0)
    await field('Runs kept for each task').fill('5,000')
    await page.keyboard.press('Tab')
    await dialog.getByRole('alert').waitFor()
    await button('Close', dialog).click()
    await page.getByText('“Runs kept for each task” was not changed').waitFor()
  })
})
