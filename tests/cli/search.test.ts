import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createBelfry } from '../support/belfry'
import { tempFolder } from '../support/folder'

test('runs finds output by text and time, with an engine and without, and logs needs no name', async () => {
  const belfry = createBelfry()
  await belfry.serve()
  const file = join(tempFolder(), 'output')
  await belfry.json(['add', 'job', '--command', `cat '${file}'`])
  await belfry.json(['config', 'logLimit', '1MB'])
  const printing = async (output: string) => {
    writeFileSync(file, output)
    const { id } = await belfry.api.call('runs.start', { task: 'job' })
    return (await belfry.api.call('runs.wait', { id })).run
  }
  const filler = (bytes: number) => 'filling\n'.repeat(bytes / 8)
  const first = await printing('ok\r\n\x1b[31mÉCHEC\x1b[0m: Disk [a.*] full\r\néchec: disk again\n')
  await printing('')
  // Across two pieces of the reading, and then in the part of a log that is past its limit.
  const second = await printing(`${filler(256 * 1024 - 8)}an échec: disk, split\n${filler(8000)}`)
  const third = await printing(`${filler(3_000_000)}last échec: DISK`)

  const found = async (...flags: string[]) =>
    (await belfry.json(['runs', ...flags])).map(({ id, match }: any) => [id, match])
  const all = [
    [third.id, 'last échec: DISK'],
    [second.id, 'an échec: disk, split'],
    [first.id, 'ÉCHEC: Disk [a.*] full'],
  ]
  expect(await found('--grep', 'échec: disk')).toEqual(all)
  expect(await found('job', '--grep', 'échec', '--limit', '1')).toEqual([all[0]])
  await belfry.json(['quit'])
  expect(await found('--grep', '[a.*]')).toEqual([all[2]])
  expect(await found('--grep', 'not there')).toEqual([])
  expect(await found('--grep', 'échec', '--since', second.dueAt, '--until', second.dueAt)).toEqual([all[1]])
  expect([(await found('--since', '1 hour ago')).length, await found('--until', '2 days ago')]).toEqual([4, []])
  expect((await belfry.run(['runs', '--grep', 'split'])).stdout).toMatch(/MATCH\n.*disk, split/)
  expect((await belfry.run(['logs', '--run', `${first.id}`])).stdout).toContain('disk again')

  for (const [flags, cause] of [
    [['runs', '--grep', ''], 'is empty'],
    [['runs', '--since', 'whenever'], 'since'],
    [['runs', '--since', '1 hour ago', '--until', '2 hours ago'], 'is before'],
    [['logs'], '--run'],
  ] as const) {
    expect(await belfry.run([...flags])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
  }
})
