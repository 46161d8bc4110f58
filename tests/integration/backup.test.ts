import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createBelfry, PATIENTLY } from '../support/belfry'
import { filesHolding, tempFolder, writeTree } from '../support/folder'
import { needs } from '../support/needs'

const PASSPHRASE = 'correct horse 电池'

/** A user with a home folder and a Belfry of their own. */
function machine() {
  const [belfry, home] = [createBelfry(), tempFolder()]
  const env = { HOME: home }
  return {
    belfry,
    home,
    json: (...args: string[]) => belfry.json(args, { env, input: `${PASSPHRASE}\n` }),
    run: (input: string, ...args: string[]) => belfry.run(args, { env, input }),
    serve: () => belfry.serve([], { env }),
  }
}

const REPORT = '#!/bin/sh\necho "$PW $SHARED $1" | rev\n'

test('everything moves to another machine, where nothing runs until it is resumed, and nothing is made up for', async () => {
  const [old, fresh] = [machine(), machine()]
  const file = join(tempFolder(), 'belfry.age')
  writeTree(old.home, { 'report.sh': REPORT })
  writeTree(fresh.home, { 'report.sh': REPORT })
  await old.json('var', 'set', 'SHARED', 'shared-secret', '--secret')
  await old.json(
    'channel',
    'add',
    'hook',
    '--kind',
    'webhook',
    '--url',
    'http://127.0.0.1:9/channel-secret',
    '--group',
    'none',
  )
  await old.json('config', 'historyPerTask', '77')
  await old.json(
    'add',
    'report',
    '--script',
    '~/report.sh',
    '--arg',
    `${old.home}/data`,
    '--secret',
    'PW=own-secret',
    '--vars',
    'SHARED',
  )
  await old.json('set', 'report', '--every', '7d')
  await old.json('add', 'lost', '--script', '~/lost.sh')
  await old.json(
    'add',
    'often',
    '--command',
    `ls ${old.home}/. host:${old.home} || true`,
    '--every',
    '1s',
    '--missed',
    'all',
  )
  const ran = await old.json('run', 'report')
  const { next } = await old.json('show', 'report')
  expect(await old.json('backup', 'create', file, '--logs')).toMatchObject({
    tasks: 3,
    variables: 1,
    channels: 1,
    runs: 1,
  })
  expect(statSync(file).mode & 0o777).toBe(0o600)

  await fresh.serve()
  expect(await fresh.json('backup', 'restore', file)).toMatchObject({
    missing: [{ task: 'lost', path: join(fresh.home, 'lost.sh') }],
    commandsToCheck: ['often'],
    setAside: null,
  })
  expect(await fresh.json('status')).toMatchObject({ paused: true })
  expect(await fresh.json('show', 'report')).toMatchObject({
    next,
    script: join(fresh.home, 'report.sh'),
    lastRun: { id: ran.id },
  })
  expect((await fresh.json('show', 'often')).command).toBe(`ls ${fresh.home}/. host:${old.home} || true`)
  expect((await fresh.json('changes', 'report')).map(({ kind }: any) => kind)).toEqual(['changed', 'added'])
  expect([await fresh.json('config', 'historyPerTask'), (await fresh.json('channel', 'list')).length]).toEqual([77, 1])
  const output = async (...args: string[]) => [...(await fresh.run('', ...args)).stdout].reverse().join('')
  expect(await output('logs', 'report')).toContain(`own-secret shared-secret ${old.home}/data`)
  expect(await output('run', 'report')).toContain(`own-secret shared-secret ${fresh.home}/data`)
  expect(filesHolding(fresh.belfry.home, 'own-secret', 'shared-secret', 'channel-secret')).toEqual([])

  expect(await fresh.json('runs', 'often')).toEqual([])
  const resumedAt = new Date().toISOString()
  await fresh.json('resume', '--all')
  await expect.poll(() => fresh.json('runs', 'often'), PATIENTLY).not.toEqual([])
  expect((await fresh.json('runs', 'often')).filter(({ dueAt }: any) => dueAt < resumedAt)).toEqual([])
}, 180_000)

test('a restore that cannot work changes nothing, and one with --replace keeps what was there', async () => {
  const [old, used] = [machine(), machine()]
  const folder = tempFolder()
  const [file, bad] = [join(folder, 'belfry.age'), join(folder, 'bad')]
  await old.json('add', 'moved', '--command', 'echo packed')
  await old.run('', 'run', 'moved')
  await old.json('backup', 'create', file)
  await used.json('var', 'set', 'REGION', 'north')
  await used.json('add', 'mine', '--command', 'true', '--vars', 'REGION')
  await used.json('run', 'mine')
  const bytes = readFileSync(file)
  const filesNow = () => [readdirSync(used.belfry.home), readFileSync(join(used.belfry.home, 'tasks.sqlite'))]
  await used.json('list')
  const before = filesNow()
  const refusal = async (passphrase: string, ...args: string[]) =>
    (await used.run(passphrase, 'backup', ...args)).stderr

  expect(await refusal(PASSPHRASE, 'restore', file)).toContain('give --replace')
  expect(await refusal('wrong', 'restore', file, '--replace')).toContain('passphrase: is wrong')
  expect(await refusal('', 'create', file)).toContain('passphrase: stdin gave none')
  writeFileSync(bad, bytes.subarray(0, -1))
  expect(await refusal(PASSPHRASE, 'restore', bad, '--replace')).toContain('is damaged or cut short')
  writeFileSync(bad, 'my thesis')
  expect(await refusal(PASSPHRASE, 'restore', bad, '--replace')).toContain('is not a backup')
  expect(await refusal(PASSPHRASE, 'create', bad)).toContain('left as it is')
  expect([filesNow(), readdirSync(folder)]).toEqual([before, ['bad', 'belfry.age']])

  const { setAside } = await used.json('backup', 'restore', file, '--replace')
  expect(existsSync(setAside)).toBe(true)
  expect(await used.json('backup', 'restore', file, '--replace')).toMatchObject({ runs: 0 })
  await used.json('restore', 'mine')
  expect((await used.json('runs')).map(({ id, task }: any) => `${id} ${task}`)).toEqual(['2 moved', '1 mine'])
  expect((await used.json('show', 'mine')).problem).toBeUndefined()
  expect((await used.run('', 'logs', 'moved')).stderr).toContain('left out of a backup')
  expect((await used.run('', 'logs', 'mine')).stderr).not.toContain('left out of a backup')
}, 180_000)

test('a restore makes a version only of what it changes, and undo takes that back and nothing older', async () => {
  const { json, run } = machine()
  const file = join(tempFolder(), 'belfry.age')
  await run('tasks: [{ name: applied, command: "true", secrets: { PW: own-secret } }]', 'apply', '-')
  await json('add', 'mine', '--command', 'echo old')
  await json('backup', 'create', file)
  await json('set', 'mine', '--command', 'echo new')
  await json('backup', 'restore', file, '--replace')
  expect(await json('changes', 'applied')).toHaveLength(1)
  expect(await json('undo')).toMatchObject({ reverted: ['mine'], removed: [] })
  expect((await json('show', 'mine')).command).toBe('echo new')
}, 180_000)

test('undo after a restore takes back nothing that was done on the old machine', async () => {
  const [old, fresh] = [machine(), machine()]
  const file = join(tempFolder(), 'belfry.age')
  await old.run('tasks: [{ name: applied, command: "true" }]', 'apply', '-')
  await old.json('backup', 'create', file)
  await fresh.json('add', 'mine', '--command', 'true')
  await fresh.json('backup', 'restore', file, '--replace')
  expect(await fresh.json('undo')).toMatchObject({ restored: ['mine'], removed: [] })
  await fresh.run('', 'undo')
  expect(await fresh.json('list')).toHaveLength(2)
}, 180_000)

test('the final move after a trial brings the runs since, and all that named the old home follows or is listed', async () => {
  const [old, fresh] = [machine(), machine()]
  const file = join(tempFolder(), 'belfry.age')
  writeTree(old.home, { page: 'first' })
  writeTree(fresh.home, { page: 'second' })
  await old.json('var', 'set', 'REPO', `local:${old.home}/repo`)
  await old.json('channel', 'add', 'file', '--kind', 'command', '--command', `cat >> ${old.home}/alerts`)
  await old.json('add', 'flag', '--script', '~/a.sh', `--arg=--out=${old.home}/data`)
  await old.json('add', 'shared', '--command', 'true', '--vars', 'REPO')
  await old.json('add', 'job', '--command', 'true')
  await old.json('add', 'monitor', '--command', 'cat ~/page', '--notify', 'change')
  for (const name of ['job', 'monitor']) await old.json('run', name)
  await old.json('backup', 'create', file)
  expect(await fresh.json('backup', 'restore', file)).toMatchObject({ commandsToCheck: ['flag', 'shared'] })
  expect((await fresh.json('show', 'flag')).args).toEqual([`--out=${fresh.home}/data`])
  await fresh.json('channel', 'test', 'file')
  expect([old.home, fresh.home].map((home) => existsSync(join(home, 'alerts')))).toEqual([false, true])
  await fresh.json('run', 'monitor')
  expect(await fresh.json('alerts')).toContainEqual(expect.objectContaining({ event: 'changed' }))

  await old.json('run', 'job')
  await old.json('backup', 'create', file)
  await fresh.json('run', 'job')
  expect(await fresh.json('backup', 'restore', file, '--replace')).toMatchObject({ runs: 1 })
  expect(await fresh.json('runs', 'job')).toHaveLength(3)
}, 180_000)

test.runIf(needs('sqlite3'))('an export of a bad row cannot be applied in its place', async () => {
  const { belfry, json, run } = machine()
  await json('add', 'job', '--command', 'true')
  for (const options of ['{"timeout": "1h",}', '{"bdy": "https://a:hunter22@b", "pwd": "hunter22"}']) {
    execFileSync('sqlite3', [join(belfry.home, 'tasks.sqlite'), `update tasks set options = '${options}'`])
    const { stdout } = await run('', 'export')
    expect(stdout).not.toContain('hunter22')
    expect(await run(stdout, 'apply', '-')).toMatchObject({ code: 2, stderr: expect.stringMatching(/options|bdy|pwd/) })
  }
})

test.runIf(needs('age', 'script', 'tar'))('age and tar are enough to get a secret back', async () => {
  const { json } = machine()
  const cwd = tempFolder()
  await json('add', 'a', '--command', 'true', '--secret', 'PW=own-secret')
  await json('backup', 'create', join(cwd, 'belfry.age'))
  // age reads a passphrase only from a terminal.
  execFileSync('script', ['-qec', 'age -d -o belfry.tar belfry.age', '/dev/null'], { cwd, input: `${PASSPHRASE}\n` })
  const tasks = execFileSync('tar', ['-xOf', 'belfry.tar', 'tasks.jsonl'], { cwd }).toString()
  expect(JSON.parse(tasks).fields.secrets).toEqual({ PW: { 'belfry-secret': 'own-secret' } })
})

test('a running Belfry restores the past of a service, the round of a chain and which run ended last', async () => {
  const [old, fresh] = [machine(), machine()]
  const file = join(tempFolder(), 'belfry.age')
  await old.serve()
  const { call } = old.belfry.api
  const runsOf = ({ belfry }: typeof old, task: string) => belfry.api.call('runs.list', { task })
  const statusOf = (task: string) => expect.poll(async () => (await runsOf(old, task))[0]?.status, PATIENTLY)
  await call('tasks.add', { name: 'svc', command: 'sleep 600', keepAlive: true })
  await statusOf('svc').toBe('running')
  await call('runs.restart', { task: 'svc' })
  const gate = join(tempFolder(), 'gate')
  await call('tasks.add', {
    name: 'both',
    command: `until [ -e ${gate} ]; do sleep 0.1; done; false`,
    overlap: 'parallel',
  })
  await call('runs.start', { task: 'both' })
  await statusOf('both').toBe('running')
  await call('tasks.set', { name: 'both', command: 'true' })
  await old.json('run', 'both')
  writeFileSync(gate, '')
  await expect
    .poll(() => call('tasks.show', { name: 'both' }), PATIENTLY)
    .toMatchObject({ failure: { status: 'failed' } })
  await call('tasks.add', { name: 'dump', command: 'true' })
  await call('tasks.add', { name: 'zip', command: 'true', after: 'dump' })
  await call('runs.start', { task: 'dump' })
  await statusOf('zip').toBe('succeeded')
  const { runs } = await old.json('backup', 'create', file)

  // This run moves the ids of those that are restored.
  await fresh.serve()
  await fresh.json('add', 'trial', '--command', 'true')
  await fresh.json('run', 'trial')
  expect(await fresh.json('backup', 'restore', file, '--replace')).toMatchObject({ runs })
  expect((await runsOf(fresh, 'svc')).map(({ status }) => status)).toEqual(['waiting', 'stopped'])
  expect(await fresh.json('show', 'both')).toMatchObject({ failure: { status: 'failed' } })
  const { steps } = await fresh.belfry.api.call('tasks.chain', { name: 'zip' })
  expect(steps.map(({ status }) => status)).toEqual(['succeeded', 'succeeded'])
})

test('a second restore brings the failures since, and hides no later outcome', async () => {
  const [old, fresh] = [machine(), machine()]
  const [first, second] = ['first.age', 'second.age'].map((name) => join(tempFolder(), name))
  const exit = (where: typeof old, code: number) => where.run('', 'run', 'job', '--env', `CODE=${code}`)
  await old.json('add', 'job', '--command', 'exit $CODE')
  await exit(old, 0)
  await old.json('backup', 'create', first)
  await fresh.json('backup', 'restore', first)
  for (const code of [1, 0]) await exit(old, code)
  await old.json('backup', 'create', second)
  await exit(fresh, 7)
  expect(await fresh.json('backup', 'restore', second, '--replace')).toMatchObject({ runs: 2 })
  expect(await fresh.json('show', 'job')).toMatchObject({ failure: { exitCode: 7 }, lastRun: { exitCode: 7 } })
})

test('an export says ~/, and applies on another machine, where its secrets need typing in', async () => {
  const [old, fresh] = [machine(), machine()]
  await old.json(
    'add',
    'a',
    '--script',
    '~/a.sh',
    '--watch',
    '~/in/*.csv',
    '--cwd',
    `${old.home}2`,
    '--secret',
    'PW=own-secret',
  )
  const { stdout } = await old.run('', 'export')
  expect(stdout).toContain('script: ~/a.sh')
  expect(await fresh.run(stdout, 'apply', '-')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('secrets.PW'),
  })
  expect(await fresh.json('show', 'a')).toMatchObject({
    script: join(fresh.home, 'a.sh'),
    watch: [join(fresh.home, 'in/*.csv')],
    cwd: `${old.home}2`,
    problem: expect.stringContaining('secrets.PW'),
  })
})
