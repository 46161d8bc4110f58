import { execFileSync } from 'node:child_process'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { createBelfry, PATIENTLY } from '../support/belfry'
import { tempFolder } from '../support/folder'
import { needs } from '../support/needs'
import { seeded } from '../support/random'
import { listen } from '../support/services'

/** The whole test is `BELFRY_KILLS=200 npm test -- crash`. */
const KILLS = Number(process.env.BELFRY_KILLS ?? 15)
const PERIOD = 100

test.runIf(needs('sqlite3'))(
  `killed at ${KILLS} random moments, the engine loses no change, doubles no due time or alert, and leaves no run stuck`,
  { timeout: 60_000 + KILLS * 15_000 },
  async () => {
    const random = seeded(7)
    const belfry = createBelfry()
    const { api, home } = belfry
    const witness = join(tempFolder(), 'witness')
    writeFileSync(witness, '')
    const command = `echo "$BELFRY_TASK $BELFRY_DUE_AT $BELFRY_RUN" >> '${witness}'; sleep 0.03`
    const timed = { once: 'skip', all: 'queue', skip: 'parallel' }
    await belfry.json(['config', 'historyPerTask', '100000'])
    for (const [missed, overlap] of Object.entries(timed)) {
      const every = `${missed === 'all' ? 5 * PERIOD : PERIOD}ms`
      await belfry.json([
        'add',
        missed,
        '--command',
        command,
        '--every',
        every,
        '--missed',
        missed,
        '--overlap',
        overlap,
      ])
    }
    await belfry.json(['add', 'next', '--command', command, '--after', 'once', '--overlap', 'queue'])

    const flaky = `${command}; exit $(($(grep -c ^flaky '${witness}') % 2))`
    await belfry.json(['add', 'flaky', '--command', flaky, '--after', 'once', '--overlap', 'queue'])
    await belfry.json(['add', 'silent', '--command', 'true', '--expect', '1s'])
    // The webhook is down in some of the engine's lives. An alert that it reads may still be followed by a kill.
    let isDown = false
    const received = new Map<string, any>()
    const { origin } = await listen(({ json }) => (isDown ? [503] : (received.set(json.id, json), [200])))
    await belfry.json(['channel', 'add', 'hook', '--kind', 'webhook', '--url', origin])

    // The last value that the engine confirmed for each task. One that was sent after it may have been saved too.
    const confirmed = new Map<string, number>()
    let version = 0
    const keepWriting = async () => {
      for (;;) {
        const name = `written-${random.int(1, 30)}`
        await api.call('tasks.add', { name, command: `echo ${++version}`, replace: true })
        confirmed.set(name, version)
      }
    }

    for (let kill = 0; kill < KILLS; kill++) {
      // One in five is killed on its way up, while it recovers from the last.
      const isEarly = random.int(0, 4) === 0
      isDown = random.int(0, 2) === 0
      const sizeBefore = statSync(witness).size
      const server = isEarly ? belfry.start(['serve']) : await belfry.serve()
      const writing = isEarly ? undefined : keepWriting().catch((error) => error.constructor.name)
      if (!isEarly) await vi.waitUntil(() => statSync(witness).size > sizeBefore, PATIENTLY)
      await sleep(random.int(0, 600))
      server.child.kill('SIGKILL')
      await server.ended
      if (writing) expect(await writing).toMatch(/NoAnswerError|NotRunningError/)

      const sql = "pragma integrity_check; select name, substr(command, 6) from tasks where name like 'written-%'"
      const [verdict, ...rows] = execFileSync('sqlite3', ['-readonly', join(home, 'tasks.sqlite'), sql], {
        encoding: 'utf8',
      })
        .trim()
        .split('\n')
      const stored = new Map(rows.map((row) => row.split('|') as [string, string]))
      expect(verdict).toBe('ok')
      expect([...confirmed].filter(([name, value]) => !(Number(stored.get(name)) >= value))).toEqual([])
    }

    isDown = false
    await belfry.serve()
    // On a busy machine, few runs get to their end between the kills.
    await vi.waitUntil(() => [...received.values()].filter(({ task }) => task === 'flaky').length > 1, PATIENTLY)
    await api.call('tasks.disable', { names: Object.keys(timed) })
    await expect
      .poll(() => api.call('runs.list', { statuses: ['queued', 'waiting', 'running'] }), PATIENTLY)
      .toEqual([])
    const runs = (await api.call('runs.list', { limit: 1e6 })).reverse()
    const of = (task: string) => runs.filter((run) => run.task === task)
    const total = (some: typeof runs) => some.reduce((sum, { count = 1 }) => sum + count, 0)

    const lines = readFileSync(witness, 'utf8').trim().split('\n')
    const ran = new Set(lines)
    const lineOf = ({ task, dueAt, id }: (typeof runs)[number]) => `${task} ${dueAt} ${id}`
    const dueTimes = lines.filter((line) => !/^(next|flaky) /.test(line)).map((line) => line.replace(/ \d+$/, ''))
    expect([ran.size, new Set(dueTimes).size]).toEqual([lines.length, dueTimes.length])
    const started = new Set(runs.filter(({ startedAt }) => startedAt).map(lineOf))
    expect(lines.filter((line) => !started.has(line))).toEqual([])
    expect(runs.filter((run) => run.status === 'succeeded' && !ran.has(lineOf(run)))).toEqual([])

    for (const task of Object.keys(timed)) {
      const period = task === 'all' ? 5 * PERIOD : PERIOD
      let next = Date.parse(of(task)[0]!.dueAt)
      const expected = of(task).map(({ count = 1 }) =>
        new Date((next += count * period) - count * period).toISOString(),
      )
      expect(
        of(task).map(({ dueAt }) => dueAt),
        task,
      ).toEqual(expected)
    }
    expect(total(of('next'))).toBe(of('once').filter(({ status }) => status === 'succeeded').length)

    // These never run two at once, so their runs end in the order of their ids.
    const told = (task: string) =>
      [...received.values()].filter((alert) => alert.task === task).map(({ event, run }) => `${event} ${run}`)
    await expect.poll(() => told('silent'), PATIENTLY).toEqual(['overdue null'])
    await expect.poll(() => api.call('channels.list'), PATIENTLY).toMatchObject([{ pending: 0 }])
    for (const task of ['once', 'all', 'next', 'flaky']) {
      const ends = of(task).filter(({ startedAt }) => startedAt)
      const fails = (index: number) => index >= 0 && ends[index]!.status !== 'succeeded'
      const turns = ends.flatMap(({ id }, at) =>
        fails(at) === fails(at - 1) ? [] : `${fails(at) ? 'failed' : 'recovered'} ${id}`,
      )
      expect(told(task), task).toEqual(turns)
    }
    expect(told('flaky').length).toBeGreaterThan(1)
    expect(confirmed.size).toBeGreaterThan(0)
    expect(runs.some(({ status }) => status === 'interrupted')).toBe(true)
    expect((await api.call('app.status')).notices).toEqual([])
  },
)

test('a process that outlives a killed engine is stopped before its task runs again', async () => {
  const belfry = createBelfry()
  const pids = join(tempFolder(), 'pids')
  // A zombie is no copy: nothing may be there to reap it in a container.
  const count = `for pid in $(cat '${pids}'); do ps -o stat= -p $pid; done | grep -vc Z`
  const command = `echo $$ >> '${pids}'; ${count}; exec sleep 600`
  const first = await belfry.serve()
  await belfry.json(['add', 'x', '--command', command, '--every', '500ms'])
  const latestLog = async () => (await belfry.run(['logs', 'x'])).stdout
  await expect.poll(latestLog, PATIENTLY).toBe('1\n')
  first.child.kill('SIGKILL')
  await first.ended

  await belfry.serve()
  const started = async () => (await belfry.api.call('runs.list', { started: true })).map(({ status }) => status)
  await expect.poll(started, PATIENTLY).toEqual(['running', 'interrupted'])
  await expect.poll(latestLog, PATIENTLY).toBe('1\n')
})

test.runIf(needs('flock'))(
  `killed at ${KILLS} random moments, the engine keeps one copy of a service, and keeps to locks, snoozes and retry delays`,
  { timeout: 60_000 + KILLS * 15_000 },
  async () => {
    const random = seeded(11)
    const belfry = createBelfry()
    const folder = tempFolder()
    const witness = join(folder, 'witness')
    writeFileSync(witness, '')
    const say = (text: string) => `echo ${text} >> '${witness}'`
    // The system's lock is the referee: it lasts as long as any process of a run that took it.
    const alone = (lock: string, work: string) =>
      `exec 9> '${folder}/${lock}'; flock -n 9 || ${say('overlap')}; ${say('$BELFRY_TASK')}; ${work}`
    const tasks = [
      { name: 'service', keepAlive: true, command: alone('service', 'sleep 600 & wait') },
      { name: 'a', every: '100ms', lock: 'x', command: alone('x', 'sleep 0.05') },
      { name: 'b', every: '100ms', lock: ['y', 'x'], overlap: 'queue', missed: 'skip', command: alone('x', 'true') },
      { name: 'retried', every: '200ms', retries: 2, retryDelay: '150ms', command: 'exit 1' },
      { name: 'snoozed', every: '100ms', command: say('snoozed') },
    ]
    await belfry.json(['apply', '-'], { input: JSON.stringify({ tasks }) })
    await belfry.json(['snooze', 'snoozed', '--for', '1d'])
    const count = (line: string) =>
      readFileSync(witness, 'utf8')
        .split('\n')
        .filter((each) => each === line).length

    let fullLives = 0
    for (let kill = 0; kill < KILLS; kill++) {
      const isEarly = random.int(0, 4) === 0
      const starts = count('service')
      const server = isEarly ? belfry.start(['serve']) : await belfry.serve()
      if (!isEarly) await vi.waitUntil(() => count('service') > starts, PATIENTLY)
      if (!isEarly) fullLives++
      await sleep(random.int(0, 400))
      server.child.kill('SIGKILL')
      await server.ended
    }

    await belfry.serve()
    const attempts = async () => (await belfry.api.call('runs.list', { task: 'retried', started: true })).reverse()
    await expect.poll(async () => (await attempts()).some(({ attempt }) => attempt === 3), PATIENTLY).toBe(true)
    const waits = (await attempts()).flatMap(({ attempt, startedAt }, index, all) =>
      attempt > 1 && index > 0 ? Date.parse(startedAt!) - Date.parse(all[index - 1]!.endedAt!) : [],
    )
    expect(Math.min(...waits)).toBeGreaterThanOrEqual(150)
    expect([count('overlap'), count('snoozed')]).toEqual([0, 0])
    expect(Math.min(count('service') - fullLives + 1, count('a'), count('b'))).toBeGreaterThan(0)
    await belfry.api.call('tasks.disable', { names: tasks.map(({ name }) => name) })
  },
)
