import { expect, test } from 'vitest'
import { needs } from '../../support/needs'
import { listen } from '../../support/services'
import { axeFindings, LONG, openInBrowser, sees, soon } from './support'

test.runIf(needs('chromium'))(
  'a first failure offers a channel, which is corrected, tested and watched',
  LONG,
  async () => {
    const { page, call, button, field, open, pane, heading } = await openInBrowser()
    let isUp = true
    const { origin, requests } = await listen(({ url }) =>
      url.pathname !== '/right' ? [404, 'no such hook'] : [isUp ? 200 : 503],
    )
    await call('tasks.add', { name: 'backup', command: 'echo "Fatal: <b>wrong</b> password"; exit 1' })
    await call('runs.start', { task: 'backup' })
    await open('backup')

    await button('Add a channel').click()
    const form = page.getByRole('dialog', { name: 'Add a channel' })
    await field('Kind').selectOption('webhook')
    for (const [url, refusal] of [
      ['example.test', /^must be an address/],
      [`${origin}/wrong`, /HTTP 404.*no such hook/],
    ] as const) {
      await field('URL').fill(url)
      await button('Save and send a test').click()
      await sees(form, refusal)
    }
    expect(await axeFindings(page)).toEqual([])
    await field('URL').fill(`${origin}/right`)
    await field('URL').press('Enter')
    await form.waitFor({ state: 'detached' })
    expect(requests.at(-1)).toMatchObject({ json: { event: 'test' } })
    await button('Add a channel').waitFor({ state: 'detached' })

    isUp = false
    await call('tasks.set', { name: 'backup', command: 'true' })
    await call('runs.start', { task: 'backup' })
    await button('Overview').click()
    await page
      .getByRole('region', { name: 'Needs attention' })
      .getByRole('button', { name: /webhook/ })
      .click()
    await heading('Alerts')
    await sees(pane, /webhook: not yet delivered \(HTTP 503/)
    await sees(pane, 'Its last line: Fatal: <b>wrong</b> password')
    expect(await axeFindings(page)).toEqual([])

    isUp = true
    await button('Send a test').click()
    await sees(pane, 'webhook: delivered')
    await button('backup failed').click()
    await heading('backup')
  },
)

test.runIf(needs('chromium'))('the settings add, change and remove a channel', LONG, async () => {
  const { page, call, button, field, choose } = await openInBrowser()
  await choose('Menu', 'Settings')
  const settings = page.getByRole('dialog', { name: 'Settings' })
  await button('Add a channel', settings).click()
  // Esc closes only the dialog on top, and saves nothing.
  await field('URL').press('Escape')
  await button('Add a channel', settings).click()
  await field('Kind').selectOption('command')
  await field('Name').fill('file')
  await field('Command').fill('echo sent')
  await button('Save and send a test').click()

  // The command is left empty, and so is kept.
  await button('Change file').click()
  await field('Only for the group').fill('backups')
  await page.getByRole('checkbox', { name: /output/ }).check()
  await button('Save and send a test').click()
  await sees(settings, 'Command · the group backups · with output')
  await button('Send a test').click()
  await sees(settings, 'file took the test. sent')

  await button('Remove file').click()
  await button('Remove').click()
  await soon(() => call('channels.list')).toEqual([])
})
