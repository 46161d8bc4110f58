import { reactive } from 'vue'
import type { CommandName, Input, Output } from '../../src-main/commands/table'
import { call } from '../api'

const unanswered = reactive(new Set<string>())

export function isUnanswered<Name extends CommandName>(name: Name, input: Input<Name>): boolean {
  return unanswered.has(JSON.stringify([name, input]))
}

/** `call`, unless the very same is still waiting for its answer: a second press is then impatience, and does nothing. */
export async function callOnce<Name extends CommandName>(
  name: Name,
  input: Input<Name>,
): Promise<Output<Name> | undefined> {
  const key = JSON.stringify([name, input])
  if (unanswered.has(key)) return undefined
  unanswered.add(key)
  return call(name, input).finally(() => unanswered.delete(key))
}
