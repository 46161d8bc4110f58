import type { HistoryBatch } from '../store/types'

// These names are stored in the history's journal, so they stay as they are.
const TASK_KINDS = [
  'bookmark',
  'arrived',
  'boot',
  'login',
  'held',
  'watched',
  'told',
  'expect',
  'service',
  'snooze',
  'verdict',
] as const
/** The owner of `changes` and `skipped` is not a task, but one burst that waits for a run. */
type TaskKind = (typeof TASK_KINDS)[number] | 'changes' | 'skipped'
type EngineKind = 'presence' | 'loss' | 'unwritable' | 'alive' | 'renames'

/** Kinds whose owner is no task: an alert's id, a channel's, or a notice's topic. */
type OtherKind = 'alert' | 'channel' | 'notice'

/** The values of one kind, by their owners. */
export interface StateTable<Value> {
  get(owner: string): Value | undefined
  /** Undefined drops the value. */
  set(owner: string, value: Value | undefined): void
  entries(): Iterable<[string, Value]>
}

/** What the scheduler remembers beside its runs. On disk a key is `kind:owner`; the owner is a task's id, or empty. */
export class SchedulerState {
  private readonly byKind = new Map<string, Map<string, unknown>>()
  private readonly unwritten = new Map<string, unknown>()

  constructor(
    stored: Map<string, unknown>,
    private readonly onChange: () => void,
  ) {
    for (const [key, value] of stored) {
      const colon = key.indexOf(':')
      this.ofKind(key.slice(0, colon)).set(key.slice(colon + 1), value)
    }
  }

  get isEmpty(): boolean {
    return [...this.byKind.values()].every(({ size }) => size === 0)
  }

  get hasUnwritten(): boolean {
    return this.unwritten.size > 0
  }

  get<Value>(kind: EngineKind): Value | undefined
  get<Value>(kind: TaskKind, taskId: string): Value | undefined
  get(kind: string, owner = ''): unknown {
    return this.byKind.get(kind)?.get(owner)
  }

  set(kind: EngineKind, value: unknown): void {
    this.change(kind, '', value)
  }

  /** Undefined drops the value. */
  setFor(kind: TaskKind, taskId: string, value: unknown): void {
    this.change(kind, taskId, value)
  }

  table<Value>(kind: TaskKind | OtherKind): StateTable<Value> {
    const values = this.ofKind(kind) as Map<string, Value>
    return {
      get: (owner) => values.get(owner),
      set: (owner, value) => this.change(kind, owner, value),
      entries: () => values.entries(),
    }
  }

  /** All that is kept for a task, by kind. */
  ofTask(taskId: string): Record<string, unknown> {
    return Object.fromEntries(TASK_KINDS.map((kind) => [kind, this.get(kind, taskId)]))
  }

  restoreTask(taskId: string, values: Record<string, unknown>): void {
    for (const kind of TASK_KINDS) this.change(kind, taskId, values[kind])
  }

  /** When the task's latest snooze ends or ended, or 0 if it has had none. */
  snoozeEnd(taskId: string): number {
    return this.get<number>('snooze', taskId) ?? 0
  }

  dropTask(taskId: string): void {
    for (const kind of TASK_KINDS) this.change(kind, taskId, undefined)
  }

  /** The ids of the tasks that have a value of this kind. */
  ownersOf(kind: TaskKind): Iterable<string> {
    return this.ofKind(kind).keys()
  }

  /** Hands the changes to `write`, and keeps them for the next time if it throws. */
  flush(write: (notes: HistoryBatch['notes']) => void): void {
    write([...this.unwritten])
    this.unwritten.clear()
  }

  private ofKind(kind: string): Map<string, unknown> {
    const values = this.byKind.get(kind) ?? new Map<string, unknown>()
    this.byKind.set(kind, values)
    return values
  }

  private change(kind: string, owner: string, value: unknown): void {
    const values = this.ofKind(kind)
    if (values.get(owner) === value) return
    if (value === undefined) values.delete(owner)
    else values.set(owner, value)
    this.unwritten.set(`${kind}:${owner}`, value ?? null)
    this.onChange()
  }
}
