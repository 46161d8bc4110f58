import { randomUUID } from 'node:crypto'
import { BelfryError, invalid } from '../../../src-shared/errors'
import { stemOf } from '../../../src-shared/name-key'
import { listOf } from '../../../src-shared/list'
import { message } from '../../../src-shared/messages/message'
import type { Author } from '../model/version'
import type { ScheduleContext } from '../triggers/types'
import { compileSchedule } from '../triggers/schedule'
import { validate } from '../../../src-shared/validate'
import { atOnce, filter, map, resultOf, type Work } from '../../slices'
import { outcomeOf, type Applied } from './applied'
import type { Entry } from './catalog'
import { relinked } from './links'
import { mergeFields } from './merge'
import { nameKey, parseTask } from './parse'
import { dependentsOf, review, TaskError, type Proposal, type Put } from './review'
import { taskSchema, type Task, type TaskFields } from '../model/task'
import { saveProposal, tryProposal, type Propose, type Saved, type SaveDependencies } from './save'
import { withKeptSecrets } from './secrets'
import type { Reversal, Undo } from './undo'
import type { Variables } from './variables'

const REMOVED_MEANWHILE = message('task.removedMeanwhile')

/** One task's edit. After a dry run, `entry` is what would have been stored. */
export interface Edited {
  entry: Entry
  before: TaskFields | undefined
}

interface Rename {
  from: string
  to: string
}

interface Dependencies extends SaveDependencies {
  variables: Variables
  undo: Undo
  schedules: { contextOf(id: string | undefined): ScheduleContext; revisionOf(id: string): number }
}

function checkedName(name: string): string {
  return validate(taskSchema.pick({ name: true }), { name }).name
}

function putOf(task: Task, id: string = randomUUID()): Put {
  return { id, fields: task, task }
}

/**
 * Every change that Belfry makes to the tasks. Each is worked out inside the store's save, from the tasks as they
 * are at that moment, so none overwrites another tool's edit or another caller's.
 */
export class Edits {
  constructor(
    private readonly deps: Dependencies,
    private readonly author: Author,
  ) {}

  /** The same, with its changes put down to `author`. */
  by(author: Author = 'api'): Edits {
    return new Edits(this.deps, author)
  }

  /** The task that `fields` describe, in place of the stored one with `id`. */
  draft(fields: TaskFields, id: string | undefined, allowMissing = false): Task {
    const { catalog, vault, variables } = this.deps
    const stored = id === undefined ? undefined : catalog.get(id)?.fields
    const task = withKeptSecrets(parseTask(fields), { stored, vault, allowMissing })
    // A file holds no shared variable, as it holds no secret. Its task needs fixing, and may be edited meanwhile.
    const isNew = (name: string): boolean => !listOf(stored?.vars).includes(name)
    const unknown = allowMissing ? undefined : task.vars?.find((name) => isNew(name) && !variables.get(name))
    if (unknown !== undefined) throw invalid('vars', message('variable.unknown', { name: unknown }))
    // A calendar file that cannot be read is refused now, while the user is there to hear of it.
    if (task.calendar !== undefined) compileSchedule(task, this.deps.schedules.contextOf(id))
    return task
  }

  check(fields: TaskFields, id: string | undefined): void {
    atOnce(review(this.deps.catalog, this.replacing(id === undefined ? undefined : this.stored(id), fields)))
  }

  add(fields: TaskFields, replace: boolean, dryRun = false): Promise<Edited> {
    const { name } = fields
    const find = (): Entry | undefined =>
      replace && typeof name === 'string' ? this.deps.catalog.find(name) : undefined
    return this.edit(() => this.replacing(find(), fields), dryRun)
  }

  set(name: string, fields: TaskFields, unset: string[], dryRun = false): Promise<Edited> {
    return this.edit(() => {
      const entry = this.deps.catalog.named(name)
      return this.replacing(entry, mergeFields(entry.fields, fields, unset))
    }, dryRun)
  }

  /** Goes back to version `revision`, or by one change. That is a new version, so it can be reverted in turn. */
  revert(name: string, revision: number | undefined): Promise<Edited> {
    return this.edit(() => this.reverting(this.deps.catalog.named(name), revision), false)
  }

  update(id: string, revision: number, fields: TaskFields): Promise<Entry> {
    return this.saveOne(() => {
      const entry = this.stored(id)
      if (this.deps.schedules.revisionOf(id) === revision) return this.replacing(entry, fields)
      throw new BelfryError('conflict', message('task.changedMeanwhile', { name: entry.name }), 'revision')
    })
  }

  rename(name: string, to: string): Promise<Entry> {
    return this.saveOne(() => {
      const entry = this.deps.catalog.named(name)
      const newName = checkedName(to)
      return { put: [this.amended(entry, { name: newName }), ...this.afterRename(entry, newName)], remove: [] }
    })
  }

  duplicate(name: string, to: string | undefined): Promise<Entry> {
    return this.saveOne(() => {
      const entry = this.deps.catalog.named(name)
      return this.replacing(undefined, { ...entry.fields, name: to ?? this.nameForCopy(entry.name), enabled: false })
    })
  }

  /** This and `restore` give the tasks' ids. */
  async toggle(select: () => Work<Entry[]>, enabled: boolean): Promise<string[]> {
    const amended = (entry: Entry): Put => this.amended(entry, { enabled })
    const { proposal } = await this.save(function* () {
      return { put: yield* map(yield* select(), amended), remove: [] }
    })
    return proposal.put.map(({ id }) => id)
  }

  async remove(select: () => Work<Entry[]>): Promise<{ removed: Entry[]; dependents: string[]; change: string }> {
    const { catalog } = this.deps
    const { proposal, change } = await this.save(function* () {
      const remove = yield* select()
      return { put: [], remove, dependents: yield* dependentsOf(catalog, remove) }
    })
    return { removed: proposal.remove, dependents: proposal.dependents, change }
  }

  async restore({ as, ...which }: { ids?: string[]; name?: string; as?: string }): Promise<string[]> {
    const { undo } = this.deps
    const newName = as === undefined ? undefined : checkedName(as)
    const { proposal } = await this.save(function* () {
      return { put: yield* undo.restoring({ ...which, as: newName }), remove: [] }
    })
    return proposal.put.map(({ id }) => id)
  }

  /** Takes back a whole change: the one with `id`, or else the newest removal or apply. */
  async undo(id: string | undefined, dryRun = false): Promise<Reversal & { restored: Set<Put> }> {
    const { catalog, undo } = this.deps
    function* propose(): Work<Reversal & { restored: Set<Put> }> {
      const reversal = yield* undo.reversal(id)
      return { ...reversal, restored: new Set(yield* filter(reversal.put, ({ id }) => !catalog.get(id))) }
    }
    return dryRun ? tryProposal(this.deps, propose) : (await this.save(propose)).proposal
  }

  /**
   * Adds or replaces the tasks in `put`, by name, and removes those in `remove`: all of it or none. With `expect`, it
   * is refused unless that is still its `plan`.
   */
  async apply(
    select: Propose<{ put: TaskFields[]; remove: Entry[] }>,
    { dryRun, expect }: { dryRun: boolean; expect?: string },
  ): Promise<Applied> {
    const { catalog } = this.deps
    const matched = (fields: TaskFields, index: number): Put => this.matched(fields, index)
    function* propose(): Work<Proposal & { applied: Applied }> {
      const { put: given, remove } = yield* resultOf(select())
      const put = yield* map(given, matched)
      const applied = yield* outcomeOf(catalog, { put, remove })
      if (expect !== undefined && expect !== applied.plan) {
        throw new BelfryError('conflict', message('version.stalePlan'), 'expect')
      }
      return { put, remove, applied }
    }
    if (dryRun) return (await tryProposal(this.deps, propose)).applied
    const {
      proposal: { applied },
      change,
    } = await this.save(propose)
    return applied.added.length + applied.changed.length + applied.removed.length > 0 ? { ...applied, change } : applied
  }

  async followRenames(select: () => Rename[]): Promise<void> {
    await this.save(() => ({ put: this.following(select()), remove: [] }))
  }

  private stored(id: string): Entry {
    const entry = this.deps.catalog.get(id)
    if (!entry) throw new BelfryError('not-found', REMOVED_MEANWHILE, 'id')
    return entry
  }

  private matched(fields: TaskFields, index: number): Put {
    try {
      const id = typeof fields.name === 'string' ? this.deps.catalog.find(fields.name)?.id : undefined
      return putOf(this.draft(fields, id, true), id)
    } catch (error) {
      throw error instanceof BelfryError ? new TaskError(index, error) : error
    }
  }

  private replacing(entry: Entry | undefined, fields: TaskFields): Proposal {
    const task = this.draft(fields, entry?.id)
    return { put: [putOf(task, entry?.id), ...this.afterRename(entry, task.name)], remove: [] }
  }

  private *reverting(entry: Entry, revision: number | undefined): Work<Proposal> {
    const { fields, snapshot } = yield* this.deps.undo.earlierVersion(entry, revision)
    const { put } = this.replacing(entry, fields)
    return { put: put.map((row) => (row.id === entry.id ? { ...row, snapshot } : row)), remove: [] }
  }

  /** A change that even a bad row can take. */
  private amended({ id, task, fields }: Entry, changes: Partial<Pick<Task, 'name' | 'enabled'>>): Put {
    return task ? putOf({ ...task, ...changes }, id) : { id, fields: { ...fields, ...changes } }
  }

  /** The rows that run after those renamed, with their links going to the new names. */
  private following(renames: Rename[]): Put[] {
    const newNames = new Map(renames.map(({ from, to }) => [nameKey(from), to]))
    const followers = new Set(renames.flatMap(({ from }) => this.deps.catalog.followersOf(from)))
    return [...followers].map(({ id, fields }) => ({ id, fields: relinked(fields, newNames) }))
  }

  /** What else must be saved when `entry` is given the name `to`. */
  private afterRename(entry: Entry | undefined, to: string): Put[] {
    if (!entry || entry.name === to) return []
    return this.following([{ from: entry.name, to }]).filter(({ id }) => id !== entry.id)
  }

  private nameForCopy(name: string): string {
    const stem = stemOf(name)
    for (let count = 1; ; count++) {
      const candidate = count === 1 ? `${stem} copy` : `${stem} copy ${count}`
      if (!this.deps.catalog.find(candidate)) return candidate
    }
  }

  private async edit(propose: Propose, dryRun: boolean): Promise<Edited> {
    const { catalog } = this.deps
    function* withBefore(): Work<Proposal & { row: Put; before: Edited['before'] }> {
      const proposal = yield* resultOf(propose())
      const row = proposal.put[0] as Put
      return { ...proposal, row, before: catalog.get(row.id)?.fields }
    }
    if (dryRun) {
      const { row, before } = await tryProposal(this.deps, withBefore)
      return { entry: { ...row, name: row.fields.name }, before }
    }
    const { row, before } = (await this.save(withBefore)).proposal
    const entry = catalog.get(row.id)
    if (!entry) throw new BelfryError('not-found', REMOVED_MEANWHILE)
    return { entry, before }
  }

  private async saveOne(propose: Propose): Promise<Entry> {
    return (await this.edit(propose, false)).entry
  }

  private save<Proposed extends Proposal>(propose: Propose<Proposed>): Promise<Saved<Proposed>> {
    return saveProposal(this.deps, this.author, propose)
  }
}
