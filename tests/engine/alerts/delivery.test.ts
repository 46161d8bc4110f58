import { expect, test } from 'vitest'
import { MemoryDisk } from '../support/memory-disk'
import { DAY, HOUR, MINUTE, SECOND, World } from '../support/world'
import { listening } from './support'

const refuse = (): never => {
  throw new Error('connection refused')
}

test('nothing leaves the machine until there is a channel', async () => {
  const world = await World.started()
  await world.add('backup', { every: '1m', command: 'exit 1' })
  await world.pass(5 * MINUTE)
  expect(world.network.attempts).toBe(0)
  expect(await world.call('alerts.list')).toMatchObject([{ deliveries: [{ channel: 'local', status: 'delivered' }] }])
})

test('an alert outlasts being offline, a crash and a sleep, with its id and its time', async () => {
  const { world, payloads, run } = await listening({ heartbeat: 2 * SECOND })
  const tried = new Set<string>()
  world.network.reply = ({ json }) => (tried.add(json.id), refuse())
  await world.add('backup')
  await run('backup', 'exit 1', 10 * MINUTE)
  expect(await world.call('channels.list')).toMatchObject([{ pending: 1, problem: 'connection refused' }])
  await world.crash()
  await world.boot()
  expect((await world.call('app.status')).notices).toEqual([
    'Alerts are not reaching the channel "hook": connection refused',
  ])
  await world.call('app.dismiss')
  await world.pass(10 * MINUTE)
  expect((await world.call('app.status')).notices).toEqual([])
  world.network.reply = () => [200]
  await world.sleep(8 * HOUR)
  expect(payloads()).toMatchObject([{ id: [...tried].join(), at: '2027-01-04T08:00:00.010Z' }])
  expect((await world.call('app.status')).notices).toEqual([])
  expect((await world.call('alerts.list'))[0]!.deliveries[1]).toMatchObject({ status: 'delivered', error: null })
})

test('a channel that hangs holds up no other, is told of after a day, and is given up after a week', async () => {
  const { world, payloads, run, phone } = await listening({ disk: new MemoryDisk().open })
  await phone()
  world.network.reply = ({ url }) => (url.hostname === 'phone.test' ? undefined : [200])
  await world.add('backup')
  await run('backup', 'exit 1')
  expect(payloads()).toHaveLength(1)
  await world.pass(DAY + HOUR)
  expect(payloads()[1]).toMatchObject({ event: 'notice', message: expect.stringContaining('no answer within 30s') })
  await world.pass(6 * DAY)
  const [failed] = await world.call('alerts.list', { task: 'backup' })
  expect(failed!.deliveries.map(({ status }) => status)).toEqual(['delivered', 'delivered', 'expired'])
})

test('500 tasks that fail together are one message on a phone, and 500 to a webhook', async () => {
  const { world, payloads, phone } = await listening({ disk: new MemoryDisk().open })
  const shown = await phone()
  for (let index = 0; index < 500; index++) {
    await world.add(`job ${index}`, { cron: '1 8 * * *', command: 'take 2000 exit 1' })
  }
  await world.pass(5 * MINUTE)
  expect(shown()).toMatchObject([{ title: '500 tasks failed', text: expect.stringContaining('… and 480 more') }])
  expect(new Set(payloads().map(({ id }) => id)).size).toBe(500)
})

test('three alerts at once are three messages, and a backlog of four is one that says when', async () => {
  const { world, run, phone } = await listening()
  const shown = await phone()
  for (const name of 'abc') await world.add(name)
  for (const name of 'abc') await run(name, 'exit 1')
  await world.pass(MINUTE)
  expect(shown().map(({ title }) => title)).toEqual(['a failed', 'b failed', 'c failed'])

  world.network.reply = refuse
  for (const name of 'abc') await run(name, 'take 10', HOUR)
  await run('b', 'exit 7', HOUR)
  world.network.reply = () => [200]
  await world.pass(5 * MINUTE)
  expect(shown().slice(3)).toMatchObject([{ title: '4 alerts, 1 to look into' }])
  expect(shown()[3]!.text).toMatch(
    /^b failed: It exited with code 7\.\na works again.*\nc works again.*\n4 Jan 2027 08:01:03 to 4 Jan 2027 11:01:03 \(UTC\)/,
  )
})

test('a task that flaps is told to a person once an hour, and to a webhook every time', async () => {
  const { world, payloads, run, phone } = await listening({ disk: new MemoryDisk().open })
  const shown = await phone()
  await world.add('wifi')
  for (let count = 0; count < 40; count++) await run('wifi', count % 2 ? 'take 10' : 'exit 1', 3 * MINUTE)
  await world.pass(HOUR)
  expect(payloads()).toHaveLength(40)
  expect(shown()[5]!.text).toContain('once an hour')
  const [third, ...later] = shown().slice(5)
  expect(later.map(({ title }) => title)).toEqual(['wifi works again (10 failures)', 'wifi works again (7 failures)'])
  expect(later[0]!.at - third!.at).toBeGreaterThan(HOUR)
  expect(later[1]!.at - later[0]!.at).toBeGreaterThanOrEqual(HOUR)
  await run('wifi', 'exit 1', 10 * SECOND)
  expect(shown().at(-1)!.title).toBe('wifi failed')
})

test('an alert that the server objects to does not hold up those behind it', async () => {
  const { world, payloads, run } = await listening()
  world.network.reply = ({ json }) => [json.task === 'odd' ? 400 : 200]
  for (const name of ['odd', 'plain']) await world.add(name)
  for (const name of ['odd', 'plain']) await run(name, 'exit 1', 10 * SECOND)
  await world.pass(MINUTE)
  expect(payloads()).toMatchObject([{ task: 'plain' }])
})

test('Retry-After is heeded', async () => {
  const { world, run } = await listening()
  world.network.reply = () => [429, '', { 'retry-after': '600' }]
  await world.add('backup')
  await run('backup', 'exit 1', 9 * MINUTE)
  expect(world.network.attempts).toBe(1)
  await world.pass(MINUTE + 500)
  expect(world.network.attempts).toBe(2)
})

test('a channel that is replaced keeps its backlog, and one that is removed drops it', async () => {
  const { world, run, phone } = await listening()
  await phone()
  world.network.reply = ({ url }) => [url.hostname === 'new.test' ? 200 : 404]
  await world.add('backup')
  await run('backup', 'exit 1', HOUR)
  const hook = { name: 'Hook', kind: 'webhook', url: 'http://new.test/' }
  await expect(world.call('channels.add', hook)).rejects.toThrow('there is already a channel called "hook"')
  await world.call('channels.add', { ...hook, replace: true })
  await world.call('channels.remove', { name: 'phone' })
  await world.pass(SECOND)
  const [{ deliveries }] = (await world.call('alerts.list')) as [any]
  expect(deliveries.map(({ status }) => status)).toEqual(['delivered', 'delivered', 'cancelled'])
  expect((await world.call('app.status')).notices).toEqual([])
})

test('a replacement that gives no URL keeps the old one, unless it is of another kind', async () => {
  const { world } = await listening()
  const hosts: string[] = []
  world.network.reply = ({ url }) => (hosts.push(url.hostname), [200])
  await world.call('channels.add', { name: 'hook', kind: 'webhook', url: 'http://kept.test/', replace: true })
  await world.call('channels.add', { name: 'hook', kind: 'webhook', group: 'backups', replace: true })
  await expect(world.call('channels.add', { name: 'hook', kind: 'ntfy', replace: true })).rejects.toThrow(/^url: /)
  await world.call('channels.test', { name: 'hook' })
  expect(hosts).toEqual(['kept.test'])
  expect(await world.call('channels.list')).toMatchObject([{ kind: 'webhook', group: 'backups' }])
})

test('a quit sends what was being gathered', async () => {
  const { world, run, phone } = await listening()
  const shown = await phone()
  await world.add('backup')
  await run('backup', 'exit 1')
  await world.quit()
  expect(shown()).toHaveLength(1)
})

test('ping reports the start and the last attempt, in order', async () => {
  const { world, run } = await listening()
  const paths = () => world.network.to('hc.test').map(({ url }) => url.pathname + url.search)
  await world.add('backup', { ping: 'https://hc.test/key/backup/?create=1', timeout: '1m' })
  for (const command of ['take 10', 'exit 3', 'exit 300', 'take 1e6']) await run('backup', command, 2 * MINUTE)
  await world.call('tasks.set', { name: 'backup', retries: 2 })
  await run('backup', 'exit 4', 2 * MINUTE)
  const signals = ['0', '3', 'fail', 'fail', '4'].flatMap((end) => ['start', end])
  expect(paths()).toEqual(signals.map((signal) => `/key/backup/${signal}?create=1`))
})

test('a ping that hangs delays no run, is tried again, and shows if it never gets through', async () => {
  const { world, run } = await listening()
  await expect(world.add('backup', { ping: 'hc.test/uuid' })).rejects.toThrow(/^ping: .*https:\/\//)
  await world.add('backup', { ping: 'https://hc.test/uuid' })
  world.network.reply = () => undefined
  await run('backup', 'take 10')
  expect(await world.story('backup')).toEqual(['08:00:00 succeeded'])
  await world.pass(15 * SECOND)
  world.network.reply = () => [200]
  await world.pass(MINUTE)
  expect(world.network.taken.map(({ url }) => url.pathname)).toEqual(['/uuid/0'])

  world.network.reply = () => [200, 'OK (not found)']
  await run('backup', 'take 10', 2 * MINUTE)
  expect((await world.call('app.status')).notices).toEqual([expect.stringMatching(/ping of "backup".*not found/)])
  await world.call('tasks.set', { name: 'backup', ping: null })
  expect((await world.call('app.status')).notices).toEqual([])
})
