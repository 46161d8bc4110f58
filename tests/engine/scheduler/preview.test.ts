import { expect, test } from 'vitest'
import { MINUTE, World } from '../support/world'

const SCHEDULES = [
  { cron: '0 9 * * *', jitter: '2h' },
  { every: '10m' },
  { every: '10m', jitter: '5m' },
  { every: '45m', initialDelay: '20m' },
  { delay: '10m' },
]

test.each(SCHEDULES)('the preview of an edit to %o gives the times that saving it leads to', async (stored) => {
  const world = await World.started()
  for (const [index, when] of SCHEDULES.entries()) {
    const name = `x${index}`
    const { id, revision } = await world.add(name, stored)
    if (index % 2 === 1) await world.call('tasks.snooze', { name, for: '2h' })
    await world.pass(13 * MINUTE)
    const { next } = await world.call('schedule.preview', { when, id, count: 5 })
    const saved = await world.call('tasks.update', { id, revision, task: { name, command: 'true', ...when } })
    expect(next, JSON.stringify(when)).toEqual(saved.upcoming)
  }
})

test('a new task has no share of its jitter yet, and its preview says so', async () => {
  const world = await World.started()
  expect(await world.call('schedule.preview', { when: SCHEDULES[0], count: 1 })).toMatchObject({
    next: ['2027-01-04T09:00:00.000Z'],
    warnings: [expect.stringContaining('by up to 2h')],
  })
})
