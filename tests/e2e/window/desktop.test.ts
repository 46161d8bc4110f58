import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { tempFolder } from '../../support/folder'
import { closeWindow, hasElectron, launchApp } from '../support/app'
import { hasDesktop, shown, startDesktop } from '../support/screen'
import { LONG, partsOf, sees, soon } from './support'

describe.runIf(hasElectron && hasDesktop())('on a desktop', () => {
  test("each menu's shortcut, on a real keyboard, opens its screen, and an export is copied", LONG, async () => {
    const desktop = await startDesktop({ tray: false })
    const { page, call, electron } = await launchApp({ env: desktop.env })
    const { button, field, heading, names } = partsOf(page)
    const press = (keys: string) => desktop.run('xdotool', 'key', keys)
    await call('tasks.add', { name: 'a', command: 'echo copied' })
    await soon(names).toEqual(['a'])
    await soon(() => page.evaluate(() => document.hasFocus())).toBe(true)

    press('ctrl+n')
    await heading('New task')
    press('ctrl+1')
    await heading('Overview')
    press('ctrl+f')
    await soon(() => field('Search tasks').evaluate((box) => box === document.activeElement)).toBe(true)
    const dialogs = {
      'ctrl+k': 'Command palette',
      'ctrl+comma': 'Settings',
      'ctrl+o': 'Import',
      'ctrl+shift+e': 'Export',
    }
    for (const [keys, name] of Object.entries(dialogs)) {
      press(keys)
      await page.getByRole('dialog', { name }).waitFor()
    }
    await button('Copy').click()
    await soon(() => electron.evaluate(({ clipboard }) => clipboard.readText())).toContain('echo copied')
  })

  test('neither a menu nor closing the window drops what a dialog holds unasked', LONG, async () => {
    const { page, electron } = await launchApp()
    const { button, field, choose, heading } = partsOf(page)
    const fromMenu = (id: string) =>
      electron.evaluate(({ Menu }, id) => void Menu.getApplicationMenu()!.getMenuItemById(id)!.click(), id)
    await choose('Menu', 'Shared variables')
    await field('Value').fill('typed')
    await fromMenu('new-task')
    await button('Keep editing').click()

    page.on('dialog', () => undefined)
    await electron.evaluate(({ dialog }) => {
      const keep = async () => (Object.assign(globalThis, { isAsked: true }), { response: 0 })
      Object.assign(dialog, { showMessageBox: keep })
    })
    await fromMenu('quit')
    await soon(() => electron.evaluate(() => (globalThis as any).isAsked)).toBe(true)
    expect(await field('Value').inputValue()).toBe('typed')

    await fromMenu('new-task')
    await button('Discard').click()
    await heading('New task')
  })

  test('Undo and Redo in the menu do what their keys do, and the keys do it once', LONG, async () => {
    const desktop = await startDesktop({ tray: false })
    const { page, call, electron } = await launchApp({ env: desktop.env })
    const { button, field, open, names } = partsOf(page)
    const fromMenu = (id: string) =>
      electron.evaluate(
        ({ Menu }, id) => void Menu.getApplicationMenu()!.getMenuItemById(id)!.click({ triggeredByAccelerator: true }),
        id,
      )
    await call('tasks.add', { name: 'a', command: 'true' })
    await call('tasks.remove', { name: 'a' })
    await button('New task').first().waitFor()
    await fromMenu('undo')
    await button('Undo').click()
    await soon(names).toEqual(['a'])

    await open('a')
    await button('Edit').click()
    for (const text of ['one', 'two']) await field('Command').fill(text)
    const command = () => field('Command').inputValue()
    await fromMenu('undo')
    await soon(command).toBe('one')
    await fromMenu('redo')
    await soon(command).toBe('two')
    await soon(() => page.evaluate(() => document.hasFocus())).toBe(true)
    desktop.run('xdotool', 'key', 'ctrl+z', 'x')
    await soon(command).toBe('x')
    await fromMenu('undo')
    await soon(command).toBe('one')
  })

  test('closing the window stops its test run', LONG, async () => {
    const desktop = await startDesktop({ tray: false })
    const app = await launchApp({ env: desktop.env })
    const { button, open, pane } = partsOf(app.page)
    await app.call('tasks.add', { name: 'a', command: 'echo begun | rev; sleep 600' })
    await open('a')
    await button('Edit').click()
    await button('Test run').click()
    await sees(pane, 'nugeb')
    await closeWindow(app)
    await soon(async () => (await app.call('runs.list', {}))[0]?.status).toBe('stopped')
  })

  test('a removal is undone after the window was closed and opened again', LONG, async () => {
    const desktop = await startDesktop({ tray: false })
    const app = await launchApp({ env: desktop.env })
    for (const name of ['a', 'b']) await app.call('tasks.add', { name, command: 'true' })
    const before = partsOf(app.page)
    await before.open('a')
    await before.choose('More actions', 'Remove')
    await soon(before.names).toEqual(['b'])
    await closeWindow(app)

    await app.call('app.open', {})
    const page = await app.window()
    const { names, button, dialog } = partsOf(page)
    await soon(names).toEqual(['b'])
    await page.keyboard.press('ControlOrMeta+z')
    await button('Undo', dialog).click()
    await soon(names).toEqual(['a', 'b'])
  })

  test('the templates that promise to tell do', LONG, async () => {
    const desktop = await startDesktop({ tray: false })
    const { page, call } = await launchApp({ env: desktop.env })
    const { button, field, choose, heading, pane } = partsOf(page)
    const site = createServer((_request, response) => response.writeHead(503).end()).listen(0, '127.0.0.1')
    onTestFinished(() => void site.close())
    await once(site, 'listening')
    const programs = tempFolder()
    writeFileSync(join(programs, 'df'), '#!/bin/sh\necho header; echo disk 100 93 7 93% /\n', { mode: 0o755 })

    await pane.getByRole('button', { name: /^Watch disk space/ }).click()
    await button('Save').click()
    await heading('Watch disk space')
    await call('tasks.set', { name: 'Watch disk space', env: { PATH: `${programs}:${process.env.PATH}` } })
    await button('Run now').click()
    await sees(pane.getByRole('log'), '93% used')
    await soon(() => shown(desktop)).toEqual([expect.stringMatching(/^Watch disk space failed\n.*93% used/s)])

    await button('New task').click()
    await choose('Templates', 'Check a website')
    await soon(() => field('Name').inputValue()).toBe('Check a website')
    await field('URL').fill(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`)
    await button('Save').click()
    await heading('Check a website')
    await call('tasks.set', { name: 'Check a website', retryDelay: '100ms' })
    await pane.getByRole('button', { name: /^Run/ }).click()
    await soon(() => shown(desktop).slice(1)).toEqual([expect.stringMatching(/^Check a website failed\n.*503/s)])
  })
})
