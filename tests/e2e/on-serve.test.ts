import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createBelfry, PATIENTLY } from '../support/belfry'
import { tempFolder } from '../support/folder'
import { hasElectron, spawnApp, startApp } from './support/app'
import { hasDesktop, startDesktop } from './support/screen'
import { LONG, partsOf, willPick } from './window/support'

describe.runIf(hasElectron && hasDesktop())('on a running serve', () => {
  test('the app shows its window and its notifications, outlasts its restart, and ends with it', async () => {
    const desktop = await startDesktop({ tray: false })
    const belfry = createBelfry()
    const server = await belfry.serve()
    await belfry.json(['add', 'flaky', '--command', 'echo "printed by serve"; exit 1'])
    const app = await startApp({ home: belfry.home, env: desktop.env, args: ['--hidden'] })
    await expect
      .poll(async () => (await belfry.api.call('app.open', { task: 'flaky' }).catch(() => null))?.pid, PATIENTLY)
      .toBe(server.status.pid)
    const page = await app.window()

    await belfry.run(['run', 'flaky'])
    await page.getByText('printed by serve', { exact: true }).first().waitFor()
    await desktop.until(() => Number(desktop.run('dunstctl', 'count', 'displayed')))

    const folder = join(tempFolder(), 'stick')
    const path = join(folder, 'saved.log')
    await app.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    }, path)
    const ask = async (name: string, input: object) =>
      JSON.parse(
        await page.evaluate(([name, json]) => (window as any).belfry.call(name, json), [name, JSON.stringify(input)]),
      )
    const [{ id }] = await belfry.json(['runs'])
    expect((await ask('runs.saveLog', { id })).error.message).toMatch(/^could not save saved\.log/)
    mkdirSync(folder)
    await ask('runs.saveLog', { id })
    expect(readFileSync(path, 'utf8')).toBe('printed by serve\n')
    expect((await ask('runs.show', { id: 99 })).error.translations['zh-CN']).toContain('99')
    await ask('tasks.set', { name: 'flaky', group: 'set' })
    expect(await belfry.json(['changes', 'flaky'])).toMatchObject([{ by: 'window' }, { by: 'command' }])

    server.child.kill('SIGKILL')
    await server.ended
    await belfry.serve()
    await belfry.json(['add', 'added-after-restart', '--command', 'true'])
    await page.getByText('added-after-restart').first().waitFor()
    const closed = app.electron.waitForEvent('close')
    await belfry.json(['quit'])
    await closed
  })

  test(
    'the app picks a file for it, and takes over from it with what was typed',
    async () => {
      const belfry = createBelfry()
      const server = await belfry.serve()
      const app = await startApp({ home: belfry.home })
      const page = await app.window()
      const { button, field, choose, heading } = partsOf(page)
      const file = join(tempFolder(), 'tasks.yaml')
      writeFileSync(file, 'tasks: [{ name: picked, command: "true" }]')
      await willPick(app.electron, file)
      await choose('Menu', 'Apply a task file')
      await button('Choose a file…').click()
      await button('Apply').click()

      await button('New task').click()
      await field('Name').fill('typed')
      await field('Command').fill('true')
      server.child.kill('SIGKILL')
      const notice = page.getByText('the app takes over')
      await notice.waitFor()
      await notice.waitFor({ state: 'detached' })
      await button('Save').click()
      await heading('typed')
      expect(await belfry.json(['list'])).toMatchObject([{ name: 'picked' }, { name: 'typed' }])
      expect(await belfry.json(['status'])).toMatchObject({ host: 'desktop' })
      expect(await belfry.json(['changes', 'typed'])).toMatchObject([{ by: 'window' }])
      const closed = app.electron.waitForEvent('close')
      await belfry.json(['quit'])
      await closed
    },
    LONG.timeout,
  )

  test('when it quits, the app asks once about unsaved edits, and keeps them for its return', LONG, async () => {
    const belfry = createBelfry()
    await belfry.serve()
    const app = await startApp({ home: belfry.home })
    const page = await app.window()
    const { button, field, heading } = partsOf(page)
    await button('New task').click()
    await field('Name').fill('typed')
    await field('Command').fill('true')
    let refusedCloses = 0
    page.on('dialog', () => refusedCloses++)
    await app.electron.evaluate(({ dialog }) => {
      const answers: unknown[] = []
      Object.assign(globalThis, { answers })
      Object.assign(dialog, { showMessageBox: () => new Promise((answer) => answers.push(answer)) })
    })
    const questions = () => app.electron.evaluate(() => (globalThis as any).answers.length)

    await belfry.json(['quit'])
    await expect.poll(questions, PATIENTLY).toBe(1)
    await app.electron.evaluate(({ Menu }) => void Menu.getApplicationMenu()!.getMenuItemById('quit')!.click())
    await expect.poll(() => refusedCloses, PATIENTLY).toBe(2)
    await belfry.serve()
    expect(await questions()).toBe(1)
    await app.electron.evaluate(() => (globalThis as any).answers[0]({ response: 0 }))
    await belfry.json(['add', 'later', '--command', 'true'])
    await page.getByText('later').first().waitFor()
    await button('Save').click()
    await heading('typed')
  })

  test('quitting the app leaves serve running, and "belfry open" finds the app', async () => {
    const belfry = createBelfry()
    const { status } = await belfry.serve()
    const app = await spawnApp({ home: belfry.home, args: ['--hidden'] })
    await expect.poll(() => belfry.api.call('app.open').catch(() => null), PATIENTLY).not.toBeNull()
    expect(await belfry.json(['open'])).toMatchObject({ pid: status.pid })
    app.child.kill('SIGTERM')
    expect(await app.exited).toBe(0)
    expect(await belfry.json(['status'])).toMatchObject({ pid: status.pid, quitting: false })
  })
})
