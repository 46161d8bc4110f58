import { StringDecoder } from 'node:string_decoder'
import type { RunView } from '../commands/shapes'
import { BelfryError } from '../../src-shared/errors'
import { lastToStart, RUNS_COMPARED } from '../../src-shared/last-to-start'
import type { Session } from './session'
import { print, printOutput, say } from './terminal'
import { wrongCall, type Outcome } from './verb'
import { runFooter, runHeader } from './views/runs'

async function findRun(session: Session, name: string | undefined, id: number | undefined): Promise<RunView> {
  if (name === undefined) {
    if (id === undefined) throw wrongCall("give a task's name, or --run with a run's id")
    return session.call('runs.show', { id })
  }
  const task = await session.call('tasks.show', { name })
  if (id !== undefined) {
    const run = await session.call('runs.show', { id })
    if (run.taskId === task.id) return run
    throw new BelfryError('not-found', `run ${id} is of ${run.task}, not of ${task.name}`, 'run')
  }
  const latest = lastToStart(await session.call('runs.list', { task: name, started: true, limit: RUNS_COMPARED }))
  if (latest) return latest
  throw new BelfryError('unavailable', `${task.name} has not run yet; "belfry why" says why`)
}

/** Prints `{"output": "…"` a piece at a time, since a log may be larger than any string. */
async function printAsJson(output: AsyncIterable<Buffer>): Promise<void> {
  const decoder = new StringDecoder()
  const inner = (text: string): string => JSON.stringify(text).slice(1, -1)
  await print('{"output":"')
  for await (const piece of output) await print(inner(decoder.write(piece)))
  await print(`${inner(decoder.end())}"`)
}

export async function showLog(
  session: Session,
  name: string | undefined,
  { run: id, follow = false, json }: { run?: number; follow?: boolean; json?: boolean },
): Promise<Outcome> {
  const found = await findRun(session, name, id)
  const output = await session.output(found.id, { follow })
  if (!json) say(runHeader(found))
  await (json ? printAsJson(output) : printOutput(output))
  const run = follow && !found.endedAt ? await session.call('runs.show', { id: found.id }) : found
  if (json) await print(`,"run":${JSON.stringify(run)}}\n`)
  const gone = run.logGone ? ['Its output was deleted to make room, or left out of a backup.'] : []
  return { notes: json ? [] : [...gone, runFooter(run)] }
}
