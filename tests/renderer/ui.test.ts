import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { RUN_STATUSES, TRIGGERS } from '../../src-main/engine/model/run'
import { CATALOGUES } from '../../src-shared/messages/catalogues'
import { FOLDS, KEYS } from '../../src-renderer/tasks/editor/fields'
import { formatDuration, roughly } from '../../src-renderer/ui/format'
import { withLineEndsOf } from '../../src-renderer/ui/line-ends'
import { paced } from '../../src-renderer/ui/paced'
import { seeded } from '../support/random'

const SOURCE = join(import.meta.dirname, '../../src-renderer')

test('every message that the window asks for is in the catalogue', () => {
  const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((file) => /\.(vue|ts)$/.test(file))
  const asked = [
    ...files.flatMap((file) => readFileSync(join(SOURCE, file), 'utf8').match(/(?<=\bt\(')[\w.-]+/g) ?? []),
    ...KEYS.map((key) => `field.${key}.label`),
    ...Object.keys(FOLDS).map((name) => `fold.${name}.defaults`),
    ...RUN_STATUSES.map((status) => `status.${status}`),
    ...TRIGGERS.map((trigger) => `trigger.${trigger}`),
  ]
  expect(asked.length).toBeGreaterThan(200)
  expect(asked.filter((key) => !(key in CATALOGUES.en))).toEqual([])
})

test('a duration has at most two units', () => {
  const durations = [0, 340, 4210, 60_000, 200_500, 90_061_000]
  expect(durations.map((each) => formatDuration(each, 'en'))).toEqual(['0ms', '340ms', '4.2s', '1m', '3m 20s', '1d 1h'])
})

test('a time from now is rounded by a fifth at most', () => {
  const minutes = [1.4, 89, -89, 150, 35 * 60, 60 * 60]
  expect(minutes.map((each) => roughly(each * 60_000).join(' '))).toEqual([
    '84 second',
    '89 minute',
    '-89 minute',
    '3 hour',
    '35 hour',
    '3 day',
  ])
})

test('a flood of calls is ten turns a second, and the last call is never lost', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  let latest = 0
  const seen: number[] = []
  const paint = paced(async () => seen.push(latest))
  while (latest < 1000) {
    latest++
    paint()
    await vi.advanceTimersByTimeAsync(1)
  }
  await vi.runAllTimersAsync()
  expect([seen.length, seen[0], seen.at(-1)]).toEqual([11, 1, 1000])
})

test('a letter that is typed into a text leaves all of its line ends as they were', () => {
  const { below, pick } = seeded(1)
  const shown = (text: string) => text.replaceAll('\r\n', '\n')
  for (let round = 0; round < 500; round++) {
    const parts = Array.from({ length: below(12) }, () => pick(['a', '😀', '\n', '\r\n']))
    const edited = parts.toSpliced(below(parts.length + 1), 0, 'z').join('')
    expect(withLineEndsOf(parts.join(''), shown(edited))).toBe(edited)
  }
  expect(withLineEndsOf('a\r\nb', 'new\ntext')).toBe('new\ntext')
})
