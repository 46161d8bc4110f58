import { truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { tempFolder, writeTree } from '../../support/folder'
import { hasElectron, launchApp } from '../support/app'
import { drop, LONG, partsOf, sees, soon, willPick } from './support'

const TASKS = 'tasks: [{ name: tidy, script: bin/tidy.sh }]'

describe.runIf(hasElectron)('files in the window', () => {
  test("a task file's relative paths start from its folder, and pasted ones are refused", LONG, async () => {
    const folder = tempFolder()
    writeTree(folder, { 'dropped/tasks.yaml': TASKS, 'picked/tasks.yaml': TASKS, huge: '' })
    truncateSync(join(folder, 'huge'), 17 * 1024 * 1024)
    const { page, call, electron } = await launchApp()
    const { button, field, choose, dialog } = partsOf(page)
    const script = async () => (await call('tasks.list'))[0]?.script
    const pick = async (name: string) => {
      await willPick(electron, join(folder, name))
      await button('Choose a file…').click()
    }

    await choose('Menu', 'Apply a task file')
    await field('Tasks in YAML or JSON').fill(TASKS)
    await sees(dialog.getByRole('alert'), 'bin/tidy.sh is a relative path')
    await drop(page, join(folder, 'dropped/tasks.yaml'), join(folder, 'picked/tasks.yaml'))
    await sees(dialog.getByRole('alert'), 'one file at a time')
    await drop(page, join(folder, 'dropped/tasks.yaml'))
    await button('Apply').click()
    await soon(script).toBe(join(folder, 'dropped/bin/tidy.sh'))

    await choose('Menu', 'Apply a task file')
    await pick('gone')
    await sees(dialog.getByRole('alert'), 'cannot read')
    await pick('huge')
    await sees(dialog.getByRole('alert'), 'is past the limit of 16 MB')
    await pick('picked/tasks.yaml')
    await button('Apply').click()
    await soon(script).toBe(join(folder, 'picked/bin/tidy.sh'))
  })

  test('a dropped task file opens Apply, and no file takes pasted text away', LONG, async () => {
    const folder = tempFolder()
    writeTree(folder, { 'tasks.yaml': TASKS, 'all.age': '' })
    const { page, call } = await launchApp()
    const { button, field, choose, dialog } = partsOf(page)
    await choose('Menu', 'Apply a task file')
    await field('Tasks in YAML or JSON').fill('tasks: [')
    await page.keyboard.press('Escape')
    await drop(page, join(folder, 'tasks.yaml'))
    await sees(dialog, 'tidy')
    await button('Cancel').click()
    await drop(page, join(folder, 'tasks.yaml'))
    await button('Apply').click()
    await soon(async () => (await call('tasks.list'))[0]?.script).toBe(join(folder, 'bin/tidy.sh'))
    await dialog.waitFor({ state: 'detached' })
    const mayClose = () => page.evaluate(() => dispatchEvent(new Event('beforeunload', { cancelable: true })))
    expect(await mayClose()).toBe(false)
    await choose('Menu', 'Apply a task file')
    expect(await field('Tasks in YAML or JSON').inputValue()).toBe('tasks: [')
    await button('Cancel').click()
    expect(await mayClose()).toBe(true)

    await drop(page, join(folder, 'all.age'))
    await soon(() => field('File').inputValue()).toBe(join(folder, 'all.age'))
  })

  test('an export that cannot be written is said to be so', LONG, async () => {
    const { page, call, electron } = await launchApp()
    const { button, choose } = partsOf(page)
    await call('tasks.add', { name: 'a', command: 'true' })
    const path = join(tempFolder(), 'file', 'tasks.yaml')
    writeFileSync(dirname(path), '')
    await electron.evaluate(({ session, dialog }, path) => {
      session.defaultSession.once('will-download', (_event, item) => item.setSavePath(path))
      Object.assign(dialog, { showMessageBox: async (box: any) => Object.assign(globalThis, { told: box.message }) })
    }, path)
    await choose('Menu', 'Export')
    await button('Save…').click()
    await soon(() => electron.evaluate(() => (globalThis as any).told)).toContain('could not be written')
  })

  test('of several dropped scripts, it says which one it took', LONG, async () => {
    const folder = tempFolder()
    writeTree(folder, { 'a.sh': '', 'b.sh': '', 'c.sh': '' })
    const { page } = await launchApp()
    const { button, field } = partsOf(page)
    await button('Import a crontab').waitFor()
    await drop(page, ...['a.sh', 'b.sh', 'c.sh'].map((name) => join(folder, name)))
    await page.getByText('This task runs a.sh. Save it, then drop the other 2 scripts one at a time.').waitFor()
    expect(await field('Script file').inputValue()).toBe(join(folder, 'a.sh'))
  })

  test('a dropped folder is where the new task runs, and not its script', LONG, async () => {
    const folder = join(tempFolder(), 'photos.json')
    writeTree(folder, { 'a.jpg': '' })
    const { page, call } = await launchApp()
    const { button, field } = partsOf(page)
    await button('Import a crontab').waitFor()
    await drop(page, folder)
    await field('Command').fill('ls')
    await button('Save').click()
    await soon(() => call('tasks.list')).toMatchObject([{ name: 'photos.json', command: 'ls', cwd: folder }])
  })

  test('notices, and the reports of import, apply and export, are in Chinese', LONG, async () => {
    const home = tempFolder()
    writeFileSync(join(home, 'settings.json'), '{ "concurrency": 0 }')
    const { page, call } = await launchApp({ home })
    const { field, choose, dialog } = partsOf(page)
    await call('tasks.add', { name: 'often', command: 'true', every: '1h' })
    await sees(page.getByRole('banner'), 'is passed over')
    await call('config.set', { key: 'language', value: 'zh-CN' })
    await sees(page.getByRole('banner'), '一项设置。concurrency: 不能小于 1')

    await choose('菜单', '导入')
    await dialog.getByRole('textbox').fill('MAILTO=me\n0 9 * * * true')
    await sees(dialog, '第 1 行：Belfry 不用邮件发送输出')
    await page.keyboard.press('Escape')

    await choose('菜单', '应用任务文件')
    await dialog.getByRole('textbox').fill('tasks: 1')
    await sees(dialog, '第 1 行：tasks: 必须是列表')
    await dialog.getByRole('textbox').fill('tasks: [{ name: a, command: x, cron: 0 0 9 ? * 5 }]')
    await sees(dialog.getByRole('region', { name: '将添加' }), /周四.*09:00/)
    await sees(dialog.getByRole('region', { name: '警告' }), /“a”：.*周五/)
    await page.keyboard.press('Escape')

    await choose('菜单', '导出')
    await field('crontab').check()
    await sees(dialog, 'every: cron 不支持固定间隔')
  })
})
