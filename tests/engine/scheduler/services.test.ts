import { describe, expect, test } from 'vitest'
import { activityOf } from '../../../src-main/commands/activity'
import { HOUR, MINUTE, SECOND, World } from '../support/world'

async function withService(command = 'take 1e9', fields = {}) {
  const world = await World.started()
  await world.add('svc', { keepAlive: true, command, ...fields })
  await world.pass(SECOND)
  return world
}

const statuses = async (world: World) => (await world.runs('svc')).map(({ status }) => status)

/** Makes a call that answers only once a pretend process has ended. */
async function through(world: World, name: 'runs.stop' | 'runs.restart') {
  const [answer] = await Promise.all([world.call(name, { task: 'svc' }), world.pass(SECOND)])
  return answer
}

describe('a service', () => {
  test('that ends soon is started again after 100 ms, doubling to a minute', async () => {
    const world = await withService('take 10')
    await world.pass(5 * MINUTE)
    const waits = world.starts.slice(1).map(({ at }, index) => at - world.starts[index]!.at - 10)
    expect(waits.slice(0, 12)).toEqual([100, 200, 400, 800, 1600, 3200, 6400, 12_800, 25_600, 51_200, 60_000, 60_000])
  })

  test('that was up a minute is started again at once, and its restarts are counted', async () => {
    const world = await withService('take 60000 exit 3')
    await world.pass(2 * MINUTE)
    expect(world.starts.map(({ at }) => at - world.starts[0]!.at)).toEqual([0, 60_000, 120_000])
    expect(await world.call('tasks.show', { name: 'svc' })).toMatchObject({
      schedule: 'Kept running',
      service: { restarts: 2, stopped: false },
      current: { status: 'running', trigger: 'service' },
    })
  })

  test('fails at its fifth quick end, with any exit code, and recovers after a minute up', async () => {
    const world = await World.started()
    const outcomes: string[] = []
    world.engine.events.on('outcome', ({ task, status }) => task === 'svc' && outcomes.push(status))
    await world.add('svc', { keepAlive: true, command: 'take 10' })
    await world.add('page', { after: 'svc:failed' })
    await world.pass(SECOND)
    expect([world.startsOf('svc').length, outcomes]).toEqual([4, []])
    await world.pass(HOUR)
    await world.quit()
    await world.boot()
    await world.pass(HOUR)
    expect([outcomes, world.startsOf('page')]).toEqual([['failed'], ['08:00:01']])
    world.engine.events.on('outcome', ({ status }) => outcomes.push(status))
    await world.call('tasks.set', { name: 'svc', command: 'take 1e9' })
    await world.pass(5 * MINUTE)
    expect(outcomes).toEqual(['failed', 'succeeded'])
  })

  test('that failed, and was disabled to be mended, recovers after a minute up', async () => {
    const world = await World.started()
    const outcomes: string[] = []
    world.engine.events.on('outcome', ({ status }) => outcomes.push(status))
    await world.add('svc', { keepAlive: true, command: 'take 10' })
    await world.pass(MINUTE)
    await world.call('tasks.disable', { name: 'svc' })
    await world.call('tasks.set', { name: 'svc', command: 'take 1e9' })
    await world.call('tasks.enable', { name: 'svc' })
    await world.pass(2 * MINUTE)
    expect(outcomes).toEqual(['failed', 'succeeded'])
    expect(await world.call('tasks.show', { name: 'svc' })).toMatchObject({ failure: null })
  })

  test('that keeps exiting with 0 reads as failed, however little history is kept', async () => {
    const world = await withService('take 10')
    await world.call('config.set', { key: 'historyPerTask', value: 2 })
    await world.pass(10 * MINUTE)
    expect(await world.call('tasks.show', { name: 'svc' })).toMatchObject({ failure: { status: 'failed' } })
  })

  test('counts as running, however low the limit on runs at once', async () => {
    const world = await withService()
    await world.add('other', { keepAlive: true, command: 'take 1e9' })
    await world.call('config.set', { key: 'concurrency', value: 1 })
    await world.pass(SECOND)
    expect(await activityOf(world.engine)).toMatchObject({ running: 2 })
  })

  test('has a why that says how it ended, and when it starts again', async () => {
    const world = await withService('take 10 exit 3')
    const { answer, remedy } = await world.why('svc')
    expect(answer).toMatch(/exited with code 3\. It ended within a minute, and is started again at 08:00:01/)
    expect(remedy).toContain('belfry logs svc')
  })

  test('that is up is not taken for a hung run after a needless start by hand', async () => {
    const world = await withService()
    await world.call('runs.start', { task: 'svc' })
    expect(await world.why('svc')).toMatchObject({
      answer: expect.stringMatching(/^It has been running/),
      remedy: null,
    })
  })

  test('stays down after a stop, also through an edit, until it is run or Belfry starts again', async () => {
    const world = await withService()
    await through(world, 'runs.stop')
    await world.call('tasks.set', { name: 'svc', description: 'a tunnel' })
    await world.pass(HOUR)
    expect(await statuses(world)).toEqual(['stopped'])
    expect((await world.why('svc')).answer).toContain('stays down')
    await world.call('runs.start', { task: 'svc' })
    await world.pass(SECOND)
    await through(world, 'runs.stop')
    await world.quit()
    await world.boot()
    expect(await statuses(world)).toEqual(['stopped', 'stopped', 'running'])
  })

  test('stays down when its removal is undone after a stop, but not when it is enabled after one', async () => {
    const world = await withService()
    await through(world, 'runs.stop')
    await world.call('tasks.remove', { name: 'svc' })
    await world.call('tasks.undo', {})
    await world.pass(MINUTE)
    expect(await statuses(world)).toEqual(['stopped'])
    await world.call('tasks.disable', { name: 'svc' })
    await world.call('runs.start', { task: 'svc' })
    await through(world, 'runs.stop')
    await world.call('tasks.enable', { name: 'svc' })
    await world.pass(SECOND)
    expect(await statuses(world)).toEqual(['stopped', 'stopped', 'running'])
  })

  test('stays down when it is stopped between two starts', async () => {
    const world = await withService('take 10')
    await through(world, 'runs.stop')
    await world.pass(HOUR)
    expect(world.starts).toHaveLength(4)
  })

  test('takes an edit at its next start, which restart brings about, and is still kept alive then', async () => {
    const world = await withService()
    await world.call('tasks.set', { name: 'svc', command: 'take 70000' })
    await world.pass(SECOND)
    expect(world.starts).toHaveLength(1)
    await through(world, 'runs.restart')
    await world.pass(71 * SECOND)
    expect(world.starts.map(({ command }) => command)).toEqual(['take 1e9', 'take 70000', 'take 70000'])
  })

  test('stays down if it is stopped while a restart waits for its end', async () => {
    const world = await withService()
    const restart = world.call('runs.restart', { task: 'svc' }).catch(({ code }) => code)
    await through(world, 'runs.stop')
    await world.pass(MINUTE)
    expect([await restart, await statuses(world)]).toEqual(['conflict', ['stopped']])
  })

  test('is stopped at once by disable and by a quit', async () => {
    const world = await withService()
    await world.call('tasks.disable', { name: 'svc' })
    await world.pass(MINUTE)
    await world.call('tasks.enable', { name: 'svc' })
    await world.pass(SECOND)
    const before = world.clock.now()
    await world.quit()
    expect(world.clock.now() - before).toBeLessThan(SECOND)
    await world.boot({ scheduling: false })
    expect(await statuses(world)).toEqual(['stopped', 'stopped'])
  })

  test('that loses its keepAlive is not started again', async () => {
    const world = await withService('take 10')
    await world.call('tasks.set', { name: 'svc', unset: ['keepAlive'] })
    await world.pass(HOUR)
    expect(world.starts).toHaveLength(4)
  })

  test('has one copy after a crash, which is no failure of its own', async () => {
    const world = await withService()
    await world.add('page', { after: 'svc:failed' })
    await world.crash()
    await world.boot()
    await world.pass(MINUTE)
    expect(await statuses(world)).toEqual(['interrupted', 'running'])
    expect([world.orphans, world.startsOf('page')]).toEqual([[world.starts[0]!.runId], []])
  })

  test('takes no slot, and each start waits for its conditions and for a paused scheduler', async () => {
    const world = await World.started()
    await world.call('config.set', { key: 'concurrency', value: 1 })
    await world.add('first', { command: 'take 20000' })
    await world.call('runs.start', { task: 'first' })
    await world.add('svc', { keepAlive: true, command: 'take 60000', require: { power: 'ac' } })
    await world.add('later', { at: '2027-01-04 08:00:30' })
    await world.pass(40 * SECOND)
    world.machine.state.mains = false
    await world.pass(MINUTE)
    await world.call('scheduler.pause')
    world.machine.state.mains = true
    await world.pass(20 * SECOND)
    await world.call('scheduler.resume')
    await world.pass(SECOND)
    expect([world.startsOf('svc'), world.startsOf('later')]).toEqual([['08:00:00', '08:02:00'], ['08:00:30']])
  })

  test('stops for a snooze, and is back at its end', async () => {
    const world = await withService()
    await world.call('tasks.snooze', { name: 'svc', until: '09:00' })
    await world.pass(2 * HOUR)
    expect(world.startsOf('svc')).toEqual(['08:00:00', '09:00:00'])
    expect(await statuses(world)).toEqual(['stopped', 'running'])
  })

  test.each([
    { cron: '* * * * *' },
    { on: 'wake' },
    { timeout: '1m' },
    { retries: 1 },
    { overlap: 'queue' },
    { lock: 'x' },
  ])('refuses %o', async (fields) => {
    const world = await World.started()
    await expect(world.add('svc', { keepAlive: true, ...fields })).rejects.toThrow(
      `${Object.keys(fields)[0]}: does not go with keepAlive`,
    )
    expect(await world.call('tasks.list')).toEqual([])
  })
})
