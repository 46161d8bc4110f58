import { BelfryError, invalid, textOf } from '../../../src-shared/errors'
import { message } from '../../../src-shared/messages/message'
import { quoteWord } from '../../../src-shared/shell'
import type { Clock } from '../clock'
import { isLive, type RunParams, type RunRecord } from '../model/run'
import type { Task } from '../model/task'
import { toParams, type GivenParams } from '../runs/params'
import type { PrespawnPool } from '../runs/prespawn-pool'
import type { RunQueue } from '../runs/run-queue'
import { isRunning, type LiveRun } from '../runs/run-state'
import type { RunStore } from '../runs/run-store'
import type { Waiters } from '../runs/waiters'
import type { Catalog, Entry } from '../task/catalog'
import type { TaskSecrets } from '../task/task-secrets'
import type { Chains } from './chains'
import type { ClockChanges } from './clock-changes'
import type { DowntimeLog } from './downtime-log'
import type { Loop } from './loop'
import type { Services } from './services'
import type { Snoozes } from './snoozes'

interface Dependencies {
  clock: Clock
  catalog: Catalog
  secrets: TaskSecrets
  runs: RunStore
  queue: RunQueue
  pool: PrespawnPool
  waiters: Waiters
  chains: Chains
  services: Services
  snoozes: Snoozes
  downtime: DowntimeLog
  clockChanges: ClockChanges
  loop: Loop
}

/** What a person does by hand to runs and to the scheduler. Each ends in a pass of the loop, before it answers. */
export class Controls {
  /** For each task that is being restarted, the restart that may go on once its runs have ended. */
  private readonly restarts = new Map<string, Promise<unknown>>()

  constructor(private readonly deps: Dependencies) {}

  /** Runs a task by hand with other values. `again` is a run whose values it starts from. */
  async runWith(name: string, given: GivenParams, again?: number, insteadOf?: number): Promise<RunRecord> {
    const entry = this.deps.catalog.named(name)
    const earlier = again === undefined ? undefined : this.deps.runs.require(again)
    if (earlier && earlier.taskId !== entry.id) {
      throw invalid('again', message('scheduler.otherTasksRun', { id: earlier.id, task: entry.name }))
    }
    const params = await toParams(this.deps.catalog.taskOf(entry), given, this.deps.secrets, earlier?.params)
    return this.runNow(name, params, insteadOf)
  }

  /** `insteadOf` is a run that gives way if it has not started. It stays if this one is refused. */
  async runNow(name: string, params?: RunParams, insteadOf?: number): Promise<RunRecord> {
    const { clock, catalog, queue, pool, services, chains } = this.deps
    const asked = catalog.named(name)
    const request = { trigger: 'manual', dueAt: clock.now(), params, inputs: chains.latestInputs(asked) } as const
    // With its process ready, the run is first recorded as running, which saves a sync.
    queue.prespawn(asked, request)
    await pool.ready(asked.id)
    const entry = catalog.named(name)
    const run = this.startByHand(() => {
      const givingWay = queue.runsOf(entry.id).filter((each) => each.record.id === insteadOf && !isRunning(each))
      queue.stop(givingWay, { kind: 'gave-way' })
      return queue.submit(entry, request)
    })
    if (run.status !== 'skipped') services.setStopped(entry.id, false)
    return run
  }

  /** Stops whatever the task has under way or queued, and runs it again, unless it is told to stop meanwhile. */
  async restart(name: string): Promise<RunRecord> {
    const entry = this.deps.catalog.named(name)
    this.deps.catalog.taskOf(entry)
    const current = this.deps.queue.foremostOf(entry.id)?.record
    if (current && !this.deps.queue.isClosed) {
      const stopping = this.control('stop', { task: name })
      this.restarts.set(entry.id, stopping)
      await stopping
      if (this.restarts.get(entry.id) !== stopping) {
        throw new BelfryError('conflict', message('scheduler.restartCalledOff', { task: entry.name }))
      }
      this.restarts.delete(entry.id)
    }
    return this.runNow(this.deps.catalog.get(entry.id)?.name ?? name, current?.params)
  }

  /** Runs a task that is not saved. */
  runDraft(draft: Task): RunRecord {
    return this.startByHand(() => this.deps.queue.submitDraft(draft))
  }

  async control(action: 'stop' | 'pause' | 'resume', target: { task?: string; id?: number }): Promise<RunRecord[]> {
    const { queue, services, waiters, loop } = this.deps
    const runs = this.select(target).filter((run) => isRunning(run) || action === 'stop')
    if (runs.length === 0) {
      const { id, task = '' } = target
      const text =
        id === undefined ? message('scheduler.taskNotRunning', { task }) : message('scheduler.runNotRunning', { id })
      const advice =
        action === 'pause' && id === undefined ? message('scheduler.trySnooze', { text, name: quoteWord(task) }) : text
      throw new BelfryError('unavailable', advice)
    }
    if (action === 'stop') {
      for (const { record } of runs) {
        services.setStopped(record.taskId, true)
        this.restarts.delete(record.taskId)
      }
      queue.stop(runs, { kind: 'by-hand' })
      await waiters.until(() => runs.every(({ record }) => !isLive(record.status)))
    } else {
      await queue.setPaused(runs, action === 'pause')
    }
    loop.pass()
    return runs.map(({ record }) => record)
  }

  /** A pause with an `until` ends by itself. */
  setPaused(isPaused: boolean, until?: number): void {
    const { clockChanges, downtime } = this.deps
    const { pausedAt, pausedUntil } = downtime
    this.commit(
      () => clockChanges.setPaused(isPaused, until),
      () => clockChanges.setPaused(pausedAt !== undefined, pausedUntil),
    )
  }

  /** Leaves tasks alone until a time or, with none, ends their snoozes. */
  snooze(entries: Entry[], until: number | undefined): void {
    const { snoozes } = this.deps
    const changing = entries.map(({ id }) => ({ id, was: snoozes.until(id) })).filter(({ was }) => was !== until)
    if (changing.length === 0) return
    this.commit(
      () => changing.forEach(({ id }) => snoozes.set(id, until)),
      () => changing.forEach(({ id, was }) => snoozes.set(id, was)),
    )
  }

  /** The runs, queued or under way, that a command names. */
  private select({ task, id }: { task?: string; id?: number }): readonly LiveRun[] {
    const { queue } = this.deps
    if (id !== undefined) {
      return queue.runsOf(this.deps.runs.require(id).taskId).filter(({ record }) => record.id === id)
    }
    if (task === undefined) throw invalid('task', message('scheduler.taskOrRun'))
    return queue.runsOf(this.deps.catalog.named(task).id)
  }

  /** Makes a change and has it on disk before returning. If it cannot be written, it is undone and refused. */
  private commit<Result>(change: () => Result, undo: (result: Result, error: unknown) => void): Result {
    if (this.deps.queue.isClosed) throw new BelfryError('unavailable', message('scheduler.quitting'))
    const result = change()
    try {
      this.deps.loop.confirm()
    } catch (error) {
      undo(result, error)
      throw error
    }
    return result
  }

  private startByHand(submit: () => RunRecord): RunRecord {
    const { id } = this.commit(submit, ({ id }, error) =>
      this.deps.queue.stop(this.select({ id }), { kind: 'error', message: textOf(error) }),
    )
    return this.deps.runs.require(id)
  }
}
