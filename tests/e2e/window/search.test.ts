import { expect, test } from 'vitest'
import { needs } from '../../support/needs'
import { axeFindings, LONG, openInBrowser, sees, soon } from './support'

test.runIf(needs('chromium'))('output is searched across tasks, and a history is filtered', LONG, async () => {
  const { belfry, page, dialog, pane, list, field, open } = await openInBrowser()
  const fails = 'echo fetching; [ $BELFRY_RUN != 2 ] || { echo "ssh: <b>Connection refused</b>"; exit 1; }'
  await belfry.json(['add', 'sync', '--command', fails])
  await belfry.json(['add', 'mail', '--command', 'echo "retrying after connection REFUSED"'])
  for (const name of ['sync', 'sync', 'sync', 'mail']) await belfry.run(['run', name])

  await sees(list, 'mail')
  await page.keyboard.press('f')
  await page.keyboard.type('connection refused')
  await soon(() => dialog.locator('code').allInnerTexts()).toEqual([
    'retrying after connection REFUSED',
    'ssh: <b>Connection refused</b>',
  ])
  expect(await axeFindings(page)).toEqual([])
  await field('Outcome').selectOption('failed')
  await soon(() => dialog.getByRole('listitem').count()).toBe(1)
  await dialog.getByRole('listitem').click()
  await sees(pane, '1 of 1')

  await open('sync')
  await page.getByRole('tab', { name: 'History' }).click()
  const rows = () => pane.getByRole('list', { name: 'History' }).getByRole('listitem').count()
  await soon(rows).toBe(3)
  await field('Outcome').selectOption('succeeded')
  await field('Period').selectOption('day')
  await soon(rows).toBe(2)
  await belfry.run(['run', 'sync'])
  await soon(rows).toBe(3)
  await field('Output contains').fill('refused')
  await sees(pane, 'No run matches')
})

test.runIf(needs('chromium'))('a test run and a removed task’s run are named as such, and open', LONG, async () => {
  const { belfry, page, pane, button, field, open } = await openInBrowser()
  for (const name of ['old', 'kept']) await belfry.json(['add', name, '--command', `echo needle-$BELFRY_TASK`])
  await belfry.run(['run', 'old'])
  await belfry.json(['remove', 'old'])
  await open('kept')
  await button('Edit').click()
  await button('Test run').click()
  await sees(pane, 'needle-kept')
  await button('Cancel').click()
  await page.keyboard.press('f')
  await field('Output contains').fill('needle')
  for (const [name, output] of Object.entries({ 'Test run of kept': 'needle-kept', 'Removed: old': 'needle-old' })) {
    await page.getByRole('listitem').filter({ hasText: name }).click()
    const shown = page.getByRole('dialog', { name })
    await sees(shown.getByRole('log'), output)
    await sees(shown, '1 of 1')
    await button('Close', shown).click()
  }
})
