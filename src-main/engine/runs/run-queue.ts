import { isDeepStrictEqual } from 'node:util'
import { SECOND } from '../../../src-shared/duration'
import type { Text } from '../../../src-shared/messages/message'
import type { Launcher } from '../actions/types'
import type { Clock } from '../clock'
import { unmetConditions } from '../conditions/check'
import type { Logs } from '../logs/types'
import type { Machine } from '../machine/types'
import type { Cause, RunRecord, Unmet } from '../model/run'
import type { Requirements, Task } from '../model/task'
import type { SettingsStore } from '../store/types'
import type { Catalog, Entry } from '../task/catalog'
import type { TaskSecrets } from '../task/task-secrets'
import type { Timers } from '../timers/timers'
import { Execution, type RunResult } from './execution'
import { LaterChanges } from './later-changes'
import {
  admit,
  asCatchUpIfUnwritable,
  changesOf,
  heirOf,
  isByHand,
  mustWaitTurn,
  nextAttempt,
  type RunRequest,
} from './policy'
import { sealedVariablesOf } from './params'
import type { PrespawnPool } from './prespawn-pool'
import { hasSlot, isInherited, isRunning, type LiveRun, type RunState } from './run-state'
import type { RunStore } from './run-store'
import { Slots } from './slots'

/** How long a reading of a task's conditions is trusted, and how long to wait for room on a full disk. */
const RECHECK = 2 * SECOND
const PENDING = { kind: 'pending' } as const
const NO_RUNS: readonly Run[] = []

/** Which runs may start: all, those by hand, or none until the engine has started. */
type Gate = 'open' | 'paused' | 'loading'

type Run = { -readonly [Key in keyof LiveRun]: LiveRun[Key] }

interface Dependencies {
  clock: Clock
  timers: Timers
  catalog: Catalog
  secrets: TaskSecrets
  runs: RunStore
  pool: PrespawnPool
  launcher: Launcher
  logs: Logs
  machine: Machine
  settings: SettingsStore
  /** Now if the task's calendar permits today, else the start of the next day that it does. */
  permittedFrom(taskId: string, now: number): number
  reportFault(error: unknown): void
}

/**
 * Owns every run from its due time to its end. Anyone may `submit`, `stop` or `review`, which only notes the change.
 * The loop then moves the runs on, with `admit`, `claim` and `start`.
 */
export class RunQueue {
  /** Each task's runs, in the order of their turns. */
  private readonly byTask = new Map<string, Run[]>()
  private readonly slots: Slots
  private readonly laterChanges: LaterChanges
  private readonly preparing = new Set<Run>()
  /** The tasks whose runs `admit` must look at again. */
  private readonly dirty = new Set<string>()
  private gate: Gate = 'loading'
  /** The engine is quitting, so no run starts whatever the gate says. */
  isClosed = false
  /** For the loop to take: the last attempts that have ended, and the tasks that began or ceased to have runs. */
  readonly outcomes: RunRecord[] = []
  readonly toggled = new Set<string>()

  constructor(private readonly deps: Dependencies) {
    this.laterChanges = new LaterChanges(deps.runs.state, 'changes')
    this.slots = new Slots(deps.settings)
  }

  runsOf(taskId: string): readonly LiveRun[] {
    return this.byTask.get(taskId) ?? NO_RUNS
  }

  /** The task's run that is under way, else the first in its queue. */
  currentOf(taskId: string): LiveRun | undefined {
    const queue = this.runsOf(taskId)
    return queue.find(isRunning) ?? queue[0]
  }

  /** Of runs in parallel, the one that a person sees and means: the newest, and one that goes on before a paused one. */
  foremostOf(taskId: string): LiveRun | undefined {
    const started = this.runsOf(taskId).filter(isRunning)
    return started.findLast(({ record }) => record.status === 'running') ?? started.at(-1) ?? this.currentOf(taskId)
  }

  /** A record with what is true of it now. A lock's holder is not stored, as it changes for every run in its queue. */
  withLiveCause(record: RunRecord): RunRecord {
    const { cause, id, taskId } = record
    const run =
      cause?.kind === 'lock' || cause?.kind === 'concurrency'
        ? this.runsOf(taskId).find((each) => each.record.id === id)
        : undefined
    const nameOf = (holder: RunRecord): string => this.deps.catalog.get(holder.taskId)?.name ?? holder.task
    return run?.state.kind === 'eligible' ? { ...record, cause: this.slots.causeFor(run, nameOf) } : record
  }

  all(): LiveRun[] {
    return [...this.byTask.values()].flat()
  }

  /** Takes over the runs that the last engine left. What it had started is stopped, and never started again. */
  async recover(records: RunRecord[]): Promise<void> {
    const { launcher, catalog, logs } = this.deps
    // Stop the processes before recording anything: if this engine is killed too, the next must still find them.
    await Promise.all(records.map(async ({ id, process }) => process && launcher.stopOrphan(id, process)))
    for (const run of records.map((record) => this.enqueue(record))) {
      if (run.record.startedAt === undefined) continue
      const hadQuit = run.record.cause?.kind === 'quit'
      const cause = { kind: hadQuit ? 'quit' : 'crash' } as const
      this.end(run, { status: hadQuit ? 'stopped' : 'interrupted', cause, logBytes: logs.bytesOnDisk(run.record.id) })
    }
    for (const taskId of [...this.byTask.keys()]) this.review(taskId, catalog.get(taskId))
  }

  /** Leaves the runs that are queued now to an engine that schedules. */
  leaveAllQueued(): void {
    for (const run of this.all()) this.setState(run, { kind: 'inherited' })
  }

  /** Spawns and holds the process for a run that is about to be submitted, if it looks set to start at once. */
  prespawn({ id, task }: Entry, request: RunRequest): void {
    const { pool } = this.deps
    const isClear = task && !task.require && (task.overlap === 'parallel' || !this.byTask.has(id))
    if (isClear && !this.isClosed && pool.size < this.slots.free) pool.prespawn(id, task, request)
  }

  /** Adds a run to its task's queue, as far as `overlap` allows. */
  submit(entry: Entry, asked: RunRequest): RunRecord {
    const { catalog, machine, runs, pool } = this.deps
    const queue = [...this.runsOf(entry.id)]
    const task = catalog.taskOf(entry)
    const request = asCatchUpIfUnwritable(task, asked, queue)
    const admission = admit(task, request, queue, machine.system)
    if (admission.kind === 'skip') {
      const heir = heirOf(request, queue)
      if (heir) this.update(heir, { after: request.after, inputs: request.inputs, origins: request.origins })
      return runs.putUnrun(entry, request, 'skipped', admission.cause)
    }
    if (admission.kind === 'merge') {
      const { into } = admission
      if (hasSlot(into)) this.reset(into)
      this.laterChanges.add(into.record.id, request.changes ?? [])
      return into.record
    }
    const replaced = admission.kind === 'replace' ? queue : []
    const { record } = this.enqueue({
      ...request,
      changes: changesOf([...replaced.map((run) => this.withAllChanges(run)), request]),
      id: pool.idFor(entry.id, request),
      taskId: entry.id,
      task: entry.name,
      status: request.cause?.kind === 'calendar' ? 'waiting' : 'queued',
      attempt: 1,
    })
    runs.put(record)
    this.stop(replaced, { kind: 'replaced' })
    return record
  }

  submitDraft(draft: Task): RunRecord {
    const { runs, clock } = this.deps
    const id = runs.newId()
    const facts = { id, taskId: `test-${id}`, task: draft.name, dueAt: clock.now(), attempt: 1 }
    const run = this.enqueue(runs.put({ ...facts, trigger: 'test', status: 'queued' }))
    run.draft = draft
    return run.record
  }

  /** Stops those of `runs` that have started, and takes the others out of their queues. */
  stop(runs: readonly LiveRun[], cause: Cause): void {
    for (const run of runs) {
      if (run.state.kind === 'running') run.state.execution.stop(cause)
      else this.end(run, { status: ['by-hand', 'gave-way'].includes(cause.kind) ? 'stopped' : 'skipped', cause })
      // A system that shuts down may kill the engine before the run has ended. The next one then finds this cause.
      if (cause.kind === 'quit' && isRunning(run)) this.update(run, { cause })
    }
  }

  async setPaused(runs: readonly LiveRun[], isPaused: boolean): Promise<void> {
    for (const run of runs) {
      const { state } = run
      if (state.kind !== 'running') continue
      await (isPaused ? state.execution.pause() : state.execution.resume())
      if (run.state === state) this.update(run, { status: isPaused ? 'paused' : 'running', ...this.timesOf(run) })
    }
  }

  /** Follows an edit or, with no entry, a removal. A run under way goes on as it began; none starts the old way. */
  review(taskId: string, entry: Entry | undefined): void {
    this.deps.pool.drop(taskId)
    const queue = this.runsOf(taskId)
    if (queue.length === 0) return
    if (!entry) return this.stop(queue, { kind: 'removed' })
    const queued = queue.filter((run) => !isRunning(run))
    for (const run of queued) this.reset(run)
    const automatic = queued.filter(({ record }) => !isByHand(record))
    if (!entry.task) this.stop(queued, { kind: 'broken' })
    else if (!entry.task.enabled) this.stop(automatic, { kind: 'disabled' })
  }

  setGate(gate: Gate): void {
    this.gate = gate
    this.reviewAll()
  }

  close(): void {
    this.isClosed = true
    this.reviewAll()
  }

  /** Has every queued run looked at afresh, oldest first, with nothing taken as known. */
  reviewAll(): void {
    this.deps.pool.dropAll()
    const queued = this.all().filter((run) => !isRunning(run))
    for (const run of queued.sort((a, b) => a.record.id - b.record.id)) this.reset(run)
  }

  /** The clock was set back: a wait that is a length of time keeps that length. */
  setBack(by: number): void {
    for (const run of this.all()) {
      const { notBefore, cause } = run.record
      if (notBefore === undefined || cause?.kind === 'calendar') continue
      const at = notBefore - by
      this.update(run, { notBefore: at, cause: cause && 'at' in cause ? { ...cause, at } : cause })
    }
    this.reviewAll()
  }

  /** Moves each queued run as far as it can go, and gives the free slots to those that have waited longest. */
  admit(): void {
    const changed = [...this.dirty].flatMap((taskId) => this.runsOf(taskId))
    this.dirty.clear()
    for (const run of changed) {
      const task = this.advance(run)
      if (task?.keepAlive) this.prepare(run, task)
    }
    for (const run of this.slots.grants(({ record }) => !this.runsOf(record.taskId).some(hasSlot))) {
      // Again, as its conditions may be stale by now, or another run of its task may just have got a slot.
      const task = this.advance(run)
      if (task) this.prepare(run, task)
    }
    for (const run of changed) if (run.state.kind === 'eligible') this.show(run, 'queued', this.slots.causeFor(run))
  }

  /** Records the runs whose processes are ready as running. They may start only once that is on disk. */
  claim(): LiveRun[] {
    const startedAt = this.deps.clock.now()
    return [...this.preparing].filter((run) => {
      const launch = run.state.kind === 'preparing' ? run.state.prepared.launch : undefined
      if (!launch) return false
      const { action, process } = launch
      return this.update(run, { status: 'running', startedAt, action, process, cause: undefined, notBefore: undefined })
    })
  }

  /** The claim could not be written, so those runs wait and try again. */
  unclaim(claimed: LiveRun[], reason: Text): void {
    const notBefore = this.deps.clock.now() + RECHECK
    for (const run of claimed) {
      const unstarted = { startedAt: undefined, action: undefined, process: undefined }
      this.update(run, { ...unstarted, status: 'waiting', cause: { kind: 'unrecorded', message: reason }, notBefore })
      this.delay(run, notBefore)
    }
  }

  start(claimed: LiveRun[]): void {
    const { timers, reportFault } = this.deps
    // Start every process before any bookkeeping, so that the last is hardly later than the first.
    const started = claimed.flatMap((run) => {
      const prepared = run.state.kind === 'preparing' ? run.state.prepared : undefined
      return prepared?.launch ? { run, prepared, launch: prepared.launch, exit: prepared.launch.start() } : []
    })
    for (const { run, prepared, launch, exit } of started) {
      const execution = new Execution(this.deps, prepared.task, launch, exit)
      this.setState(run, { kind: 'running', prepared, execution })
      execution.ended.then((result) => timers.soon(() => this.end(run, result))).catch(reportFault)
    }
  }

  /** Puts a queued run in the state that fits what it waits for. Returns its task if that is only a slot. */
  private advance(run: Run): Task | undefined {
    const { clock, timers, catalog, secrets } = this.deps
    const task = run.draft ?? catalog.get(run.record.taskId)?.task
    if (!task || hasSlot(run) || isInherited(run) || this.gate === 'loading' || this.isClosed) return undefined
    if (run.record.cause?.kind === 'calendar') this.followCalendar(run)
    const { state, record } = run
    const { notBefore = 0 } = record
    const snoozedUntil = this.deps.runs.state.snoozeEnd(record.taskId)
    const requirements = isByHand(record) ? undefined : task.require
    const checkedAt = state.kind === 'eligible' ? state.checkedAt : -Infinity
    const keyObstacle = secrets.reasonToWait(task) ?? secrets.reasonToWaitFor(sealedVariablesOf(record))

    if (notBefore > clock.now()) {
      this.delay(run, notBefore)
    } else if (snoozedUntil > clock.now() && !isByHand(record)) {
      this.delay(run, snoozedUntil)
      this.show(run, 'waiting', { kind: 'snoozed', until: snoozedUntil })
    } else if (this.gate === 'paused' && !isByHand(record)) {
      this.hold(run, 'waiting', { kind: 'held' })
    } else if (mustWaitTurn(task, run, this.runsOf(record.taskId))) {
      this.hold(run, 'queued', { kind: 'turn' })
    } else if (keyObstacle !== undefined) {
      this.waitUntilRecheck(run, { kind: 'key', reason: keyObstacle })
    } else if (!requirements || timers.awake() - checkedAt < RECHECK) {
      this.setState(run, { kind: 'eligible', task, checkedAt })
      return task
    } else if (state.kind !== 'checking' && state.kind !== 'unmet') {
      this.checkConditions(run, task, requirements)
    }
    return undefined
  }

  /** The day that the run waited for may have been slept through, or the calendar changed. */
  private followCalendar(run: Run): void {
    const now = this.deps.clock.now()
    const until = this.deps.permittedFrom(run.record.taskId, now)
    if (until === now) this.update(run, { status: 'queued', notBefore: undefined, cause: undefined })
    else if (until !== run.record.notBefore) this.update(run, { notBefore: until, cause: { kind: 'calendar', until } })
  }

  private checkConditions(run: Run, task: Task, requirements: Requirements): void {
    const { machine, timers, reportFault } = this.deps
    const checking = this.setState(run, { kind: 'checking' })
    if (run.record.cause?.kind === 'turn') this.update(run, { cause: undefined })
    const follow = (unmet: Unmet[]): void => {
      // An edit or a sleep meanwhile has reset the run, and this reading says nothing about it now.
      if (run.state !== checking) return
      this.dirty.add(run.record.taskId)
      if (unmet.length === 0) return void this.setState(run, { kind: 'eligible', task, checkedAt: timers.awake() })
      this.waitUntilRecheck(run, { kind: 'unmet', conditions: unmet })
    }
    unmetConditions(requirements, machine).then((unmet) => timers.soon(() => follow(unmet)), reportFault)
  }

  private prepare(run: Run, task: Task): void {
    this.setState(run, { kind: 'preparing', prepared: this.deps.pool.take(this.withAllChanges(run), task) })
  }

  private waitUntilRecheck(run: Run, cause: Cause): void {
    this.setState(run, { kind: 'unmet', cancelTimer: this.deps.timers.afterAwake(RECHECK, () => this.reset(run)) })
    this.show(run, 'waiting', cause)
  }

  private delay(run: Run, until: number): void {
    this.setState(run, { kind: 'delayed', cancelTimer: this.deps.timers.at(until, () => this.reset(run)) })
  }

  private hold(run: Run, status: 'queued' | 'waiting', cause: Cause): void {
    this.setState(run, PENDING)
    this.show(run, status, cause)
  }

  /** Forgets what is known of a queued run, so that `admit` works it out again. It keeps its turn for a slot. */
  private reset(run: Run): void {
    if (isInherited(run)) return
    this.setState(run, run.state.kind === 'eligible' ? { ...run.state, checkedAt: -Infinity } : PENDING)
    this.dirty.add(run.record.taskId)
  }

  private end(run: Run, result: RunResult): void {
    const { clock, catalog, runs } = this.deps
    const live = this.withAllChanges(run)
    const { taskId, attempt, startedAt } = live
    const now = clock.now()
    const times = this.timesOf(run)
    this.setState(run, PENDING)
    // The clock may have been set back meanwhile, and no run ends before it starts.
    const endedAt = Math.max(now, startedAt ?? now)
    const cleared = { cause: undefined, process: undefined, changes: undefined, notBefore: undefined }
    const ended = this.update(run, { ...cleared, ...result, ...times, endedAt })

    const retry = nextAttempt(catalog.get(taskId)?.task, live, result, now)
    if (retry) this.enqueue(runs.put({ ...retry, id: runs.newId() }))
    else if (startedAt !== undefined || attempt > 1) this.outcomes.push(runs.lastAttemptMade(ended))
    const rest = this.runsOf(taskId).filter((other) => other !== run)
    if (rest.length > 0) this.byTask.set(taskId, rest)
    else if (this.byTask.delete(taskId)) this.toggled.add(taskId)
    this.dirty.add(taskId)
  }

  private timesOf({ state, record }: Run): Partial<RunRecord> {
    return state.kind === 'running' ? state.execution.times(this.deps.clock.now() - (record.startedAt ?? 0)) : {}
  }

  private enqueue(record: RunRecord): Run {
    const { taskId, attempt } = record
    const run = { record, state: PENDING }
    const queue = this.runsOf(taskId)
    // A further attempt keeps the turn of the one before it.
    this.byTask.set(taskId, attempt > 1 ? [run, ...queue] : [...queue, run])
    if (queue.length === 0) this.toggled.add(taskId)
    this.dirty.add(taskId)
    return run
  }

  /** The one place where a run's state changes. It gives up whatever the old state held. */
  private setState(run: Run, state: RunState): RunState {
    const old = run.state
    if ('cancelTimer' in old) old.cancelTimer()
    if (old.kind === 'preparing' && state.kind !== 'running') old.prepared.cancel()
    run.state = state
    this.slots.track(run)
    if (state.kind === 'preparing') this.preparing.add(run)
    else this.preparing.delete(run)
    return state
  }

  private show(run: Run, status: 'queued' | 'waiting', cause: Cause): void {
    if (run.record.status !== status || !isDeepStrictEqual(run.record.cause, cause)) this.update(run, { status, cause })
  }

  /** Moves the paths that joined a run while it waited into its record. */
  private withAllChanges(run: Run): RunRecord {
    const changes = this.laterChanges.take(run.record.id)
    return changes ? this.update(run, { changes: changesOf([run.record, { changes }]) }) : run.record
  }

  private update(run: Run, changes: Partial<RunRecord>): RunRecord {
    return (run.record = this.deps.runs.put({ ...run.record, ...changes }))
  }
}
