import { expect, test } from 'vitest'
import { lastToStart } from '../../../src-shared/last-to-start'
import { notFound } from '../../../src-main/engine/actions/faults'
import { remedyFor } from '../../../src-main/engine/why/remedy'
import { word } from '../../../src-shared/messages/message'
import { DAY, HOUR, MINUTE, SECOND, World } from '../support/world'

type Scene = (world: World) => Promise<unknown>

const scenes: Record<string, [Scene, answer: string, remedy: string | null]> = {
  disabled: [
    async (world) => {
      await world.add('x', { cron: '0 9 * * *', enabled: false })
      await world.sleep(2 * DAY)
    },
    'It has been disabled since Monday 08:00.',
    'belfry enable x',
  ],
  'slept through': [
    async (world) => {
      await world.add('x', { cron: '0 9 * * *' })
      world.clock.jump(2 * HOUR)
      world.engine.refresh()
      await world.pass(SECOND)
    },
    'The machine slept from 08:00 to 10:00, so it ran once on waking. Its last run started at 10:00 and succeeded after 10ms.',
    null,
  ],
  'missed while off': [
    async (world) => {
      await world.add('x', { cron: '30 * * * *', missed: 'skip' })
      await world.quit()
      await world.pass(3 * HOUR)
      await world.boot()
      await world.pass(SECOND)
    },
    '3 runs from 08:30 on were missed, as Belfry was not running from 08:00 to 11:00. It is next due at 11:30.',
    '--missed once',
  ],
  'not running': [
    async (world) => {
      await world.add('x', { cron: '0 9 * * *' })
      await world.quit()
      await world.pass(3 * HOUR)
      await world.boot({ scheduling: false })
    },
    'Belfry is not running (it was last seen at 08:00), so the run due at 09:00 has not started.',
    'belfry serve',
  ],
  overlapped: [
    async (world) => {
      await world.add('x', { every: '1h', command: 'take 1e8', expect: 'never' })
      await world.pass(2 * HOUR + MINUTE)
    },
    'The run due at 10:00 was skipped, as the 09:00 run was still going. It has been running since 09:00.',
    'belfry stop x',
  ],
  'overlapped by a run that then ended': [
    async (world) => {
      await world.add('x', { every: '1h', command: `take ${70 * MINUTE}` })
      await world.pass(2 * HOUR + 20 * MINUTE)
    },
    'The run due at 10:00 was skipped, as the 09:00 run was still going. Its last run started at 09:00 and succeeded after 1h 10m.',
    '--overlap queue',
  ],
  'owed more than can be made up for, and edited since': [
    async (world) => {
      await world.add('x', { cron: '30 * * * *', missed: 'all' })
      await world.sleep(21 * DAY)
      await world.pass(MINUTE)
      await world.call('tasks.set', { name: 'x', missed: 'once' })
    },
    'The machine slept from 4 Jan 2027 08:00 to 08:00, so it made up for 100 runs on waking; 404 earlier runs were missed. Its last run started at 08:00:02 and succeeded after 10ms.',
    null,
  ],
  'part of the way through making up': [
    async (world) => {
      await world.add('x', { cron: '30 * * * *', missed: 'all', command: `take ${MINUTE}` })
      world.clock.jump(5 * HOUR)
      world.engine.refresh()
      await world.pass(90 * SECOND)
    },
    'The machine slept from 08:00 to 13:00, so it made up for 2 runs on waking; 3 more are still queued. It has been running since 13:01.',
    null,
  ],
  'to run at startup': [
    (world) => world.add('x', { on: 'startup' }),
    'It has not run yet. It runs when Belfry first starts after a boot.',
    null,
  ],
  failed: [
    async (world) => {
      await world.add('x', { every: '1h', command: 'take 2000 exit 3' })
      await world.pass(HOUR + MINUTE)
    },
    'Its last run started at 09:00 and failed after 2s: it exited with code 3. It is next due at 10:00.',
    'belfry logs x',
  ],
  waiting: [
    async (world) => {
      world.machine.state.online = false
      await world.add('x', { at: '2027-01-04 08:01', require: { network: true } })
      await world.pass(2 * MINUTE)
    },
    'The run due at 08:01 has not started yet: it is waiting for the network.',
    'belfry run x',
  ],
  paused: [
    async (world) => {
      await world.add('x', { every: '1m' })
      await world.call('scheduler.pause')
    },
    'The scheduler has been paused since 08:00.',
    'belfry resume --all',
  ],
  'upstream failed': [
    async (world) => {
      await world.add("bob's job", { command: 'exit 1' })
      await world.add('x', { after: "bob's job" })
      await world.call('runs.start', { task: "bob's job" })
      await world.pass(SECOND)
    },
    `It runs after "bob's job" succeeds, and "bob's job" failed at 08:00.`,
    String.raw`belfry why 'bob'\''s job'`,
  ],
  'on a holiday': [
    async (world) => {
      await world.sleep(14 * DAY + 2 * HOUR)
      await world.add('x', { cron: '0 17 * * *', calendar: 'workdays:US' })
    },
    'Its calendar leaves today out. It is next due on Tuesday 17:00.',
    null,
  ],
  'not yet due': [
    (world) => world.add('x', { at: '2027-03-01 09:00' }),
    'It has not run yet. It is next due on 1 Mar 2027 09:00.',
    null,
  ],
  'past its time': [
    (world) => world.add('x', { at: '2026-03-01 09:00' }),
    'It has not run yet. Its one time, 1 Mar 2026 09:00, is past.',
    'belfry set x',
  ],
  'added before Belfry ever ran': [
    async (world) => {
      await world.add('x', { cron: '0 9 * * *' })
      await world.quit()
      await world.pass(2 * HOUR)
      await world.boot()
      await world.pass(SECOND)
    },
    'Belfry was not running from 08:00 to 10:00, so it ran once when Belfry started. Its last run started at 10:00 and succeeded after 10ms.',
    'start at login',
  ],
  'slept through, and then waited for mains': [
    async (world) => {
      world.machine.state.mains = false
      await world.add('x', { cron: '0 9 * * *', require: { power: 'ac' } })
      await world.pass(8 * SECOND)
      await world.sleep(2 * HOUR)
      await world.pass(5 * MINUTE)
      world.machine.state.mains = true
      await world.pass(MINUTE)
    },
    'The machine slept from 08:00 to 10:00, so it ran once. Its last run started at 10:05:14 and succeeded after 10ms.',
    null,
  ],
  'left waiting by a Belfry that is not running': [
    async (world) => {
      world.machine.state.online = false
      await world.add('x', { at: '2027-01-04 08:01', require: { network: true } })
      await world.pass(2 * MINUTE)
      await world.quit()
      await world.boot({ scheduling: false })
    },
    'Belfry is not running (it was last seen at 08:02), so the run due at 08:01 has not started.',
    'belfry serve',
  ],
  'to be tried again': [
    async (world) => {
      await world.add('x', { every: '1m', command: 'take 2000 exit 3', retries: 2 })
      await world.pass(MINUTE + 5 * SECOND)
    },
    'Its last run started at 08:01 and failed after 2s: it exited with code 3. Attempt 2 is due at 08:01:12.',
    'belfry logs x',
  ],
  'timed out': [
    async (world) => {
      await world.add('x', { every: '1m', command: 'take 1e6', timeout: '4900ms' })
      await world.pass(MINUTE + 10 * SECOND)
    },
    'Its last run started at 08:01 and timed out after 5s. It is next due at 08:02.',
    'longer timeout',
  ],
  'stopped by hand': [
    async (world) => {
      await world.add('x', { every: '1m', command: 'take 1e6' })
      await world.pass(MINUTE + 900)
      await Promise.all([world.call('runs.stop', { task: 'x' }), world.pass(SECOND)])
    },
    'Its last run started at 08:01 and was stopped by hand after 1s. It is next due at 08:02.',
    null,
  ],
  'cut short by a crash': [
    async (world) => {
      await world.add('x', { cron: '1 8 * * *', command: 'take 1e6' })
      await world.pass(2 * MINUTE)
      await world.crash()
      await world.pass(5 * HOUR)
      await world.boot()
    },
    'Its last run started at 08:01 and was interrupted: Belfry was killed, or the machine went down, during the run. It is next due on Tuesday 08:01.',
    'belfry run x',
  ],
  'after one that is still going': [
    async (world) => {
      await world.add("bob's job", { every: '1m', command: 'take 1e6' })
      await world.add('x', { after: "bob's job" })
      await world.pass(3 * MINUTE)
    },
    `It has not run yet. It runs after "bob's job" succeeds.`,
    'belfry why',
  ],
  'past its until': [
    (world) => world.add('x', { on: 'wake', until: '2027-01-04 07:00' }),
    'It has not run yet. Its schedule ended at 07:00.',
    'belfry set x',
  ],
  'by hand': [
    (world) => world.add('x'),
    'It has not run yet. It has no schedule, so it runs only by hand.',
    'belfry run x',
  ],
  'on an event': [
    (world) => world.add('x', { on: 'unlock' }),
    'It has not run yet. It runs when the screen is unlocked.',
    null,
  ],
}

test.each(Object.entries(scenes))('why, for a task that is %s', async (title, [scene, answer, remedy]) => {
  // Some answers name the very second at which a wake was noticed.
  const world = new World({ heartbeat: 2 * SECOND })
  await world.boot({ scheduling: title !== 'added before Belfry ever ran' })
  await scene(world)
  expect(await world.why('x')).toMatchObject({ answer, remedy: remedy && expect.stringContaining(remedy) })
  // Nothing is left in English but names.
  expect((await world.why('x', 'zh-CN')).answer.replace(/Belfry|bob's job/g, '')).not.toMatch(/[a-z]/i)
})

test.each([
  [{ command: 'source ~/.profile && backup' }, 'source', 'belfry set x --shell bash'],
  [{ script: '/backup.sh' }, '[[', '#!/usr/bin/env bash'],
  [{ command: 'restic backup' }, 'restic', 'Install restic'],
])('a missing program in %o gets the advice that fits it', (fields, program, advice) => {
  const run = { status: 'failed', cause: { kind: 'error', message: notFound(program) } }
  expect(word(remedyFor(run as any, { name: 'x', ...fields } as any, 'x', undefined!)!)).toContain(advice)
})

test('an error that an earlier release stored as English text gets the same advice', () => {
  const advice = (message: unknown) =>
    remedyFor(
      { status: 'failed', cause: { kind: 'error', message } } as never,
      { name: 'x' } as never,
      'x',
      {} as never,
    )
  expect(advice('`rsync` is not on the PATH')).toEqual(advice(notFound('rsync')))
  expect(advice('`rsync` is not on the PATH')).toMatchObject({ id: 'remedy.install', params: { program: 'rsync' } })
})

test('a watch with a debounce says how long a quiet it waits for', async () => {
  const world = await World.started()
  await world.add('sync', { watch: ['/notes'], debounce: '10m' })
  expect((await world.why('sync')).answer).toContain('a file has changed in /notes, and then none has for 10m')
})

test('a service that keeps ending with code 0 is said to be failing', async () => {
  const world = await World.started()
  await world.add('daemon', { keepAlive: true, command: 'take 1' })
  await world.pass(5000)
  expect((await world.why('daemon')).answer).toContain('counts as failing')
})

test('after a snooze, it tells of the last run first, and of the snooze as past', async () => {
  const world = await World.started()
  await world.add('x', { every: '1m' })
  await world.call('tasks.snooze', { name: 'x', for: '7d' })
  await world.pass(150 * SECOND)
  await world.call('tasks.enable', { name: 'x' })
  await world.pass(MINUTE)
  expect((await world.why('x')).answer).toMatch(/^Its last run .* succeeded .* skipped, as the task was snoozed\.$/)
})

test.each([
  ['take 5000 exit 1', 'take 10', 'failed'],
  ['take 5000', 'take 10 exit 1', 'recovered'],
])('of parallel runs, the last to end says whether the task is failing: %s, %s', async (slow, quick, told) => {
  const world = await World.started()
  await world.add('x', { command: slow, overlap: 'parallel' })
  const first = await world.call('runs.start', { task: 'x' })
  await world.call('tasks.set', { name: 'x', command: quick })
  await world.call('runs.start', { task: 'x' })
  await world.pass(10 * SECOND)
  await world.crash()
  await world.boot()
  const { failure, lastRun } = await world.call('tasks.show', { name: 'x' })
  expect((await world.call('alerts.list'))[0]?.event).toBe(told)
  expect(failure?.id).toBe(told === 'failed' ? first.id : undefined)
  const { run, remedy } = await world.why('x')
  expect([lastRun?.id, run]).toEqual([first.id, first.id])
  expect(String(remedy).endsWith(`belfry logs x --run ${first.id}`)).toBe(told === 'failed')

  // Neither a skipped time nor pruning changes that.
  await world.call('tasks.snooze', { name: 'x', for: '1h' })
  await world.call('tasks.set', { name: 'x', every: '1m' })
  await world.pass(90 * SECOND)
  await world.call('config.set', { key: 'historyPerTask', value: 1 })
  await world.call('tasks.enable', { name: 'x' })
  expect((await world.call('tasks.show', { name: 'x' })).failure?.id).toBe(failure?.id)
  expect((await world.why('x')).answer).toMatch(told === 'failed' ? /last run .* failed/ : /last run .* succeeded/)
  expect((await world.call('tasks.chain', { name: 'x' })).steps).toMatchObject([{ run: first.id }])
})

test.each([
  ['take 10', 'take 10 exit 1', 'failed'],
  ['take 10 exit 1', 'take 10', 'succeeded'],
])('a held run that is overtaken by hand has the last word: %s, then %s', async (byHand, later, status) => {
  const world = await World.started()
  await world.add('x', { at: '2027-01-04 08:01', command: byHand })
  await world.call('tasks.snooze', { name: 'x', for: '10m' })
  await world.pass(2 * MINUTE)
  const [held] = await world.call('runs.list', {})
  await world.call('runs.start', { task: 'x' })
  await world.pass(MINUTE)
  await world.call('tasks.set', { name: 'x', command: later })
  await world.pass(10 * MINUTE)
  const { failure, lastRun } = await world.call('tasks.show', { name: 'x' })
  expect(lastRun).toMatchObject({ id: held.id, status })
  expect(failure?.id).toBe(status === 'failed' ? held.id : undefined)
  expect((await world.why('x')).run).toBe(held.id)
  expect(lastToStart(await world.call('runs.list', {}))?.id).toBe(held.id)
})
