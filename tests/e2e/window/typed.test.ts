import { describe, expect, test } from 'vitest'
import { needs } from '../../support/needs'
import { runToEnd } from '../support/app'
import { LONG, openInBrowser, sees, soon } from './support'

const PEM = '-----BEGIN KEY-----\nabcdefgh\nijklmnop\n-----END KEY-----\n'

async function editing(task: object, fold: RegExp) {
  const parts = await openInBrowser({ permissions: ['clipboard-read', 'clipboard-write'] })
  await parts.call('tasks.add', { name: 'a', ...task })
  await parts.open('a')
  await parts.button('Edit').click()
  await parts.pane.getByRole('button', { name: fold }).click()
  const save = () =>
    parts
      .button('Save')
      .click()
      .then(() => parts.heading('a'))
  return { ...parts, save, stored: () => parts.call('tasks.show', { name: 'a' }) }
}

describe.runIf(needs('chromium'))('what is typed in the editor', () => {
  test('keeps the line breaks of a pasted key, and a secret follows its rename', LONG, async () => {
    const command = 'test "$KEY" = "$COPY" && test "$TOKEN" = "the-$(echo new)-one" && test -z "$TOKEN_NEW"'
    const secrets = { TOKEN: 'the-old-one', TOKEN_NEW: 'the-new-one' }
    const { page, call, button, field, save, stored } = await editing({ command, secrets }, /^Environment/)
    await button('Remove Secrets 1').click()
    await field('Secrets 1: name').fill('TOKEN')
    await page.evaluate((text) => navigator.clipboard.writeText(text), PEM)
    for (const [map, name] of Object.entries({ Secrets: 'KEY', Variables: 'COPY' })) {
      await button('Add', field(map)).click()
      await page.keyboard.type(name)
      await page.keyboard.press('Tab')
      await page.keyboard.press('ControlOrMeta+v')
      await page.keyboard.type('!')
    }
    await save()
    expect((await stored()).env).toEqual({ COPY: `${PEM}!` })
    expect(await runToEnd({ call }, 'a')).toMatchObject({ status: 'succeeded' })
  })

  test('stays as it is typed while a clash waits for its answer', LONG, async () => {
    const task = { command: 'echo a', env: { A: '1', B: '1' } }
    const { call, button, field, pane, row, save, stored } = await editing(task, /^Environment/)
    await field('Command').fill('echo a -v')
    for (const row of [1, 2]) await field(`Variables ${row}: value`).fill('mine')
    await call('tasks.set', { name: 'a', command: 'echo other', env: { A: '2', B: '2', DB: 'theirs' } })
    await sees(pane, 'Command is now')
    await field('Command').fill('echo a')
    await field('Variables 1: value').fill('1')
    await button('Add', field('Variables')).click()
    await field('Variables 3: name').pressSequentially('DB_HOST')
    await call('tasks.disable', { names: ['a'] })
    await row('a').getByRole('switch', { checked: false }).waitFor()
    await button('Keep my edits').click()
    await save()
    const { command, env } = await stored()
    expect([command, env]).toEqual(['echo a', { A: '1', B: 'mine', DB: 'theirs', DB_HOST: '' }])
  })

  test('keeps its times whole through a second change elsewhere', LONG, async () => {
    const { call, button, field, pane, save, stored } = await editing(
      { command: 'true', cron: '0 3 * * *' },
      /^Environment/,
    )
    await field('At').fill('04:00')
    await call('tasks.set', { name: 'a', cron: '0 5 * * *' })
    await sees(pane, 'Cron expression is now')
    await field('At').fill('03:00')
    await call('tasks.set', { name: 'a', cron: null, every: '2h' })
    await sees(pane, 'Fixed rate is now')
    await button('Keep my edits').click()
    await save()
    const { cron, every } = await stored()
    expect([cron, every]).toEqual(['0 3 * * *', undefined])
  })

  test('has no empty secret, which would wipe the stored one', LONG, async () => {
    const task = { command: 'true', env: { A: '1' }, secrets: { K: 'first-value' } }
    const { button, field, pane } = await editing(task, /^Environment/)
    await field('Secrets 1: name').waitFor()
    await button('Remove Secrets 1').click()
    await button('Add', field('Secrets')).click()
    await field('Secrets 1: name').fill('K')
    await button('Save').click()
    await sees(pane, 'K needs a value')
  })

  test('is merged by entry with a change made elsewhere, and asks before it replaces a secret', LONG, async () => {
    const task = { command: 'true', env: { A: '1' }, secrets: { K: 'first-value', L: 'first-value' } }
    const { call, button, field, pane, save, stored } = await editing(task, /^Environment/)
    await field('Variables 1: value').fill('mine')
    await field('Secrets 1: value').fill('my-value')
    await call('tasks.set', { name: 'a', env: { B: '2' }, secrets: { L: 'their-value' } })
    await soon(() => field('Variables 2: value').inputValue()).toBe('2')
    expect(await button('Save').isEnabled()).toBe(true)
    await call('tasks.set', { name: 'a', env: { C: '3' }, secrets: { K: 'their-value' } })
    await sees(pane.getByRole('alert'), /Secrets: K is now/)
    await button('Keep my edits').click()
    await save()
    expect((await stored()).env).toEqual({ A: 'mine', B: '2', C: '3' })
  })

  test('outlasts a slow save', LONG, async () => {
    const { page, button, field, pane, save, stored } = await editing({ command: 'true' }, /^Group/)
    let release = () => {}
    const released = new Promise<void>((resolve) => (release = resolve))
    await page.route('**/v1/tasks.update', (route) => released.then(() => route.continue()))
    await field('Group').fill('first')
    await button('Save').click()
    await field('Description').fill('typed meanwhile')
    release()
    await sees(page.getByRole('status'), 'not saved yet')
    await sees(pane, 'Unsaved')
    await save()
    expect(await stored()).toMatchObject({ group: 'first', description: 'typed meanwhile' })
  })

  test('is the whole schedule: nothing stays in force unseen', LONG, async () => {
    const { call, button, field, pane, heading } = await openInBrowser()
    const [cron, second] = [field('Cron expression'), field('Cron expression 2')]
    await button('New task').click()
    await field('Name').fill('a')
    await field('Command').fill('true')
    await pane.getByRole('button', { name: /^Other triggers/ }).click()
    await field('Fixed rate').fill('45m')
    await soon(() => cron.inputValue()).toBe('')
    await field('Fixed rate').clear()
    await soon(() => cron.inputValue()).toBe('0 9 * * *')

    await field('At').clear()
    await button('Save').click()
    await sees(pane, 'day or time is not filled in')
    await field('At').fill('07:00')
    await button('Add another expression').click()
    await second.fill('0 25 * * *')
    await soon(() => second.getAttribute('aria-invalid')).toBe('true')
    expect(await cron.getAttribute('aria-invalid')).not.toBe('true')
    await second.fill('0 20 * * *')
    await field('Fixed rate').fill('45m')
    await field('Repeat').selectOption('Not by the clock')

    await pane.getByRole('button', { name: /^Conditions/ }).click()
    await field('Wait for mains power').check()
    await button('Test run').click()
    await sees(pane, 'does not wait for the task’s conditions')
    await pane.getByRole('button', { name: /^Failure/ }).click()
    await field('Retries').fill('1.5')
    await button('Save').click()
    await sees(pane, 'whole number')
    await field('Retries').clear()
    await button('Save').click()
    await heading('a')
    expect(await call('tasks.show', { name: 'a' })).toMatchObject({ next: null, schedule: 'By hand' })
  })

  test('gets no line end from a field that held several lines before', LONG, async () => {
    const task = { command: 'true', env: { CERT: PEM, HOST: 'old', TYPED: PEM, PASTED: PEM } }
    const { page, button, field, heading, stored } = await editing(task, /^Environment/)
    await page.evaluate(() => navigator.clipboard.writeText('token\n'))
    await button('Remove Variables 1').click()
    await field('Variables 2: value').selectText()
    await page.keyboard.type('two\nlines')
    await field('Variables 3: value').selectText()
    await page.keyboard.press('ControlOrMeta+v')
    await page.keyboard.type('!')
    await field('Variables 1: value').fill('new')
    await page.keyboard.press('Enter')
    await heading('a')
    expect((await stored()).env).toEqual({ HOST: 'new', TYPED: 'two\nlines', PASTED: 'token!' })
  })

  test('leaves the other line ends of a text as they were', LONG, async () => {
    const task = { command: 'true', stdin: '--x\r\n\r\na\nb\r\n--x--', env: { A: 'a\r\nb', B: 'a\r\n' } }
    const { page, field, save, stored } = await editing(task, /^Environment/)
    for (const label of ['Standard input', 'Variables 1: value']) {
      await field(label).press('ControlOrMeta+End')
      await page.keyboard.type('\nyz')
    }
    for (const keys of ['ControlOrMeta+a', 'Delete', 'ControlOrMeta+z']) await field('Standard input').press(keys)
    await field('Variables 2: value').fill('all\nnew\n')
    await save()
    expect(await stored()).toMatchObject({ stdin: `${task.stdin}\r\nyz`, env: { A: 'a\r\nb\r\nyz', B: 'all\nnew\n' } })
  })

  test('is undone in its own field, also where a paste changed how many lines that has', LONG, async () => {
    const task = {
      command: 'test "$K" = stored-value # ',
      env: { A: 'one', B: 'a\r\nb', C: 'c' },
      secrets: { K: 'stored-value' },
    }
    const { page, call, field, save, stored } = await editing(task, /^Environment/)
    const paste = async (label: string, text: string, ...then: string[]) => {
      await page.evaluate((text) => navigator.clipboard.writeText(text), text)
      await field(label).focus()
      for (const key of ['a', 'v', ...then]) await page.keyboard.press(`ControlOrMeta+${key}`)
    }
    await field('Command').press('End')
    await page.keyboard.type('typed')
    await paste('Variables 1: value', 'wrong\ntext', 'z', 'z')
    await paste('Variables 2: value', 'wrong', 'z')
    await paste('Variables 3: value', 'right\ntext', 'z', 'Shift+z')
    await page.keyboard.type(' and more')
    await page.keyboard.press('ControlOrMeta+z')
    await page.keyboard.type('!')
    await paste('Secrets 1: value', 'wrong\ntext', 'z')
    await save()
    const env = { A: 'one', B: 'a\r\nb', C: 'right\ntext!' }
    expect(await stored()).toMatchObject({ command: `${task.command}typed`, env })
    expect(await runToEnd({ call }, 'a')).toMatchObject({ status: 'succeeded' })
  })

  test('keeps its CRs through several undos, and through a cut and a paste', LONG, async () => {
    const task = { command: 'true', stdin: 'one\r\ntwo', env: { A: 'a\r\nb' } }
    const { page, field, save, stored } = await editing(task, /^Environment/)
    const press = async (label: string, keys: string) => {
      await field(label).focus()
      for (const key of keys.split(' ')) await page.keyboard.press(key.replace('^', 'ControlOrMeta+'))
    }
    await press('Standard input', '^Home A ^End B ^a Delete ^z ^z')
    await press('Variables 1: value', '^a ^x ^v !')
    await save()
    expect(await stored()).toMatchObject({ stdin: 'Aone\r\ntwo', env: { A: 'a\r\nb!' } })
  })

  test('is never undone from another control, nor from the row that takes its place', LONG, async () => {
    const secrets = { A: 'value-of-a', B: 'value-of-b' }
    const task = { command: 'test "$B" = value-of-b # ', cron: '0 9 * * *', secrets }
    const { page, call, button, field, save, stored } = await editing(task, /^Environment/)
    const undo = () => page.keyboard.press('ControlOrMeta+z')
    await field('Cron expression').selectText()
    await page.keyboard.type('5 5 * * *')
    await field('Command').press('End')
    await page.keyboard.type('typed')
    for (const label of ['Cron expression', 'Cron expression', 'At', 'Repeat', 'Search tasks']) {
      await field(label).focus()
      await undo()
    }
    await field('Secrets 1: value').fill('new-value-of-a')
    await field('Secrets 1: value').clear()
    await button('Remove Secrets 1').click()
    await undo()
    await field('Secrets 1: value').focus()
    await undo()
    await save()
    expect(await stored()).toMatchObject({ command: `${task.command}typed`, cron: task.cron })
    expect(await runToEnd({ call }, 'a')).toMatchObject({ status: 'succeeded' })
  })

  test('goes on in its own row when others come and go elsewhere', LONG, async () => {
    const task = { command: 'true', env: { A: 'a', B: 'b', C: 'c' } }
    const { page, call, field, save, stored } = await editing(task, /^Environment/)
    await field('Variables 2: value').press('End')
    await page.keyboard.type('1')
    await call('tasks.set', { name: 'a', unset: ['env.A'] })
    await soon(() => field('Variables 1: name').inputValue()).toBe('B')
    await page.keyboard.type('2')
    expect(await field('Variables 1: value').inputValue()).toBe('b12')
    await field('Variables 2: value').press('End')
    await page.keyboard.type('3')
    await field('Variables 1: value').fill('b')
    await field('Variables 2: value').focus()
    await call('tasks.set', { name: 'a', env: { D: 'd' }, unset: ['env.B'] })
    await soon(() => field('Variables 1: name').inputValue()).toBe('C')
    await page.keyboard.type('4')
    await field('Variables 2: value').focus()
    await call('tasks.set', { name: 'a', env: { E: 'e' }, unset: ['env.D'] })
    await soon(() => field('Variables 2: name').inputValue()).toBe('E')
    await page.keyboard.type('5')
    await save()
    expect((await stored()).env).toEqual({ C: 'c34', E: 'e' })
  })

  test(
    'gives back the rate that an expression replaced, once that is undone, but not beside another',
    LONG,
    async () => {
      const when = { every: '2d', from: '2040-01-06 09:00' }
      const { page, button, field, save, stored } = await editing({ command: 'true', ...when }, /^Group/)
      await field('Cron expression').pressSequentially('0 9')
      await page.keyboard.press('ControlOrMeta+z')
      await field('Group').fill('g')
      await save()
      expect(await stored()).toMatchObject({ ...when, group: 'g' })

      await button('Edit').click()
      await field('Cron expression').fill('0 9 * * 1')
      await button('Add another expression').click()
      await field('Cron expression 2').fill('0 18 * * 5')
      await field('Cron expression').clear()
      await save()
      const { cron, every } = await stored()
      expect({ cron, every }).toEqual({ cron: '0 18 * * 5' })
    },
  )
})
