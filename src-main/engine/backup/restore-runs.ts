import { setImmediate as nextTurn } from 'node:timers/promises'
import { each, filter, inSlices, keyBy, setOf, type Work } from '../../slices'
import { isFailure, VERDICTS, type RunRecord } from '../model/run'
import type { RunStore } from '../runs/run-store'
import type { History } from '../store/types'
import type { Entry } from '../task/catalog'
import type { Contents } from './contents'
import type { CreateDependencies } from './create'

const RUNS_AT_ONCE = 500

export interface RunDependencies extends CreateDependencies {
  history: History
  health: { noteOutcome(entry: Entry, run: RunRecord): void }
}

/** Runs that are to be restored, oldest first, and how much higher their ids will be here. */
interface Arrivals {
  fresh: RunRecord[]
  shift: number
}

/** The backup's runs that this history never had. One that has gone on since the backup may have pruned its oldest. */
function* freshRuns(runs: RunStore, contents: Contents): Work<RunRecord[]> {
  const keyOf = ({ taskId, trigger, dueAt, attempt }: RunRecord): string => [taskId, trigger, dueAt, attempt].join()
  const own = yield* runs.listAll({ limit: Infinity })
  const known = yield* setOf(own, keyOf)
  const oldest = yield* keyBy(own, ({ taskId, status }) => [taskId, isFailure(status)].join())
  const newer = yield* filter(own, ({ dueAt }) => dueAt > contents.createdAt)
  const goneOn = yield* setOf(newer, ({ taskId }) => taskId)
  function mayBePruned({ taskId, status, dueAt }: RunRecord): boolean {
    const [failure, other] = [true, false].map((kind) => oldest.get([taskId, kind].join())?.dueAt)
    if (!goneOn.has(taskId) || dueAt >= (other ?? Infinity)) return false
    // Failures outlast other runs, and the latest always stays.
    return !isFailure(status) || dueAt < (failure ?? -Infinity)
  }
  return yield* filter(contents.runs, (run) => !known.has(keyOf(run)) && !mayBePruned(run))
}

/** A run keeps its id if this folder has not used that yet. */
export async function reserveRuns({ runs }: RunDependencies, contents: Contents): Promise<Arrivals> {
  const fresh = await inSlices(freshRuns(runs, contents))
  const [first, last] = [fresh[0], fresh.at(-1)]
  return { fresh, shift: first && last ? runs.reserveIds(first.id, last.id) : 0 }
}

function renumbered({ origins: _ids, ...run }: RunRecord, newId: (id: number) => number): RunRecord {
  const { id, after, cause } = run
  return {
    ...run,
    id: newId(id),
    ...(after && { after: { ...after, run: newId(after.run) } }),
    ...(cause?.kind === 'overlap' && { cause: { ...cause, run: newId(cause.run) } }),
  }
}

export async function saveRuns(deps: RunDependencies, { fresh, shift }: Arrivals): Promise<void> {
  const { archive, history, runs, catalog, health } = deps
  const moved = await inSlices(setOf(fresh, ({ id }) => id))
  // The arrivals get the highest ids, though a task may have run here since.
  const lastVerdicts = new Map<string, RunRecord | undefined>()
  await inSlices(
    each(fresh, ({ taskId }) => {
      if (lastVerdicts.has(taskId)) return
      lastVerdicts.set(taskId, runs.outlasting(runs.list({ taskId, statuses: VERDICTS, limit: 1 })[0]))
    }),
  )
  for (let at = 0; at < fresh.length; at += RUNS_AT_ONCE) {
    const batch: RunRecord[] = []
    for (const { logBytes, ...old } of fresh.slice(at, at + RUNS_AT_ONCE)) {
      const run = renumbered(old, (id) => (moved.has(id) ? id + shift : id))
      const isLogGone = !!logBytes && !(await archive.adoptLog(old.id, run.id))
      batch.push({ ...run, ...(isLogGone ? { isLogGone } : { logBytes }) })
      const isLater = (run.endedAt ?? 0) >= (lastVerdicts.get(run.taskId)?.endedAt ?? 0)
      if (isLater && VERDICTS.includes(run.status)) lastVerdicts.set(run.taskId, run)
    }
    history.write({ runs: batch, notes: [] })
    await nextTurn()
  }
  await inSlices(
    each(lastVerdicts, ([taskId, run]) => {
      const entry = catalog.get(taskId)
      if (entry && run) health.noteOutcome(entry, run)
    }),
  )
}
