import { createHmac, randomBytes } from 'node:crypto'
import * as z from 'zod'
import { isMap } from '../../src-shared/map'
import type { TaskFields } from '../engine/model/task'

/** New at each start, and known to no one, so a stamp is of no use for guessing a secret. */
let key: Buffer | undefined

export const stampsInput = z
  .boolean()
  .default(false)
  .describe('give each secret a stamp that changes when its value does')

/** A text that changes when a secret's value does. */
export function stampOf(stored: unknown): string {
  return createHmac('sha256', (key ??= randomBytes(32)))
    .update(String(stored))
    .digest('base64url')
    .slice(0, 16)
}

export function secretStamps({ secrets }: TaskFields): Record<string, string> | undefined {
  if (!isMap(secrets)) return undefined
  return Object.fromEntries(Object.entries(secrets).map(([name, stored]) => [name, stampOf(stored)]))
}
