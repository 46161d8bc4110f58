import { message } from '../../../src-shared/messages/message'
import type { Logs } from '../logs/types'
import { sizeInBytes, type Settings } from '../model/settings'
import type { Notices } from '../notices'
import { isDiskFull } from '../store/files'
import type { History, SettingsStore } from '../store/types'
import type { Catalog } from '../task/catalog'
import type { RunStore } from './run-store'

const MB = 1024 * 1024
/** How much of the oldest output is deleted before each new try. The last is room for the largest `tasks.sqlite`. */
const ROOM_STEPS = [MB, 16 * MB, 256 * MB]

interface Dependencies {
  history: History
  runs: RunStore
  logs: Logs
  settings: SettingsStore
  catalog: Catalog
  notices: Notices
  reportFault(error: unknown): void
}

/** Keeps the history and the logs within the user's limits. */
export class Retention {
  /** Settles when the logs of the runs pruned so far are deleted. */
  removed: Promise<unknown> = Promise.resolve()
  private readonly exists = (taskId: string): boolean => this.deps.catalog.get(taskId) !== undefined

  constructor(private readonly deps: Dependencies) {
    deps.logs.onResize = (runId, bytes) => {
      deps.history.resizeLog(runId, bytes)
      this.prune()
    }
  }

  prune(): void {
    const { settings } = this.deps
    if (settings.areLimitsKnown()) void this.pruneTo(settings.current)
  }

  /** Saves a setting. A limit on the history is saved even on a full disk, as lowering it is how room is freed. */
  async configure(key: string, value: unknown): Promise<Settings> {
    const { settings } = this.deps
    const save = (): Settings => settings.set(key, value)
    if (!/^(history|logLimit)/.test(key)) return save()
    return this.makingRoom(save, () => settings.areLimitsKnown() && this.pruneTo(settings.preview(key, value)))
  }

  /** For a change by which the user frees a full disk: if there is no room to save it, the oldest logs give way. */
  async makingRoom<Result>(save: () => Result | Promise<Result>, tryFirst?: () => unknown): Promise<Result> {
    const { logs } = this.deps
    const remedies = [
      () => this.clearLogsOfRemoved(),
      ...(tryFirst ? [tryFirst] : []),
      ...ROOM_STEPS.map((bytes) => () => this.clearOldestLogs(bytes)),
    ]
    try {
      for (;;) {
        try {
          return await save()
        } catch (error) {
          const remedy = remedies.shift()
          if (!remedy || !isDiskFull(error)) throw error
          // Or the task that filled the disk would take the room first.
          logs.refusal = error as Error
          await remedy()
        }
      }
    } finally {
      // The change may have removed the very task that filled the disk.
      if (logs.refusal) this.clearLogsOfRemoved()
      logs.refusal = undefined
    }
  }

  /** On a full disk, nothing is kept for a task that only might be restored. */
  clearLogsOfRemoved(): void {
    const { history, logs } = this.deps
    // Its last run may still be stopping, or have ended while the disk had no room to record that.
    const unfinished = history.unfinished().filter(({ taskId, trigger }) => trigger !== 'test' && !this.exists(taskId))
    for (const id of [...history.logsOfRemoved(0, this.exists), ...unfinished.map((run) => run.id)]) {
      logs.discard(id)
      history.resizeLog(id, 0)
    }
  }

  private pruneTo({ historyPerTask, historyTotal, historyLogs }: Settings): Promise<unknown> {
    const { history, runs, logs, reportFault } = this.deps
    const limits = { perTask: historyPerTask, total: historyTotal, logBytes: sizeInBytes(historyLogs) }
    // A removed task's logs go before any other's. Its runs stay, as it may yet be restored.
    const cleared = history.logsOfRemoved(limits.logBytes, this.exists)
    for (const id of cleared) history.resizeLog(id, 0)
    const isVerdict = (taskId: string, id: number): boolean => runs.state.get('verdict', taskId) === id
    const dropped = [...cleared, ...history.prune(limits, this.exists, isVerdict)]
    if (dropped.length > 0) this.removed = this.removed.then(() => logs.remove(dropped)).catch(reportFault)
    return this.removed
  }

  private clearOldestLogs(bytes: number): void {
    const { history, logs, notices } = this.deps
    // The history hears of a log's size up to a second late.
    for (const { id } of history.unfinished()) history.resizeLog(id, logs.bytesOnDisk(id))
    const ids = history.oldestLogs(bytes, this.exists)
    for (const id of ids) {
      logs.clear(id)
      history.resizeLog(id, 0)
    }
    if (ids.length > 0) notices.add(message('storage.logsCleared', { count: ids.length }))
  }
}
