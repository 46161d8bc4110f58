import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { tempFolder } from '../../support/folder'
import { needs } from '../../support/needs'
import { hasElectron, launchApp, runToEnd } from '../support/app'
import { axeFindings, drop, LONG, partsOf, sees, soon, willPick } from './support'

describe.runIf(hasElectron)('the editor', () => {
  test('builds a schedule, says what is wrong where it is, and tries a task before saving it', LONG, async () => {
    const { page, call, electron } = await launchApp()
    const { button, field, heading, choose, pane, dialog } = partsOf(page)
    const cron = field('Cron expression')
    const errorOf = (label: string) =>
      field(label).evaluate(
        (control) =>
          control.ariaInvalid === 'true' &&
          document.getElementById(control.getAttribute('aria-describedby')!)!.innerText,
      )

    await button('Make a task').click()
    await field('Repeat').selectOption('Weekly')
    await button('Fri').click()
    await field('At').fill('18:30')
    expect(await cron.inputValue()).toBe('30 18 * * MON,FRI')
    await sees(pane, 'At 18:30 on Monday and Friday')
    await cron.fill('5 7 20 * *')
    expect([
      await field('Repeat').inputValue(),
      await field('On').inputValue(),
      await field('At').inputValue(),
    ]).toEqual(['monthly', '20', '07:05'])
    await cron.fill('0 0 9 ? * 5')
    await sees(pane.getByRole('status'), /Thursday.*Friday|Friday.*Thursday/)
    await cron.fill('0 25 * * *')
    await soon(() => errorOf('Cron expression')).toMatch(/^hour 25/)
    await field('Repeat').selectOption('Last day of the month')
    await soon(() => errorOf('Cron expression')).toBe(false)

    await field('Command').fill('echo trying $WORD')
    await pane.getByRole('button', { name: /^Environment/ }).click()
    await button('Add', field('Variables')).click()
    await page.keyboard.type('WORD')
    await field('Variables 1: value').fill('it')
    await button('Test run').click()
    await sees(pane.getByRole('log'), 'trying it')
    expect(await call('tasks.list')).toEqual([])

    await button('Save').click()
    await soon(() => errorOf('Name')).toBe('is required')
    await field('Name').fill('made')
    await soon(() => errorOf('Name')).toBe(false)
    const failure = pane.getByRole('button', { name: /^Failure/ })
    await failure.click()
    await field('Timeout').fill('30')
    await failure.click()
    await button('Save').click()
    await soon(() => errorOf('Timeout')).toMatch(/needs a unit/)
    await soon(() => field('Timeout').evaluate((control) => control === document.activeElement)).toBe(true)
    await field('Timeout').fill('30s')
    await button('Save').click()
    await heading('made')
    expect(await call('tasks.show', { name: 'made' })).toMatchObject({
      cron: '0 5 7 L * ?',
      timeout: '30s',
      env: { WORD: 'it' },
    })

    await button('Start at login').click()
    await soon(() => call('config.get')).toMatchObject({ startAtLogin: 'on' })

    // A script is dropped on the window, and then another is picked.
    const [dropped, picked] = ['tidy up.sh', 'other.sh'].map((name) => join(tempFolder(), name))
    writeFileSync(dropped!, 'echo tidy')
    await drop(page, dropped!)
    await soon(() => field('Script file').inputValue()).toBe(dropped)
    expect(await field('Name').inputValue()).toBe('tidy up')
    await willPick(electron, picked!)
    await button('Browse…').click()
    await soon(() => field('Script file').inputValue()).toBe(picked)

    await choose('Templates', 'Watch disk space')
    await button('Discard', dialog).click()
    await button('Test run').click()
    await sees(pane.getByRole('log'), /\d+%/)
  })

  test('says in Chinese what is wrong, when the window is in Chinese', LONG, async () => {
    const { page, call } = await launchApp()
    const { button, field, pane } = partsOf(page)
    await call('config.set', { key: 'language', value: 'zh-CN' })
    await call('tasks.add', { name: 'first', command: 'true' })
    await call('tasks.add', { name: 'second', command: 'true', after: ['first'] })
    await call('tasks.remove', { name: 'first' })
    await sees(page.getByRole('navigation'), /^[^a-z]+：没有名为“first”的任务$/)

    await button('新建任务').click()
    await field('名称').fill('Second')
    await field('命令').fill('true')
    await button('保存').click()
    await sees(pane, /^已有名为“second”的任务$/)
    await field('Cron 表达式').fill('0 25 * * *')
    await sees(pane, /^小时 25 不在 0-23 之内$/)
    await button('取消').click()
    await page.locator('dialog .danger').click()
  })

  test.runIf(needs('sqlite3'))("asks before it drops a bad row's keys", LONG, async () => {
    const { page, call, home } = await launchApp()
    const { button, heading, open, pane, dialog } = partsOf(page)
    const sql = (text: string) =>
      execFileSync('sqlite3', ['-cmd', '.timeout 5000', join(home, 'tasks.sqlite'), text], { encoding: 'utf8' }).trim()

    for (const [name, options, warning, mended] of [
      ['cut', '{"secrets":{"K":"hunter22"}', /deletes all that it holds/, '{}'],
      ['typo', '{"untill":"2090-01-01","timeout":"1h"}', /cannot have: untill\./, '{"timeout":"1h"}'],
    ] as const) {
      const stored = () => sql(`select options from tasks where name = '${name}'`)
      await call('tasks.add', { name, command: 'true' })
      sql(`update tasks set options = '${options}' where name = '${name}'`)
      await soon(() => call('tasks.show', { name })).toHaveProperty('problem')
      await open(name)
      await heading(name)
      await button('Edit', pane).first().click()
      await sees(pane.getByRole('alert'), /options|untill/)
      await button('Save').click()
      await sees(dialog, warning)
      await button('Keep editing', dialog).click()
      expect(stored()).toBe(options)
      await button('Save').click()
      await button('Delete and save', dialog).click()
      await heading(name)
      expect(stored()).toBe(mended)
    }
  })

  test("keeps an argument's line break, and refuses to round its numbers", LONG, async () => {
    const { page, call } = await launchApp()
    const { button, field, heading, open, pane } = partsOf(page)
    await call('tasks.add', { name: 'a', script: '/a.mjs', function: 'f', args: ['one\ntwo', 1] })
    await open('a')
    await button('Edit').click()
    await pane.getByRole('button', { name: /^Script options/ }).click()
    await field('Arguments 1').press('Control+End')
    await page.keyboard.type('!')
    await field('Arguments 2').fill('[1234567890123456789]')
    await button('Save').click()
    await sees(pane, '1234567890123456789 would be rounded')
    await field('Arguments 2').fill('["1234567890123456789"]')
    await button('Save').click()
    await heading('a')
    expect((await call('tasks.show', { name: 'a' })).args).toEqual(['one\ntwo!', ['1234567890123456789']])
  })

  test('loses nothing: not a key, a secret, an unsaved edit or a change made elsewhere', LONG, async () => {
    const app = await launchApp()
    const { page, call, electron } = app
    const { button, field, heading, open, toggle, pane, dialog } = partsOf(page)
    const show = () => call('tasks.show', { name: 'kept' })
    const keys = {
      name: 'kept',
      command: 'test "$KEY" = "$WANTED"',
      on: ['unlock' as const],
      env: { WANTED: 'hunter22' },
      secrets: { KEY: 'hunter22' },
      overlap: 'skip' as const,
      keepAwake: false,
    }
    const { revision } = await call('tasks.add', keys)
    await call('tasks.add', { name: 'other', command: 'true' })
    const edit = () => open('kept').then(() => button('Edit').click())
    const save = () =>
      button('Save')
        .click()
        .then(() => heading('kept'))

    await edit()
    await save()
    expect(await show()).toMatchObject({ revision })

    await edit()
    for (const fold of await pane.getByRole('button', { expanded: false }).elementHandles()) await fold.click()
    await field('Secrets 1: value').fill('oops')
    await field('Secrets 1: value').clear()
    await field('Group').fill('mine')
    await open('other')
    expect(await axeFindings(page)).toEqual([])
    await button('Keep editing', dialog).click()

    // Closing the window asks too. The answer here is "Keep editing".
    page.on('dialog', () => undefined)
    const asked = await electron.evaluate(
      ({ BrowserWindow, dialog }) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (...given: any[]) => (
            resolve(given[1].message),
            { response: 0, checkboxChecked: false }
          )
          BrowserWindow.getAllWindows()[0]!.close()
        }),
    )
    expect(asked).toMatch(/saved/)

    await call('tasks.set', { name: 'kept', timeout: '9s' })
    await soon(() => field('Timeout').inputValue()).toBe('9s')
    await toggle('kept').click()
    await soon(() => field('Enabled').isChecked()).toBe(false)
    await save()
    expect(await show()).toMatchObject({
      ...keys,
      secrets: { KEY: '********' },
      group: 'mine',
      timeout: '9s',
      enabled: false,
    })
    expect(await runToEnd(app, 'kept')).toMatchObject({ status: 'succeeded' })

    await edit()
    await field('Command').fill('echo mine')
    await call('tasks.set', { name: 'kept', command: 'echo theirs', retries: 2 })
    await sees(pane.getByRole('alert'), 'echo theirs')
    expect(await axeFindings(page)).toEqual([])
    expect(await button('Save').isDisabled()).toBe(true)
    await button('Keep my edits').click()
    await save()
    expect(await show()).toMatchObject({ command: 'echo mine', retries: 2 })

    await open('other')
    await button('Edit').click()
    await field('Command').fill('echo back')
    await call('tasks.remove', { name: 'other' })
    await sees(pane, 'has been removed')
    await button('Save').click()
    await heading('other')
    expect(await call('tasks.show', { name: 'other' })).toMatchObject({ command: 'echo back' })
  })
})
