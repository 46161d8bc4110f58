import { createConnection } from 'node:net'
import type { CommandName, Input, Output } from '../commands/table'
import { BelfryError, errnoOf, type ErrorBody } from '../../src-shared/errors'
import { findSocket } from './address'

/** How long an engine may be too busy, or frozen, to take a request. */
export const TAKE_TIMEOUT = 30_000
const HEAD_END = '\r\n\r\n'
const GO_AHEAD = `HTTP/1.1 100 Continue${HEAD_END}`

/** No engine took the request, so nothing was done and it is safe to ask again. */
export class NotRunningError extends BelfryError {
  constructor(home: string) {
    super('unavailable', `Belfry is not running in ${home}: start it with "belfry open" or "belfry serve"`)
  }
}

/** The engine took the request, and went away before all of the answer had come. */
export class NoAnswerError extends BelfryError {
  constructor(message = 'Belfry went away before it answered: check whether the change was made before trying again') {
    super('unavailable', message)
  }
}

export function isGone(error: unknown): boolean {
  return error instanceof NotRunningError || error instanceof NoAnswerError
}

export function unreachable(home: string, fault: unknown): BelfryError {
  if (errnoOf(fault) !== 'EACCES') return new NotRunningError(home)
  return new BelfryError('unavailable', `${findSocket(home)} is another user's`)
}

/** The error for an answer that is not a 200. */
export function refusal(home: string, body: string, isClosing: boolean): BelfryError {
  if (isClosing) return new NotRunningError(home)
  const { error } = JSON.parse(body) as { error: ErrorBody }
  return new BelfryError(error.code, error.message, error.field, error.translations)
}

/** The head of an answer, and the length of the whole that it announces: 0 until all of the head has come. */
function headOf(answer: Buffer): { head: string; length: number } {
  const head = answer.toString('latin1', 0, answer.indexOf(HEAD_END))
  const bodyLength = /^content-length: (\d+)/im.exec(head)?.[1]
  return { head, length: bodyLength ? head.length + HEAD_END.length + Number(bodyLength) : 0 }
}

/**
 * One POST, and all that comes back. It is not made with node:http, which would add a fifth to the time of a whole
 * `belfry list`, and the other end is always reply.ts. The body waits for the host's go-ahead, so a connection that is
 * lost before then has certainly done nothing.
 */
function post(
  home: string,
  name: string,
  body: string,
  agent: string,
): Promise<{ answer: Buffer; isTaken: boolean; fault?: Error }> {
  return new Promise((resolve) => {
    let answer = Buffer.alloc(0)
    let size = 0
    let isTaken = false
    let fault: Error | undefined
    const socket = createConnection(findSocket(home))
    const timer = setTimeout(() => socket.destroy(), TAKE_TIMEOUT)
    socket.on('data', (piece) => {
      if (size < answer.length) return void (size += piece.copy(answer, size))
      answer = Buffer.concat([answer, piece])
      if (!isTaken && String(answer).startsWith(GO_AHEAD)) {
        isTaken = true
        answer = answer.subarray(GO_AHEAD.length)
        clearTimeout(timer)
        socket.write(body)
      }
      size = answer.length
      // Room for all that is to come, so that a long answer is not held both in pieces and whole.
      answer = Buffer.concat([answer], Math.max(size, headOf(answer).length))
    })
    socket.on('error', (error) => (fault = error))
    socket.on('close', () => {
      clearTimeout(timer)
      resolve({ answer: answer.subarray(0, size), isTaken, fault })
    })
    socket.write(
      `POST /v1/${encodeURIComponent(name)} HTTP/1.1\r\nHost: localhost\r\nUser-Agent: ${agent}\r\nConnection: close\r\n` +
        `Expect: 100-continue\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n`,
    )
  })
}

/** The command line, the desktop app, or any other program. */
type Agent = 'belfry' | 'belfry-window' | 'belfry-client'

/** Runs a command on this home's engine, and gives the JSON of its result. A refusal is thrown. */
export async function callForJson(home: string, name: CommandName, input: unknown, agent: Agent): Promise<Buffer> {
  const { answer, isTaken, fault } = await post(home, name, JSON.stringify(input ?? {}), agent)
  const { head, length } = headOf(answer)
  if (length === 0 || length !== answer.length) throw isTaken ? new NoAnswerError() : unreachable(home, fault)
  const body = answer.subarray(head.length + HEAD_END.length)
  if (!head.startsWith('HTTP/1.1 200')) throw refusal(home, String(body), /^retry-after:/im.test(head))
  return body
}

export async function call<Name extends CommandName>(
  home: string,
  name: Name,
  input?: Input<Name>,
  agent: Agent = 'belfry-client',
): Promise<Output<Name>> {
  return JSON.parse(String(await callForJson(home, name, input, agent))) as Output<Name>
}
