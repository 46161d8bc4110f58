import { randomUUID } from 'node:crypto'
import { homedir } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { BelfryError } from '../../../src-shared/errors'
import { listOf } from '../../../src-shared/list'
import { message } from '../../../src-shared/messages/message'
import { each, filter, flatMap, inSlices, keyBy, map, setOf, type Work } from '../../slices'
import { probePaths } from '../machine/path-probe'
import { PATH_KEYS } from '../model/paths'
import { mapSecrets, secretsOf } from '../model/secret'
import { settingsSchema } from '../model/settings'
import type { NamedFields } from '../model/version'
import type { ClockChanges } from '../scheduler/clock-changes'
import type { DowntimeLog } from '../scheduler/downtime-log'
import type { Loop } from '../scheduler/loop'
import type { NamedRecord } from '../store/types'
import { fromTexts, holdsSecrets, type Contents } from './contents'
import { countsOf, RECORD_KINDS, type Counts } from './create'
import { NewHome } from './new-home'
import { reserveRuns, saveRuns, type RunDependencies } from './restore-runs'

interface Dependencies extends RunDependencies {
  downtime: DowntimeLog
  clockChanges: ClockChanges
  loop: Loop
}

export interface Restored extends Counts {
  /** The copy of `tasks.sqlite` as it was, if it held anything. */
  setAside: string | null
  missing: { task: string; path: string }[]
  /** The tasks that named the old home folder within a command or another text. */
  commandsToCheck: string[]
}

/** Nothing changes until the whole file has been read and checked. Then the scheduler is paused before all else. */
export function restoreBackup(
  deps: Dependencies,
  { file, passphrase, replace }: { file: string; passphrase: string; replace: boolean },
): Promise<Restored> {
  const { archive, catalog, vault } = deps
  const refuseToReplace = (): void => {
    if (catalog.size > 0 && !replace) {
      throw new BelfryError('conflict', message('backup.hasTasks', { count: catalog.size }), 'replace')
    }
  }
  refuseToReplace()
  return archive.read(file, passphrase, async (texts) => {
    // A first reading checks it, as sealing may mean making a key.
    const needsKey = holdsSecrets(texts)
    if (needsKey) await inSlices(fromTexts(file, texts))
    const contents = await inSlices(fromTexts(file, texts, needsKey ? await vault.sealer() : String))
    const home = new NewHome(contents.userHome, homedir())
    // Before the tasks are saved, or a service's waiting start would count as older than its past.
    const arrivals = await reserveRuns(deps, contents)
    const setAside = await whilePaused(deps, () => saveTasks(deps, contents, home, refuseToReplace))
    saveSettings(deps, contents)
    await saveRuns(deps, arrivals)
    const missing = await missingPaths(deps)
    const commandsToCheck = await inSlices(tasksInDoubt(contents, home))
    return { ...countsOf(contents), runs: arrivals.fresh.length, setAside, missing, commandsToCheck }
  })
}

async function missingPaths({ catalog, reads }: Dependencies): Promise<Restored['missing']> {
  const named = await reads.run(function* () {
    return yield* flatMap(yield* catalog.sorted(), ({ name, task }) =>
      PATH_KEYS.flatMap((key) => (task?.[key] ? { task: name, path: task[key] } : [])),
    )
  })
  const found = await probePaths(await inSlices(setOf(named, ({ path }) => path)))
  return inSlices(filter(named, ({ path }) => !found.get(path)))
}

function* tasksInDoubt({ tasks, records }: Contents, home: NewHome): Work<string[]> {
  const shared = new Map(records.flatMap(({ kind, name, value }) => (kind === 'variable' ? [[name, value.value]] : [])))
  return yield* flatMap(tasks, ({ fields }) => {
    const values = listOf(fields.vars).map((name) => shared.get(String(name)))
    return home.isInDoubt(fields, values) ? fields.name : []
  })
}

/** A secret is sealed differently each time, so one that is here already would otherwise pass for a change. */
function withSecretsAsStored({ catalog, vault }: Dependencies, id: string, fields: NamedFields): NamedFields {
  const entry = catalog.get(id)
  if (!entry) return fields
  const stored = secretsOf(entry.fields)
  return mapSecrets(fields, (secret, field) => {
    const old = stored.get(field) ?? secret
    const opened = vault.peek(old)
    return opened.status === 'open' && isDeepStrictEqual(opened, vault.peek(secret)) ? old : secret
  })
}

function movedRecord({ vault }: Dependencies, record: NamedRecord, home: NewHome): NamedRecord {
  const { kind, value, secret = '' } = record
  if (kind === 'variable') return { ...record, value: { value: home.value(value.value) } }
  // A channel's command is sealed, as a URL in its place would be.
  const command = value.kind === 'command' ? vault.peek(secret) : undefined
  return command?.status === 'open' ? { ...record, secret: vault.sealNow(home.text(command.secret)) } : record
}

/** The pause stays, unless `work` fails. */
async function whilePaused<Result>(
  { downtime, clockChanges, loop }: Dependencies,
  work: () => Promise<Result>,
): Promise<Result> {
  const { pausedAt, pausedUntil, isRestored } = downtime
  try {
    clockChanges.setPaused(true)
    downtime.setRestored(true)
    loop.confirm()
    return await work()
  } catch (error) {
    downtime.setRestored(isRestored)
    clockChanges.setPaused(pausedAt !== undefined, pausedUntil)
    throw error
  }
}

async function saveTasks(
  deps: Dependencies,
  contents: Contents,
  home: NewHome,
  check: () => void,
): Promise<string | null> {
  const { archive, catalog, store, vault, versions, snapshots } = deps
  const put = await inSlices(
    map(contents.tasks, ({ id, fields }) => ({ id, fields: withSecretsAsStored(deps, id, home.task(fields)) })),
  )
  const arriving = await inSlices(keyBy(put, ({ id }) => id))
  const records = contents.records
    .filter(({ kind }) => RECORD_KINDS.includes(kind))
    .map((record) => movedRecord(deps, record, home))
  const change = randomUUID()
  let setAside: string | null = null
  await vault.save(function* () {
    check()
    const old = yield* catalog.sorted()
    const oldRecords = RECORD_KINDS.flatMap((kind) => store.records(kind))
    if (old.length + oldRecords.length > 0) setAside ??= archive.setTasksAside()
    yield* versions.record(
      { id: change, by: 'backup' },
      yield* map(old, (before) => ({ id: before.id, before, after: arriving.get(before.id)?.fields })),
    )
    yield* each(contents.tasks, ({ id, snapshot }) => snapshot && snapshots.putBack(id, snapshot, !catalog.get(id)))
    return {
      put,
      removed: yield* flatMap(old, ({ id }) => (arriving.has(id) ? [] : id)),
      // Variables and channels of other names stay, as a task that was set aside needs them if it is restored.
      records,
    }
  })
  await inSlices(versions.adopt(contents.versions, (fields) => home.task(fields)))
  return setAside
}

function saveSettings({ settings }: Dependencies, contents: Contents): void {
  const defaults: Record<string, unknown> = settingsSchema.parse({})
  for (const [key, current] of Object.entries(settings.current)) {
    const value = contents.settings[key]
    const isValid = settingsSchema.safeParse({ [key]: value }).success
    if (value !== undefined && value !== current && isValid) settings.set(key, value === defaults[key] ? null : value)
  }
}
