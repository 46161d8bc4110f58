import { expect, test } from 'vitest'
import { needs } from '../../support/needs'
import { LONG, openInBrowser, sees } from './support'

test.runIf(needs('chromium'))('every other Friday is built, and a one-off in words ends as Done', LONG, async () => {
  const { call, button, field, heading, pane, row } = await openInBrowser()
  await button('New task').click()
  await field('Name').fill('payroll')
  await field('Command').fill('true')
  await field('Repeat').selectOption('Every few weeks')
  await field('Starting').fill('2038-01-08')
  await sees(pane, 'Every 2 weeks on Friday at 09:00')
  await button('Save').click()
  await heading('payroll')
  const saved = await call('tasks.show', { name: 'payroll' })
  expect([saved.cron, saved.every, saved.from]).toEqual([undefined, '14d', '2038-01-08 09:00'])

  await button('Edit').click()
  expect(await field('Repeat').inputValue()).toBe('weeks')
  await field('Repeat').selectOption('Not by the clock')
  await pane.getByRole('button', { name: /^Other triggers/ }).click()
  await field('Once at').fill('tomorrow at 5')
  await sees(pane, 'could mean')
  await field('Once at').fill('in 5 seconds')
  await sees(pane, /Once at 2\d{3}-/)
  await button('Save').click()
  await sees(row('payroll'), 'Done')
})

test.runIf(needs('chromium'))(
  'the builder takes a typed year, and a look at another mode loses nothing',
  LONG,
  async () => {
    const { page, call, button, field, heading, pane, open } = await openInBrowser()
    async function edit(name: string, steps: () => Promise<unknown>) {
      await open(name)
      await heading(name)
      await button('Edit').click()
      await steps()
      await field('Command').fill('echo edited')
      await button('Save').click()
      await heading(name)
      return call('tasks.show', { name })
    }
    await call('tasks.add', { name: 'daily', command: 'true', cron: '0 9 * * *', from: '2038-06-01' })
    await call('tasks.add', { name: 'rate', command: 'true', every: '2d', from: '2038-02-01 08:00' })

    const daily = await edit('daily', async () => {
      await field('Repeat').selectOption('days')
      await field('Repeat').selectOption('daily')
    })
    expect([daily.cron, daily.every, daily.from]).toEqual(['0 9 * * *', undefined, '2038-06-01'])
    const rate = await edit('rate', async () => {
      await field('Starting').focus()
      await page.keyboard.type('12252039')
      await sees(pane, '2039')
      await field('Repeat').selectOption('custom')
    })
    expect([rate.every, rate.from]).toEqual(['2d', '2039-12-25 08:00'])
    const weekly = await edit('rate', async () => {
      await field('Repeat').selectOption('custom')
      await field('Cron expression').fill('0 7 * * MON')
    })
    expect([weekly.cron, weekly.every, weekly.from]).toEqual(['0 7 * * MON', undefined, undefined])

    await call('tasks.add', { name: 'twice', command: 'true', cron: ['0 9 * * *', '0 18 * * FRI'] })
    const glanced = await edit('twice', async () => {
      await field('Repeat').selectOption('days')
      await field('Repeat').selectOption('daily')
    })
    expect([glanced.cron, glanced.every]).toEqual([['0 9 * * *', '0 18 * * FRI'], undefined])
    const mixed = await edit('twice', async () => {
      await field('Repeat').selectOption('days')
      await field('Every').selectOption('3')
    })
    expect([mixed.cron, mixed.every]).toEqual(['0 18 * * FRI', '3d'])
  },
)
