import { uniqBy } from 'es-toolkit/array'
import { about, BelfryError, invalid } from '../../../src-shared/errors'
import { message } from '../../../src-shared/messages/message'
import { nameKey } from '../../../src-shared/name-key'
import { each, filter, flatMap, keyBy, map, setOf, type Work } from '../../slices'
import { mapSecrets, MISSING_SECRET, secretsOf } from '../model/secret'
import { changedKeys, isSameVersion, type Change, type NamedFields } from '../model/version'
import type { Catalog, Entry } from './catalog'
import type { Proposal, Put } from './review'
import type { Removal, Transition, Version, Versions } from './versions'

interface Dependencies {
  catalog: Catalog
  versions: Versions
}

/** What taking back a change comes to. */
export interface Reversal extends Proposal {
  undoes: string
  /** The tasks that stay as they are, having been edited since or lost their name to another. */
  left: string[]
}

function restoring({ id, before, snapshot }: Removal, name = before.name): Put {
  // With no `task` it is not checked, and comes back even if a task that it ran after has gone since.
  return { id, fields: { ...before, name }, snapshot }
}

/** Works out the saves that go back to an earlier state. */
export class Undo {
  constructor(private readonly deps: Dependencies) {}

  /** Version `revision` of a task, or the one before its last change. It stays on or off, and keeps each secret's value. */
  *earlierVersion({ id, name, fields }: Entry, revision: number | undefined): Work<Version & { fields: NamedFields }> {
    const all = yield* this.deps.versions.of(id)
    const lastChange = all.findIndex(({ transition }) => transition?.before && transition.after)
    const version =
      revision === undefined
        ? lastChange < 0
          ? undefined
          : all[lastChange + 1]
        : all.find((each) => each.revision === revision)
    if (!version?.fields) {
      if (revision === undefined) throw new BelfryError('not-found', message('version.noEarlier', { name }))
      const known = all.flatMap((each) => (each.fields ? each.revision : [])).reverse()
      throw invalid('to', message('version.unknown', { name, revision, known: { list: known } }))
    }
    const current = secretsOf(fields)
    const kept = mapSecrets(version.fields, (secret, field) => current.get(field) ?? secret)
    return { ...version, fields: { ...kept, enabled: fields.enabled !== false } }
  }

  /** Brings back the tasks with `ids`, or the last one removed that had `name`. */
  *restoring({ ids = [], name, as }: { ids?: string[]; name?: string; as?: string }): Work<Put[]> {
    const { catalog, versions } = this.deps
    const removed = yield* versions.removed()
    const byId = yield* keyBy(removed, ({ id }) => id)
    const wanted = yield* map(new Set(ids), (id) => byId.get(id))
    if (name !== undefined) {
      wanted.push((yield* filter(removed, ({ before }) => nameKey(before.name) === nameKey(name)))[0])
    }
    return yield* map(wanted, (removal) => {
      if (!removal) {
        throw new BelfryError(
          'not-found',
          name === undefined ? message('task.cannotRestore') : about('name', message('version.notRemoved', { name })),
        )
      }
      const owner = catalog.find(as ?? removal.before.name)
      if (owner) {
        throw new BelfryError('conflict', about('name', message('version.nameTaken', { name: owner.name })), 'name')
      }
      return restoring(removal, as)
    })
  }

  /** Takes back the change with `id`, or else the newest removal, apply, import or restore of which anything can still be taken back. */
  *reversal(id: string | undefined): Work<Reversal> {
    const { versions } = this.deps
    const parts = yield* versions.changes()
    const newestFirst = uniqBy([...parts].reverse(), ({ id }) => id)
    const timelines = yield* versions.timelines(parts)
    const removals = yield* keyBy(yield* versions.removed(timelines), ({ id }) => id)
    // A task may have been restored and removed again. Only a change that is named may reach past that.
    const removalOf = (transition: Transition): Removal | undefined => {
      const last = removals.get(transition.id)
      return id !== undefined || last === transition ? last : undefined
    }
    const byChange = new Map<string, Transition[]>()
    yield* each(yield* flatMap(timelines.values(), (timeline) => timeline), (transition) => {
      const { id } = transition.change
      if (!byChange.get(id)?.push(transition)) byChange.set(id, [transition])
    })

    const undone = new Set(newestFirst.flatMap((change) => (byChange.has(change.id) && change.undoes) || []))
    const isCandidate = (change: Change): boolean => {
      if (id !== undefined) return change.id === id
      if (change.isAdopted) return false
      const removes = byChange.get(change.id)?.some(({ after }) => !after) ?? false
      return !change.undoes && !undone.has(change.id) && (['apply', 'import', 'backup'].includes(change.by) || removes)
    }
    for (const change of newestFirst.filter(isCandidate)) {
      const reversal = yield* this.reverse(change.id, byChange.get(change.id) ?? [], removalOf)
      if (reversal.put.length + reversal.remove.length > 0) return reversal
    }
    throw new BelfryError('not-found', message(id === undefined ? 'version.nothingToUndo' : 'version.cannotUndo'))
  }

  private *reverse(
    undoes: string,
    transitions: Transition[],
    removalOf: (transition: Transition) => Removal | undefined,
  ): Work<Reversal> {
    const { catalog } = this.deps
    const reversal: Reversal = { put: [], remove: [], undoes, left: [] }
    const isUntouched = ({ id, after }: Transition): boolean => isSameVersion(catalog.get(id)?.fields ?? null, after)
    const moving = yield* setOf(yield* filter(transitions, isUntouched), ({ id }) => id)
    yield* each(transitions, (transition) => {
      const { id, before, after, snapshot, toggles } = transition
      const entry = catalog.get(id)
      const removal = after ? undefined : removalOf(transition)
      const owner = before ? catalog.find(before.name) : undefined
      if (!moving.has(id) || (owner && !moving.has(owner.id)) || (!after && !removal)) {
        reversal.left.push(entry?.name ?? (after ?? before)?.name ?? id)
      } else if (!entry) {
        reversal.put.push(restoring({ ...(removal as Removal), before: before as NamedFields }))
      } else if (!before) {
        reversal.remove.push(entry)
      } else {
        const current = secretsOf(entry.fields)
        const kept = mapSecrets(before, (secret, field) => (secret === MISSING_SECRET && current.get(field)) || secret)
        const fields = { ...kept, enabled: (toggles ? before : entry.fields).enabled }
        if (changedKeys(entry.fields, fields).length > 0) reversal.put.push({ id, fields, snapshot })
      }
    })
    return reversal
  }
}
