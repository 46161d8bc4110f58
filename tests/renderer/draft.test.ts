import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { buildRequest } from '../../src-main/engine/actions/http/request'
import { TASK_KEYS } from '../../src-shared/task/keys'
import { parseTask } from '../../src-main/engine/task/parse'
import { draftOf, editedKeys, fieldsOf, inexactNumber, repeatedName } from '../../src-renderer/tasks/editor/draft'
import { FOLDS, keyOf, KEYS, KINDS } from '../../src-renderer/tasks/editor/fields'
import { clashes as clashesOf, rebase, settle } from '../../src-renderer/tasks/editor/merge'
import { strayKeys } from '../../src-renderer/tasks/editor/strays'

const TASKS = [
  {
    name: 'a',
    command: ' echo a\r\necho b ',
    cron: ['0 9 * * *'],
    on: ['wake'],
    keepAwake: false,
    retries: 0,
    stdin: '',
  },
  { name: 'b', enabled: false, script: '/x.ts', function: 'run', args: [1, '1', '', { a: [null] }], overlap: 'skip' },
  { name: 'c', url: 'http://x/', body: '', params: { n: 1, s: '1' }, headers: {}, shell: 'zsh', description: '' },
  { name: 'd', command: 'x', require: { network: false, path: ['/a'], os: ['linux'] }, env: { A: ' 1\n2' } },
  { name: 'e', command: 'x', every: '1m', initialDelay: '0s', successCodes: [0, -1], secrets: { K: '********' } },
].map(parseTask)

function edit(base: Record<string, unknown>, values: object, kind?: (typeof KINDS)[number]) {
  const draft = draftOf(base)
  return { kind: kind ?? draft.kind, values: { ...draft.values, ...values } }
}
const saved = (base: Record<string, unknown>, values: object) => fieldsOf(edit(base, values), base)

test('every key of a task has one place in the form', () => {
  const placed = ['name', ...KINDS, 'method', 'cron', ...Object.values(FOLDS).flat()]
  expect(placed.toSorted()).toEqual(KEYS.toSorted())
  expect(new Set(KEYS.map((key) => key.split('.')[0]))).toEqual(new Set(Object.keys(TASK_KEYS)))
})

test.each(TASKS)('editing one key of task $name leaves every other exactly as it was', (task) => {
  expect(editedKeys(draftOf(task), task)).toEqual([])
  expect(saved(task, { group: ' g ' })).toEqual({ ...task, group: 'g' })
})

test('a broken task opens, whatever its keys hold', () => {
  const broken = fc.dictionary(fc.constantFrom(...Object.keys(TASK_KEYS)), fc.jsonValue())
  fc.assert(
    fc.property(broken, (fields) => {
      expect(editedKeys(draftOf(fields), fields)).toEqual([])
      expect(repeatedName(draftOf(fields))).toBeUndefined()
    }),
    { seed: 1 },
  )
})

test.each([
  [{ untill: '2090-01-01', timeout: '1h', note: null }, 'command', ['untill']],
  [{ options: '(unreadable)' }, 'command', ['options']],
  [{ require: { power: 'ac', pwer: 'ac' } }, 'command', ['require.pwer']],
  [{ require: 'ac' }, 'command', ['require']],
  [{ script: '/s', headers: { A: '1' } }, 'command', ['script', 'headers']],
  [{ script: '/s', headers: { A: '1' } }, 'script', ['headers']],
  [{ problem: 'schedule: unknown key' }, 'command', ['schedule']],
  [{ cwd: '/', problem: 'cron: is wrong' }, 'url', []],
] as const)('a row with %j, saved as a %s, would lose %j unseen', (keys, kind, strays) => {
  expect(strayKeys({ id: '1', revision: 1, schedule: '', name: 'a', command: 'x', ...keys }, kind)).toEqual(strays)
})

describe('typed values', () => {
  test("a function's arguments keep their types when another is added", () => {
    const task = TASKS[1]!
    const args = [...(draftOf(task).values.args as string[]), 'true', '007', '1.10', '12345678901234567890']
    expect(saved(task, { args }).args).toEqual([...task.args!, true, '007', '1.10', '12345678901234567890'])
  })

  test("a form's fields stay a map", () => {
    const headers = { 'Content-Type': 'application/x-www-form-urlencoded' }
    expect(saved({ url: 'u', headers, body: { a: 1 } }, { body: '{ "a": 2 }' }).body).toEqual({ a: 2 })
  })

  test('a stored secret keeps its value through a rename', () => {
    const base = { command: 'x', secrets: { TOKEN: '********', TOKEN_NEW: '********' } }
    expect(saved(base, { secrets: [['TOKEN', '********', 'TOKEN_NEW']] }).secrets).toEqual({
      TOKEN: '********:TOKEN_NEW',
    })
  })

  test.each([
    '{"id": 1234567890123456789}',
    '[{"v": 1.0}]',
    '[1e999]',
    '{"b": 1, "2": 2}',
    'null',
    '{"ts":1798885381000000000}',
  ])('the body %s is sent as typed', (body) => {
    const task = parseTask(saved({ name: 'a', url: 'http://x/', method: 'POST', body: { id: 1 } }, { body }))
    expect(buildRequest(task, {}).body).toEqual({ bytes: Buffer.from(body), type: 'application/json' })
  })

  test('a body in quotes keeps them', () => expect(saved({ url: 'u' }, { body: '"hello"' }).body).toBe('"hello"'))

  test.each([
    ['{"id": 1234567890123456789}', '1234567890123456789'],
    ['[1, 0.12345678901234567891]', '0.12345678901234567891'],
    ['[1e999]', '1e999'],
    ['[1.0, -2.50, 1E3, 0, 1e-7, "\\"1234567890123456789"]', undefined],
    ['1234567890123456789', undefined],
    ['[1234567890123456789', undefined],
  ])('in an argument or a parameter %s, the number that would be rounded is %s', (text, number) => {
    expect(inexactNumber(edit({ script: '/s', function: 'f' }, { args: [text] }))?.number).toBe(number)
    expect(inexactNumber(edit({ url: 'u' }, { params: [['p', text]] }))?.number).toBe(number)
    expect(inexactNumber(edit({ script: '/s' }, { args: [text] }))).toBeUndefined()
  })

  test('blank rows are dropped, and a bad number is left for the engine to refuse', () => {
    const values = { cron: ['', ' @daily '], env: [['', '']], successCodes: '0, 2，x', retries: '1.5' }
    expect(saved({ command: 'x' }, values)).toEqual({
      command: 'x',
      cron: '@daily',
      successCodes: [0, 2, 'x'],
      retries: 1.5,
    })
  })

  test("another kind of task drops the first kind's keys", () => {
    const base = { name: 'a', script: '/s', args: ['1'], cwd: '/', timeout: '1s' }
    expect(fieldsOf(edit(base, { url: 'http://x' }, 'url'), base)).toEqual({
      name: 'a',
      url: 'http://x',
      timeout: '1s',
    })
  })

  test('a name given twice in a map is found', () => {
    const env = [
      ['A', '1'],
      ['A ', '2'],
    ]
    expect(repeatedName(edit({}, { env }))).toEqual({ key: 'env', name: 'A' })
  })
})

describe('a change made elsewhere', () => {
  const base = { name: 'a', enabled: true, command: 'x', timeout: '1s' }
  const clashes = (...sides: Parameters<typeof clashesOf>) =>
    clashesOf(...sides).map(({ key, entry }) => (entry ? `${key}.${entry}` : key))

  const rebaseYielding = (...sides: Parameters<typeof rebase>) =>
    settle(rebase(...sides), clashesOf(...sides), draftOf(sides[2]))

  test('to other keys is taken in', () => {
    const [draft, theirs] = [edit(base, { group: 'mine' }), { name: 'b', enabled: false, script: '/s' }]
    expect(clashes(draft, base, theirs)).toEqual([])
    expect(fieldsOf(rebase(draft, base, theirs), theirs)).toEqual({ ...theirs, group: 'mine' })
  })

  test('to the same key clashes, unless it is the same change', () => {
    const draft = edit(base, { command: 'mine', timeout: '2s' })
    expect(clashes(draft, base, { ...base, command: 'theirs', timeout: '2s' })).toEqual(['command'])
  })

  test('to the kind of task clashes with another change of kind', () => {
    const draft = edit(base, { url: 'http://x' }, 'url')
    expect(clashes(draft, base, { name: 'a', enabled: true, script: '/s' })).toContain('script')
  })

  test('to the kind of task clashes with a key that the new kind cannot have', () => {
    const [draft, theirs] = [edit(base, { stdin: 'typed' }), { name: 'a', enabled: true, url: 'http://x' }]
    expect(clashes(draft, base, theirs)).toEqual(['command', 'url'])
    expect(fieldsOf(rebase(draft, base, theirs), theirs)).toEqual({
      name: 'a',
      enabled: true,
      command: 'x',
      stdin: 'typed',
    })
  })

  test.each([
    [{ cron: '0 3 * * *' }, { cron: [], every: '2d', from: '2038-01-06' }, { cron: '0 5 * * *' }],
    [{ cron: '0 3 * * *' }, { cron: [], every: '2d', from: '2038-01-06' }, { cron: '0 3 * * *', every: '2h' }],
    [{ cron: '0 3 * * *' }, { cron: ['0 4 * * *'] }, { every: '2h' }],
    [
      { cron: '0 0 9 ? * 6', dialect: 'spring' },
      { cron: ['0 9 * * *'], dialect: '' },
      { cron: '0 0 10 ? * 6', dialect: 'spring' },
    ],
  ])('to the times of %j is taken or left whole, after the edit %j', (before, typed, after) => {
    const [old, theirs] = [before, after].map((times) => ({ ...base, ...times }))
    const draft = edit(old, typed)
    expect(clashes(draft, old, theirs)).not.toEqual([])
    expect(fieldsOf(rebaseYielding(draft, old, theirs), theirs)).toEqual(theirs)
    expect(fieldsOf(rebase(draft, old, theirs), theirs)).toEqual(fieldsOf(draft, old))
  })

  test.each([
    [{ function: 'go' }, {}],
    [{}, { function: 'go' }],
  ])('from %j to %j leaves the arguments as they are', (...sides) => {
    const [old, theirs] = sides.map((side) => ({ name: 'a', enabled: true, script: '/m.mjs', args: ['42'], ...side }))
    expect(fieldsOf(rebase(draftOf(old), old, theirs), theirs)).toEqual(theirs)
  })

  test('that is taken replaces only what clashes', () => {
    const old = { ...base, env: { A: '1', B: '1', C: '1' } }
    const env = Object.entries({ A: 'mine', B: 'mine', C: 'mine' })
    const draft = edit(old, { command: 'mine', timeout: '2s', group: 'mine', env })
    const theirs = { name: 'a', enabled: true, script: '/s', timeout: '3s', env: { A: 'theirs', B: '1' } }
    expect(fieldsOf(rebaseYielding(draft, old, theirs), theirs)).toEqual({
      ...theirs,
      group: 'mine',
      env: { A: 'theirs', B: 'mine' },
    })
  })

  test('to a map is merged by entry, and to a list where it only adds', () => {
    const old = { ...base, env: { A: '1', B: '1', C: '1', D: '1' }, watch: ['/a', '/b'] }
    const draft = edit(old, { env: Object.entries({ A: 'mine', B: '1', C: '1', MINE: '1' }), watch: ['/a'] })
    const theirs = { ...old, env: { A: 'theirs', B: '2', D: '1', THEIRS: '1' }, watch: ['/a', '/b', '/c'] }
    expect(clashes(draft, old, theirs)).toEqual(['env.A'])
    expect(fieldsOf(rebase(draft, old, theirs), theirs)).toEqual({
      ...base,
      env: { A: 'mine', B: '2', MINE: '1', THEIRS: '1' },
      watch: ['/a', '/c'],
    })
  })

  const mask = '********'
  test.each([
    [[['K', 'new', 'K']], { enabled: false }, []],
    [[['K', 'new', 'K']], { secrets: { K: mask, L: mask } }, []],
    [[['K', 'new', 'K']], { secretStamps: { K: '2' }, timeout: '2s' }, ['secrets.K']],
    [[['K', 'new', 'K']], { secretStamps: undefined }, ['secrets.K']],
    [[], { secretStamps: { K: '2' } }, ['secrets.K']],
    [
      [
        ['K', mask, 'K'],
        ['L', 'new'],
      ],
      { secretStamps: { K: '2' } },
      [],
    ],
    [
      [
        ['K', mask, 'K'],
        ['L', 'new'],
      ],
      { secrets: { K: mask, L: mask } },
      ['secrets.L'],
    ],
  ])('while the secrets are edited to %j, of %j clashes in %j', (secrets, change, keys) => {
    const masked = { ...base, secrets: { K: mask }, secretStamps: { K: '1' } }
    expect(clashes(edit(masked, { secrets }), masked, { ...masked, ...change })).toEqual(keys)
  })
})

test("an error's field leads to its control", () => {
  const fields = ['env.A', 'envFile', 'when.cron', 'require.idle', 'revision', undefined]
  expect(fields.map(keyOf)).toEqual(['env', 'envFile', 'cron', 'require.idle', undefined, undefined])
})
