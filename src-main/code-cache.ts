// The build has the engine's code loaded through here: see electron.vite.config.ts.
import { createHash } from 'node:crypto'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'
import { attempt } from '../src-shared/errors'
import { findCacheFolder, makeOwnFolder } from './home'

const CACHE_FILE = 'engine.v8-cache'
const DIGEST_BYTES = 32
/** In seconds. V8 drops the code that a longer-lived process has not used lately, which would make a poor cache. */
const SHORT_LIFE = 10

// Flags that last are set here, as V8 refuses a cache unless its flags are the same as at the exit that wrote it.
// V8 would compile SQLite a second time, optimised. With no engine, `list` would take 199 ms in place of 153.
setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering')
// V8 would let garbage grow to several times what is in use. With 100,000 tasks, an `apply` would take 1.2 GB.
setFlagsFromString('--heap-growing-percent=25')
// V8 would cache no property lookup in a function's first calls, and a scheduler calls most of its own only now and then.
setFlagsFromString('--no-lazy-feedback-allocation')

/** V8 trusts a cache's bytes. This ties them to the source and the runtime, and shows a write that was cut short or mixed. */
function digestOf(source: Buffer, cache: Buffer): Buffer {
  const runtime = JSON.stringify([process.arch, process.versions])
  return createHash('sha256').update(runtime).update(source).update(cache).digest()
}

/** The cache is code, so one that another user could have written, as under `sudo`, is neither run nor replaced. */
function isPrivate(folder: string): boolean {
  const { uid, mode } = statSync(folder)
  return process.platform === 'win32' || (uid === process.getuid?.() && !(mode & 0o022))
}

function readCache(source: Buffer): Buffer | undefined {
  const folder = findCacheFolder()
  if (!isPrivate(folder)) return undefined
  const bytes = readFileSync(join(folder, CACHE_FILE))
  const cache = bytes.subarray(DIGEST_BYTES)
  return digestOf(source, cache).equals(bytes.subarray(0, DIGEST_BYTES)) ? cache : undefined
}

function writeCache(source: Buffer, cache: Buffer): void {
  const folder = findCacheFolder()
  makeOwnFolder(folder)
  if (!isPrivate(folder)) return
  writeFileSync(join(folder, CACHE_FILE), Buffer.concat([digestOf(source, cache), cache]), { mode: 0o600 })
}

/**
 * Runs a script with the code that V8 compiled for it in an earlier process, and gives its value. Without a cache it only
 * takes longer. Node's own `enableCompileCache` needs Node 22, and keeps none of the functions that a run compiles later.
 */
export function runWithCodeCache(filename: string): unknown {
  const source = readFileSync(filename)
  const script = new Script(String(source), { filename, cachedData: attempt(() => readCache(source)) })
  if (script.cachedDataRejected !== false) {
    process.once('exit', () => {
      if (process.uptime() < SHORT_LIFE) attempt(() => writeCache(source, script.createCachedData()))
    })
  }
  return script.runInThisContext()
}
