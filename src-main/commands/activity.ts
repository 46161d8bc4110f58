import { each, inSlices } from '../slices'
import type { Engine } from '../engine/engine'
import type { RunStatus } from '../engine/model/run'

const UNDER_WAY: RunStatus[] = ['running', 'paused']

interface Activity {
  running: number
  /** These two count only enabled tasks. */
  failing: number
  overdue: number
}

const watched = new WeakMap<Engine, Promise<() => Activity>>()

export async function activityOf(engine: Engine): Promise<Activity> {
  const read = watched.get(engine) ?? watchActivity(engine)
  watched.set(engine, read)
  return (await read)()
}

/** Counts what runs and what fails. After the first look, a run costs the same however many tasks there are. */
async function watchActivity(engine: Engine): Promise<() => Activity> {
  const { catalog, runs, events, health } = engine
  const running = new Set(runs.list({ statuses: UNDER_WAY, limit: Infinity }).map(({ id }) => id))
  const failing = new Set<string>()
  const overdue = new Set<string>()

  function judge(taskId: string): void {
    const entry = catalog.get(taskId)
    for (const tasks of [failing, overdue]) tasks.delete(taskId)
    if (!entry?.task?.enabled) return
    if (health.failureOf(taskId)) failing.add(taskId)
    if (health.overdueOf(entry)) overdue.add(taskId)
  }

  events.on('tasks', (changed, removed) => {
    for (const id of [...changed, ...removed]) judge(id)
  })
  events.on('outcome', (run) => judge(run.taskId))
  events.on('run', ({ id, status }) => {
    if (UNDER_WAY.includes(status)) running.add(id)
    else running.delete(id)
  })
  await inSlices(each(await engine.read(() => catalog.sorted()), ({ id }) => judge(id)))
  return () => ({ running: running.size, failing: failing.size, overdue: overdue.size })
}
