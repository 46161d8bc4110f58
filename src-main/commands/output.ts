import { createWriteStream } from 'node:fs'
import { basename } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { BelfryError, textOf } from '../../src-shared/errors'
import { message } from '../../src-shared/messages/message'
import type { Engine } from '../engine/engine'
import { isLive } from '../engine/model/run'
import type { Desktop } from './command'

const PIECE = 1024 * 1024

export interface OutputOptions {
  /** Goes on until the run ends or `signal` aborts. */
  follow?: boolean
  /** With `follow`: leaves nothing out past the log limit, and holds the run up if need be. */
  whole?: boolean
  signal?: AbortSignal
}

/** A run's output as bytes, with any gap marked. */
export async function* readOutput(
  engine: Engine,
  runId: number,
  { follow = false, whole = false, signal }: OutputOptions = {},
): AsyncGenerator<Buffer> {
  let hasChanged: boolean
  let wake = (): void => undefined
  const onChange = ({ id }: { id: number }): void => {
    if (id !== runId) return
    hasChanged = true
    wake()
  }
  const onAbort = (): void => wake()
  const cancels = [engine.events.on('output', onChange), engine.events.on('run', onChange)]
  signal?.addEventListener('abort', onAbort)
  const tap = follow && whole ? engine.logs.openTap(runId) : undefined
  try {
    // The log's size when the run ended. A process left in the background may go on printing for ever.
    let end = Infinity
    for (let offset = 0; offset < end && !signal?.aborted;) {
      hasChanged = false
      const isFinal = !follow || !isLive(engine.findRun(runId).status)
      const piece = await (tap?.read(offset, PIECE) ?? engine.logs.read(runId, offset, PIECE))
      if (isFinal) end = Math.min(end, piece.size)
      if (piece.offset > offset) {
        yield Buffer.from(`\n[… ${piece.offset - offset} bytes left out: past the log limit …]\n`)
      }
      offset = Math.max(offset, piece.offset + piece.bytes.length)
      if (piece.bytes.length > 0) yield piece.bytes
      else if (isFinal) return
      else if (!hasChanged && !signal?.aborted) await new Promise<void>((resolve) => (wake = resolve))
    }
  } finally {
    tap?.close()
    for (const cancel of cancels) cancel()
    signal?.removeEventListener('abort', onAbort)
  }
}

/** Asks the user where to save a run's output, and saves it. */
export async function saveOutput(
  desktop: Desktop,
  runId: number,
  open: () => Promise<AsyncIterable<Buffer>>,
): Promise<{ path: string | null }> {
  const path = await desktop.pickSavePath(`run-${runId}.log`)
  if (path === null) return { path }
  await pipeline(await open(), createWriteStream(path)).catch((error: unknown) => {
    throw new BelfryError('storage', message('storage.cannot.save', { file: basename(path), cause: textOf(error) }))
  })
  return { path }
}

/** Keeps all the output of each of a run's attempts for a reader, who may hear of a retry only once it has begun. */
export async function reserveTaps(engine: Engine, runId: number): Promise<void> {
  for (let id: number | undefined = runId; id !== undefined; id = (await engine.waitFor(id)).retry?.id) {
    engine.logs.reserveTap(id)
  }
}
