// The thread that reads logs for a search, so that the engine's own thread stays free to start runs.
import { parentPort, workerData } from 'node:worker_threads'
import { attempt } from '../../../src-shared/errors'
import { withoutEscapes } from '../../../src-shared/plain-text'
import { logPaths } from './files'
import { Matcher } from './matcher'
import { readLog } from './reader'
import { partialCharacter } from './ring'

/** The most of a line that is shown on each side of a match. */
const CONTEXT = 1000
const ESCAPE = 0x1b

const { home, text } = workerData as { home: string; text: string }
const matcher = new Matcher(text)
const buffer = Buffer.allocUnsafe(256 * 1024)

function lineAround(bytes: Buffer, start: number, end: number): string {
  const from = Math.max(0, start - CONTEXT)
  const before = bytes.subarray(from + partialCharacter(bytes.subarray(from)), start).toString()
  // As a stream, which holds back a character that is cut short.
  const after = new TextDecoder().decode(bytes.subarray(end, end + CONTEXT), { stream: true })
  return `${before.split(/[\r\n]/).at(-1)}${bytes.subarray(start, end)}${after.split(/[\r\n]/)[0]}`
}

/** The bytes as they read, so that a text is found though its colour changes on the way. */
function shown(bytes: Buffer): Buffer {
  return bytes.includes(ESCAPE) ? Buffer.from(withoutEscapes(bytes.toString('latin1')), 'latin1') : bytes
}

function firstMatch(runId: number): string | undefined {
  const paths = logPaths(home, runId)
  for (let from = 0; ;) {
    const { offset, bytes, size } = readLog(paths, from, buffer.length, buffer)
    const isFull = bytes.length === buffer.length
    // A match near the end of a full buffer is left to the next, which overlaps it and so has all of its line.
    const start = matcher.find(shown(isFull ? bytes.subarray(0, -CONTEXT) : bytes))
    if (start >= 0) return lineAround(shown(bytes), start, start + matcher.length)
    from = offset + bytes.length - (isFull ? 2 * CONTEXT + matcher.length : 0)
    if (from >= size || bytes.length === 0) return undefined
  }
}

// A log may be pruned while it is read.
parentPort?.on('message', (runIds: number[]) =>
  parentPort?.postMessage(runIds.map((id) => attempt(() => firstMatch(id)))),
)
