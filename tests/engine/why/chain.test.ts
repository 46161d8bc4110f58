import { expect, test } from 'vitest'
import { MAX_STEPS } from '../../../src-main/engine/why/chain'
import { SECOND, World } from '../support/world'

/** Each step in short: `d blocked: b`, with the steps that it waits for. */
async function round(world: World, name: string) {
  const { steps } = await world.call('tasks.chain', { name })
  return steps.map(({ name, status, after }) => {
    const awaited = after.filter((link) => link.awaited).map(({ from }) => steps.find(({ id }) => id === from)!.name)
    return `${name} ${status}${awaited.length > 0 ? `: ${awaited.join(' ')}` : ''}`
  })
}

test('a chain shows this round, and what each step waits for, the same from every step', async () => {
  const world = await World.started()
  const run = (task: string) => world.call('runs.start', { task })
  await world.add('a', { command: 'take 1000' })
  await world.add('b', { after: ['A'] })
  await world.add('c', { after: ['a'] })
  await world.add('d', { after: ['b', 'c'] })
  await world.add('e', { after: ['d'] })
  await world.add('rescue', { after: ['b:failed'] })
  expect(await round(world, 'a')).toContain('d never: b c')

  await run('a')
  await world.pass(5 * SECOND)
  const good = ['a', 'b', 'c', 'd', 'e'].map((name) => `${name} succeeded`)
  expect(await round(world, 'a')).toEqual([...good, 'rescue blocked: b'])

  await world.call('tasks.set', { name: 'b', command: 'take 10 exit 1' })
  await run('a')
  await world.pass(500)
  const begun = ['a running', 'b pending: a', 'c pending: a', 'd pending: b c', 'e pending: d', 'rescue pending: b']
  expect(await round(world, 'a')).toEqual(begun)
  await world.pass(5 * SECOND)
  const broken = ['a succeeded', 'b failed', 'c succeeded', 'd blocked: b', 'e blocked: d', 'rescue succeeded']
  for (const name of ['a', 'd', 'rescue']) expect(await round(world, name)).toEqual(broken)
  const failure = (await world.runs('b')).at(-1)!
  expect(await world.why('d')).toMatchObject({ run: failure.id })

  await world.call('tasks.set', { name: 'b', command: 'take 10' })
  await run('b')
  await world.pass(5 * SECOND)
  expect(await round(world, 'e')).toEqual([...good, 'rescue blocked: b'])
})

/** a → b → c, where b is slow. */
async function slowMiddle() {
  const world = await World.started()
  await world.add('a', { command: 'take 10' })
  await world.add('b', { after: ['a'], command: 'take 5000' })
  await world.add('c', { after: ['b'], command: 'take 10' })
  async function runFor(time: number) {
    await world.call('runs.start', { task: 'a' })
    await world.pass(time)
  }
  return { world, runFor }
}

test('a step that the last round started late is not shown as part of this one', async () => {
  const { world, runFor } = await slowMiddle()
  await runFor(SECOND)
  await runFor(10 * SECOND)
  expect(await round(world, 'a')).toEqual(['a succeeded', 'b skipped', 'c blocked: b'])

  await runFor(SECOND)
  await world.call('tasks.set', { name: 'a', command: 'take 10 exit 1' })
  await runFor(10 * SECOND)
  expect(await round(world, 'a')).toEqual(['a failed', 'b blocked: a', 'c blocked: b'])
})

test('a step that was off or not there when its turn came does not wait', async () => {
  const { world, runFor } = await slowMiddle()
  await world.call('tasks.disable', { names: ['b'] })
  await runFor(SECOND)
  const passedOver = ['a succeeded', 'b blocked: a', 'c blocked: b']
  expect(await round(world, 'a')).toEqual(passedOver)
  await world.call('tasks.enable', { names: ['b'] })
  expect(await round(world, 'a')).toEqual(passedOver)

  await runFor(10 * SECOND)
  await world.add('d', { after: ['c'] })
  expect(await round(world, 'a')).toEqual(['a succeeded', 'b succeeded', 'c succeeded', 'd blocked: c'])
})

test('a long chain is cut to the nearest steps', async () => {
  const world = await World.started()
  const tasks = Array.from({ length: 200 }, (_, n) => ({
    name: `t${n}`,
    command: 'x',
    after: n ? [`t${n - 1}`] : undefined,
  }))
  await world.call('tasks.apply', { text: JSON.stringify({ tasks }) })
  const { steps, cut } = await world.call('tasks.chain', { name: 't100' })
  expect([steps.length, cut]).toEqual([MAX_STEPS, true])
  expect(steps.map(({ name }) => name)).toEqual(expect.arrayContaining(['t85', 't100', 't115']))
})

test('the run that an answer offers is the one that it speaks of first', async () => {
  const world = await World.started()
  await world.add('a', { cron: '0 * * * *', missed: 'skip' })
  await world.pass(3700 * SECOND)
  await world.sleep(4 * 3600 * SECOND)
  const missed = (await world.runs('a')).at(-1)!
  expect([missed.status, (await world.why('a')).run]).toEqual(['missed', missed.id])
})

test('a run that is told not to start the next steps begins no round', async () => {
  const world = await World.started()
  await world.add('a', { command: 'take 1000' })
  await world.add('b', { after: ['a'], command: 'take 1000' })
  await world.call('runs.start', { task: 'a' })
  await world.pass(5 * SECOND)
  await world.call('runs.start', { task: 'a', noChain: true })
  await world.pass(5 * SECOND)
  expect(await round(world, 'b')).toEqual(['a succeeded', 'b succeeded'])
})

test('of parallel runs, the last to end stands for the round and ranks the task in the timeline', async () => {
  const world = await World.started()
  const idle = Array.from({ length: 50 }, (_, n) => ({ name: `idle${n}`, command: 'take 0', every: '1h' }))
  await world.call('tasks.apply', { text: JSON.stringify({ tasks: idle }) })
  await world.add('a', { command: 'take 5000 exit 1', overlap: 'parallel' })
  await world.add('next', { after: ['a'], command: 'take 10' })
  await world.add('rescue', { after: ['a:failed'], command: 'take 10' })
  await world.call('runs.start', { task: 'a' })
  await world.call('tasks.set', { name: 'a', command: 'take 10' })
  await world.call('runs.start', { task: 'a' })
  const firstLane = async () => (await world.call('runs.timeline', {})).lanes[0]?.task
  await world.pass(SECOND)
  expect(await firstLane()).toBe('a')
  await world.pass(10 * SECOND)
  expect(await firstLane()).toBe('a')
  expect(await round(world, 'a')).toEqual(['a failed', 'next blocked: a', 'rescue succeeded'])
})
