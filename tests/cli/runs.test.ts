import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { probe } from '../../src-main/api/probe'
import { CLI, createBelfry, gate, PATIENTLY } from '../support/belfry'
import { tempFolder } from '../support/folder'

/** Of the latest run. Even the first may not have the id 1: a process that is held for too long takes its id with it. */
async function outputSize(api) {
  const [{ id }] = await api.call('runs.list')
  return (await api.call('runs.log', { id, limit: 1 })).size
}

describe.each(['with an engine', 'with none'])('%s', (mode) => {
  async function withTask(command, ...flags) {
    const belfry = createBelfry()
    if (mode === 'with an engine') await belfry.serve()
    await belfry.json(['add', 'job', '--command', command, ...flags])
    return belfry
  }

  test.each(['1MB', '4KB'])('run passes on what a log limit of %s leaves out', async (limit) => {
    const { json, run } = await withTask('seq 3000000')
    await json(['config', 'logLimit', limit])
    const whole = execFileSync('seq', ['3000000'], { encoding: 'utf8', maxBuffer: Infinity })
    const { code, stdout } = await run(['run', 'job'])
    expect([code, stdout.length, stdout === whole]).toEqual([0, whole.length, true])
    expect((await run(['logs', 'job'])).stdout).toContain('bytes left out')
  })

  test.each(['reads on', 'goes away'])('far past the log limit, a run waits until its reader %s', async (then) => {
    const { api, json, start } = await withTask('head -c 50000000 /dev/zero')
    await json(['config', 'logLimit', '1MB'])
    const reader = start(['run', 'job'])
    reader.child.stdout!.pause()
    const printed = () => outputSize(api)
    await expect.poll(printed, PATIENTLY).toBeGreaterThan(4 * 2 ** 20)
    // Unheld, it would be over in less time than these take.
    for (let look = 0; look < 3; look++) expect(await json(['runs'])).toMatchObject([{ status: 'running' }])
    expect(await printed()).toBeLessThan(16 * 2 ** 20)
    if (then === 'reads on') {
      reader.child.stdout!.resume()
      expect((await reader.ended).stdout).toHaveLength(50_000_000)
    } else {
      reader.child.stdout!.destroy()
    }
    await expect.poll(() => json(['runs']), PATIENTLY).toMatchObject([{ status: 'succeeded' }])
  })

  test("a reader that is still behind on one attempt loses none of the next's output", async () => {
    const retry = ['--retries', '1', '--retry-delay', '1ms']
    const { api, json, start } = await withTask('head -c 3000000 /dev/zero; exit 3', ...retry)
    await json(['config', 'logLimit', '1MB'])
    const reader = start(['run', 'job'])
    reader.child.stdout!.pause()
    const statuses = async () => (await api.call('runs.list')).map(({ status }) => status)
    await expect.poll(statuses, PATIENTLY).toEqual(['failed', 'failed'])
    reader.child.stdout!.resume()
    const { code, stdout } = await reader.ended
    expect([code, stdout.length]).toEqual([3, 6_000_000])
  })

  test('run exits with the code of the last attempt that was made', async () => {
    const { api, start } = await withTask('exit 4', '--retries', '1', '--overlap', 'replace')
    const first = start(['run', 'job'])
    await expect.poll(first.stderr, PATIENTLY).toContain('Queued')
    await api.call('runs.start', { task: 'job' })
    await api.call('runs.stop', { task: 'job' })
    expect((await first.ended).code).toBe(4)
  })

  test('an HTTP call that is held up by its reader can still be stopped', async () => {
    const server = createServer((_, response) => response.end(Buffer.alloc(50_000_000))).listen(0, '127.0.0.1')
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const { api, json, start } = await withTask('true')
    await json(['add', 'get', '--url', `http://127.0.0.1:${(server.address() as AddressInfo).port}/`])
    await json(['config', 'logLimit', '1MB'])
    const reader = start(['run', 'get'])
    reader.child.stdout!.pause()
    const printed = () => outputSize(api)
    await expect.poll(printed, PATIENTLY).toBeGreaterThan(4 * 2 ** 20)
    expect(await json(['stop', 'get'])).toMatchObject([{ status: 'stopped' }])
    expect(await printed()).toBeLessThan(16 * 2 ** 20)
    reader.child.stdout!.resume()
  })

  test('run prints only the output and exits with the code; logs frames it on stderr', async () => {
    const { json, run } = await withTask(`printf 'né\\n'; printf '"end' >&2; exit 7`)
    expect((await run(['logs', 'job'])).code).toBe(1)
    const output = 'né\n"end'
    expect(await run(['run', 'job'])).toMatchObject({ code: 7, stdout: output })
    const asJson = await run(['run', 'job', '--json'])
    expect(JSON.parse(asJson.stdout)).toMatchObject({ status: 'failed', exitCode: 7, trigger: 'manual' })

    const [newest, oldest] = await json(['runs', 'job'])
    const log = await run(['logs', 'job'])
    expect(log).toMatchObject({ code: 0, stdout: output })
    expect(log.stderr).toMatch(new RegExp(`^── job, run ${newest.id} \\(manual\\).*printf.*\n── failed after .*7.*\n$`))
    expect(await json(['logs', 'job', '--run', String(oldest.id)])).toEqual({ output, run: oldest })
    expect(await json(['runs', '--limit', '1'])).toEqual([newest])
  })

  test('output arrives while the task runs, and Ctrl-C stops it', async () => {
    const { json, start } = await withTask('echo begun; sleep 600')
    const running = start(['run', 'job'])
    await expect.poll(running.stdout, PATIENTLY).toBe('begun\n')
    running.child.kill('SIGINT')
    expect((await running.ended).code).toBe(130)
    expect(await json(['runs'])).toMatchObject([{ status: 'stopped' }])
  })

  test('a detached run goes on, and can be paused, resumed and followed', async () => {
    const { wait, open } = gate()
    const { json, start } = await withTask(`echo begun; ${wait}; echo done`)
    const { id } = await json(['run', 'job', '--detach'])
    const following = start(['logs', 'job', '-f'])
    await expect.poll(following.stdout, PATIENTLY).toBe('begun\n')
    expect(await json(['pause', 'job'])).toMatchObject([{ id, status: 'paused' }])
    expect(await json(['resume', 'job'])).toMatchObject([{ id, status: 'running' }])
    open()
    expect(await following.ended).toMatchObject({ stdout: 'begun\ndone\n', stderr: expect.stringMatching(/succeeded/) })
  })

  test('stop ends a run, and run then fails', async () => {
    const { json, start } = await withTask(`trap 'exit 0' TERM; echo begun; sleep 600 & wait`)
    const running = start(['run', 'job'])
    await expect.poll(running.stdout, PATIENTLY).toBe('begun\n')
    expect(await json(['stop', 'job'])).toMatchObject([{ status: 'stopped' }])
    expect((await running.ended).code).toBe(1)
  })

  test('a closed pipe ends the command quietly', async () => {
    const { start } = await withTask('head -c 20000000 /dev/zero')
    const running = start(['run', 'job'])
    running.child.stdout!.once('data', () => running.child.stdout!.destroy())
    expect(await running.ended).toMatchObject({ code: 0, stderr: '' })
  })
})

test('run follows retries', async () => {
  const { json, run } = createBelfry()
  await json(['add', 'job', '--retries', '1', '--command', 'echo try $BELFRY_ATTEMPT; [ $BELFRY_ATTEMPT = 2 ]'])
  expect(await run(['run', 'job'])).toMatchObject({ code: 0, stdout: 'try 1\ntry 2\n' })
})

test('run fails, and does not hang, when the engine is killed', async () => {
  const { wait, open } = gate()
  const { json, serve, start } = createBelfry()
  const server = await serve()
  await json(['add', 'job', '--command', `echo begun; ${wait}`])
  const running = start(['run', 'job'])
  await expect.poll(running.stdout, PATIENTLY).toBe('begun\n')
  server.child.kill('SIGKILL')
  expect(await running.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('went away') })
  open()
})

describe('a run with no engine', () => {
  test('lets the task call belfry, counts as no engine, and leaves nothing running', async () => {
    const { home, json, run } = createBelfry()
    const belfry = `"${process.execPath}" "${CLI}"`
    await json(['add', 'inner', '--command', 'echo inner'])
    await json(['add', 'outer', '--command', `${belfry} run inner; ${belfry} status >/dev/null; echo status $?`])
    expect(await run(['run', 'outer'])).toMatchObject({ code: 0, stdout: 'inner\nstatus 1\n' })
    await expect.poll(() => probe(home), PATIENTLY).toBeNull()
  })

  test("neither waits for another command's run nor ends it", async () => {
    const [first, second] = [gate(), gate()]
    const { json, start } = createBelfry()
    await json(['add', 'a', '--command', `echo a; ${first.wait}`])
    await json(['add', 'b', '--command', `echo b; ${second.wait}`])
    const a = start(['run', 'a'])
    await expect.poll(a.stdout, PATIENTLY).toBe('a\n')
    const b = start(['run', 'b'])
    await expect.poll(b.stdout, PATIENTLY).toBe('b\n')
    first.open()
    expect((await a.ended).code).toBe(0)
    second.open()
    expect((await b.ended).code).toBe(0)
  })

  test('several at once each run once', async () => {
    const { json, run } = createBelfry()
    await json(['add', 'job', '--overlap', 'parallel', '--command', 'echo $BELFRY_RUN'])
    const results = await Promise.all(Array.from({ length: 5 }, () => run(['run', 'job'])))
    const ids = (await json(['runs'])).map(({ id }) => `${id}\n`)
    expect(results.map(({ stdout }) => stdout).sort()).toEqual(ids.sort())
  })

  test('gives way to serve once it has finished', async () => {
    const { wait, open } = gate()
    const { home, json, start } = createBelfry()
    await json(['add', 'job', '--command', `echo begun; ${wait}`])
    const running = start(['run', 'job'])
    await expect.poll(running.stdout, PATIENTLY).toBe('begun\n')
    const server = start(['serve'])
    await expect.poll(server.stderr, PATIENTLY).toContain('Waiting for job, which "belfry run" started')
    // A quit would stop the run after a minute.
    expect(await probe(home)).toMatchObject({ quitting: false })
    open()
    expect((await running.ended).code).toBe(0)
    await expect.poll(server.stderr, PATIENTLY).toContain('Belfry is running')
    expect(await json(['runs'])).toMatchObject([{ status: 'succeeded' }])
  })

  test('says why it cannot open the home', async () => {
    const file = join(tempFolder(), 'file')
    writeFileSync(file, '')
    const result = await createBelfry(file).run(['run', 'job'])
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(file) })
  })
})

test('with no engine, a slow reader of logs does not keep the lock', async () => {
  const { json, start } = createBelfry()
  await json(['add', 'job', '--command', 'head -c 3000000 /dev/zero'])
  await json(['run', 'job'])
  const reading = start(['logs', 'job'])
  reading.child.stdout!.pause()
  await expect.poll(reading.stderr, PATIENTLY).toContain('── job')
  await json(['disable', 'job'])
  reading.child.stdout!.resume()
  expect((await reading.ended).stdout).toHaveLength(3_000_000)
})

test('a step that was held up gets the results of the latest round', async () => {
  const { json, serve } = createBelfry()
  await serve()
  await json(['add', 'build', '--command', 'echo "V=$1" >> "$BELFRY_OUTPUT"'])
  await json(['add', 'deploy', '--after', 'build', '--command', 'exit "$BELFRY_IN_V"'])
  await json(['snooze', 'deploy', '--for', '1h'])
  for (const version of ['1', '2', '3']) await json(['run', 'build', '--arg', version])
  expect((await json(['list']))[1]).toMatchObject({ name: 'deploy', current: { status: 'waiting' } })
  await json(['enable', 'deploy'])
  await expect.poll(() => json(['runs', 'deploy', '--status', 'failed']), PATIENTLY).toMatchObject([{ exitCode: 3 }])
})

test("a password in a run's own argument is masked", async () => {
  const { json, run } = createBelfry()
  await json(['add', 'job', '--command', 'echo "to $1"; exit 1'])
  const printed = [await run(['run', 'job', '--arg', 'postgres://app:hunter22@db/x']), await run(['runs', '--json'])]
  expect(printed[0]!.stdout).toBe('to postgres://app:********@db/x\n')
  expect(JSON.stringify(printed)).not.toContain('hunter22')
})

test('a snoozed task that is disabled is listed as disabled', async () => {
  const { json, run } = createBelfry()
  await json(['add', 'job', '--command', 'true', '--every', '1h'])
  await json(['snooze', 'job', '--for', '7d'])
  await json(['disable', 'job'])
  expect((await run(['list'])).stdout).toMatch(/job +disabled/)
})

test('a timer that a function leaves behind cannot change how it ended', async () => {
  const { json, run } = createBelfry()
  const script = join(tempFolder(), 'job.cjs')
  writeFileSync(script, 'exports.job = () => { setTimeout(() => process.exit(0), 1); throw new Error("failed") }')
  await json(['add', 'job', '--script', script, '--function', 'job'])
  expect((await run(['run', 'job'])).code).toBe(1)
})

test('a function is given a run’s arguments as it is given its own', async () => {
  const { json, run } = createBelfry()
  const script = join(tempFolder(), 'job.cjs')
  writeFileSync(script, 'exports.job = (...args) => console.log(JSON.stringify(args))')
  await json(['add', 'job', '--script', script, '--function', 'job'])
  const args = ['42', '"42"', 'text', '{"days":7}', '1798885381000000001'].flatMap((arg) => ['--arg', arg])
  expect((await run(['run', 'job', ...args])).stdout).toBe('[42,"42","text",{"days":7},"1798885381000000001"]\n')
  expect((await run(['run', 'job', '--arg', '[1798885381000000001]'])).stderr).toContain('quotes')
})
