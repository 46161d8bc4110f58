import { randomUUID } from 'node:crypto'
import { DAY } from '../../../src-shared/duration'
import { BelfryError } from '../../../src-shared/errors'
import { atOnce, each, filter, flatMap, map, sort, type Work } from '../../slices'
import type { Clock } from '../clock'
import { holdsClearSecret, mapSecrets } from '../model/secret'
import { isSameVersion, type Change, type NamedFields, type Snapshot, type Step } from '../model/version'
import type { OutsideEdit, TaskStore } from '../store/types'
import type { Vault } from '../store/vault/vault'
import type { VersionLog } from '../store/version-log'
import type { Catalog } from './catalog'
import { toEntry, type Entry } from './entry'
import { maskedFields } from './secrets'

const VERSIONS_KEPT = 50
const REMOVED_KEPT = 30 * DAY

/** A step that really happened, with the state that it led to. */
export interface Transition extends Step {
  change: Change
  after: NamedFields | null
}

/** Every task's transitions, oldest first, by its id. */
type Timelines = Map<string, Transition[]>

export interface Version {
  revision: number
  /** What led to it. Absent where that is older than what is kept. */
  transition?: Transition
  /** Null for a removal. */
  fields: NamedFields | null
  /** The schedule's state when the task left this version. */
  snapshot?: Snapshot
}

export interface Removal extends Transition {
  before: NamedFields
}

/** What versions need of the scheduler. */
export interface Schedules {
  revisionOf(id: string): number
  take(entry: Entry, isRemoval: boolean): Snapshot | undefined
}

interface Dependencies {
  clock: Clock
  store: TaskStore
  vault: Vault
  versionLog: VersionLog
  catalog: Catalog
  snapshots: Schedules
}

export interface Edit {
  id: string
  before: Entry | undefined
  after: NamedFields | undefined
}

const isVersion = ({ before, after }: Transition): boolean => !isSameVersion(before, after)
const hasHappened = (transition: Transition): boolean => transition.toggles || isVersion(transition)

function* stepsOf(changes: Change[]): Generator<[Change, Step]> {
  for (const change of changes) for (const step of change.steps) yield [change, step]
}

function newestFirst<Item extends Transition>(oldestFirst: Item[]): Work<Item[]> {
  return sort(oldestFirst.reverse(), (a, b) => b.change.at - a.change.at)
}

/** Each task's last versions, and the tasks that were removed lately. */
export class Versions {
  constructor(private readonly deps: Dependencies) {}

  /** Follows other tools' edits. It must come before the scheduler takes them in, which drops a removed task's state. */
  start(): void {
    const { store, clock } = this.deps
    this.recordOutside(store.takeEarlierEdits(), Math.min(store.modifiedAt, clock.now()))
    store.onOutsideEdit((edits) => this.recordOutside(edits, clock.now()))
  }

  /** Notes a change just before it is saved. */
  *record(change: Omit<Change, 'steps' | 'at'> & { at?: number }, edits: Edit[]): Work {
    const { clock, vault, snapshots, versionLog } = this.deps
    // An apply's toggles are kept, so that undoing it takes them back too.
    const noted = yield* filter(
      edits,
      ({ before, after }) => change.by === 'apply' || !isSameVersion(before?.fields ?? null, after ?? null),
    )
    const steps = yield* map(noted, ({ id, before, after }): Step => ({
      id,
      revision: snapshots.revisionOf(id) + 1,
      before: before ? mapSecrets(before.fields, (secret) => vault.sealNow(secret)) : null,
      snapshot: before && snapshots.take(before, !after),
      toggles: (before && after && before.fields.enabled !== after.enabled) || undefined,
    }))
    if (steps.length > 0) yield* versionLog.append([{ at: clock.now(), ...change, steps }], (all) => this.pruned(all))
  }

  /** Takes in a backup's changes, for the tasks of which none is known here. */
  *adopt(changes: Change[], move: (fields: NamedFields) => NamedFields): Work {
    const known = yield* this.timelines()
    const adopted: Change[] = []
    for (const change of changes) {
      const steps = yield* flatMap(change.steps, (step) =>
        known.has(step.id) ? [] : { ...step, before: step.before && move(step.before) },
      )
      adopted.push({ ...change, steps, isAdopted: true })
    }
    yield* this.deps.versionLog.append(adopted, (all) => this.pruned(all))
  }

  /** Newest first. */
  *of(id: string): Work<Version[]> {
    const { versionLog, catalog, snapshots } = this.deps
    const own = yield* map(yield* versionLog.read(id), (change) => ({
      ...change,
      steps: change.steps.filter((step) => step.id === id),
    }))
    const transitions = (yield* this.timelines(own)).get(id)?.filter(isVersion) ?? []
    const [first] = transitions
    if (!first) return [{ revision: snapshots.revisionOf(id), fields: catalog.get(id)?.fields ?? null }]
    const versions: Version[] = first.before
      ? [{ revision: Math.max(1, first.revision - 1), fields: first.before, snapshot: first.snapshot }]
      : []
    transitions.forEach((transition, index) => {
      // The scheduler counts revisions, and starts again if its history is lost.
      const revision = Math.max(transition.revision, (versions.at(-1)?.revision ?? 0) + 1)
      versions.push({ revision, transition, fields: transition.after, snapshot: transitions[index + 1]?.snapshot })
    })
    return versions.slice(-VERSIONS_KEPT).reverse()
  }

  /** The tasks that can be restored, the last removed first. */
  *removed(timelines?: Timelines): Work<Removal[]> {
    const removals = yield* flatMap((timelines ?? (yield* this.timelines())).values(), (timeline) => {
      const last = timeline.at(-1)
      return this.isRestorable(last) ? last : []
    })
    return yield* newestFirst(removals)
  }

  /** The newest versions of all tasks. */
  *newest(limit: number): Work<Transition[]> {
    const all = yield* flatMap((yield* this.timelines()).values(), (timeline) => timeline.filter(isVersion))
    return (yield* newestFirst(all)).slice(0, limit)
  }

  /** `changes` are all that are stored, by default. */
  *timelines(changes?: Change[]): Work<Timelines> {
    const all: Timelines = new Map()
    yield* each(
      stepsOf(changes ?? (yield* this.changes())),
      ([change, { id, revision, before, snapshot, toggles }]) => {
        const timeline = all.get(id) ?? []
        const last = timeline.at(-1)
        if (last) last.after = before
        const after = this.deps.catalog.get(id)?.fields ?? null
        // Deleted first, so that the map is in the order of the tasks' last changes.
        all.delete(id)
        // `concat` leaves no spare room in the array, where `push` would leave 128 bytes for each task.
        all.set(id, timeline.concat({ id, revision, before, snapshot, toggles, change, after }))
      },
    )
    yield* each(all, ([id, timeline]) => timeline.every(hasHappened) || all.set(id, timeline.filter(hasHappened)))
    return all
  }

  /** Oldest first. A large one comes in several parts, with the same id. */
  changes(): Work<Change[]> {
    return this.deps.versionLog.read()
  }

  private isRestorable(last: Transition | undefined): last is Removal {
    return !!last?.before && !last.after && this.deps.clock.now() - last.change.at <= REMOVED_KEPT
  }

  private *pruned(changes: Change[]): Work<Change[]> {
    const steps = new Map<Change, Step[]>()
    yield* each(yield* this.timelines(changes), ([id, timeline]) => {
      if (!this.deps.catalog.get(id) && !this.isRestorable(timeline.at(-1))) return
      const oldest = timeline.filter(isVersion).at(-VERSIONS_KEPT)
      const kept = timeline.slice(Math.max(oldest ? timeline.indexOf(oldest) : 0, timeline.length - 2 * VERSIONS_KEPT))
      for (const { change, after: _derived, ...step } of kept) {
        steps
          .set(change, steps.get(change) ?? [])
          .get(change)
          ?.push(step)
      }
    })
    return yield* flatMap(changes, (change) =>
      steps.has(change) ? { ...change, steps: steps.get(change) as Step[] } : [],
    )
  }

  private recordOutside(outside: OutsideEdit[], at: number): void {
    const edits = outside.map(({ id, before, after }) => ({
      id,
      before: before && toEntry(before),
      after: after && toEntry(after).fields,
    }))
    // A crash between a save that seals and its copy leaves two files that differ in nothing else.
    const onlySeals = ({ before, after }: Edit): boolean =>
      !!before &&
      !!after &&
      holdsClearSecret(before.fields) &&
      isSameVersion(maskedFields(before.fields), maskedFields(after))
    try {
      atOnce(
        this.record(
          { id: randomUUID(), by: 'sql', at },
          edits.filter((edit) => !onlySeals(edit)),
        ),
      )
    } catch (error) {
      // The edit is made, and holds whether or not the disk has room for its version.
      if (!(error instanceof BelfryError)) throw error
    }
  }
}
