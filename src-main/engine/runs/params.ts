import { invalid } from '../../../src-shared/errors'
import { message } from '../../../src-shared/messages/message'
import { asJsonValues } from '../../../src-shared/task/arguments'
import { maskCredentials } from '../../../src-shared/task/credentials'
import { SECRET_MASK } from '../../../src-shared/task/keys'
import { holdsLongNumber } from '../../../src-shared/task/numbers'
import type { RunParams, RunRecord } from '../model/run'
import type { Task } from '../model/task'
import type { TaskSecrets } from '../task/task-secrets'

/** What a user gives for one run by hand. */
export interface GivenParams {
  env?: Record<string, string>
  args?: string[]
  noChain?: boolean
}

/** Checks and seals `given`. With `earlier`, it changes only what it names, and a masked value stays as it was. */
export async function toParams(
  task: Task,
  given: GivenParams,
  secrets: TaskSecrets,
  earlier: RunParams = {},
): Promise<RunParams | undefined> {
  const { args = earlier.args, noChain = earlier.noChain } = given
  if (task.url !== undefined && args?.length) throw invalid('args', message('http.takesNoArguments'))
  if (task.function && holdsLongNumber(asJsonValues(args ?? []))) throw invalid('args', message('schema.longNumber'))
  const typed = Object.entries(given.env ?? {}).filter(([name, value]) => {
    if (value !== SECRET_MASK) return true
    if (!earlier.secretNames?.includes(name)) throw invalid(`env.${name}`, message('scheduler.maskedValue'))
    return false
  })
  const env = Object.fromEntries(typed)
  const shown = maskCredentials({ env }).env
  const isSecret = (name: string): boolean => shown[name] !== env[name] || secrets.isSecretIn(task, name)
  const sealed = typed.length > 0 ? [await secrets.sealVariables(env)] : []
  const params = {
    env: orNothing([...(earlier.env ?? []), ...sealed]),
    secretNames: orNothing([...new Set([...(earlier.secretNames ?? []), ...Object.keys(env).filter(isSecret)])]),
    args: args && orNothing(args),
    noChain: noChain || undefined,
  }
  return params.env || params.args || params.noChain ? params : undefined
}

/** A run's parameters as they may be shown. Its variables are left out while their key is out of reach. */
export function shownParams({ env, secretNames = [], args, noChain }: RunParams, secrets: TaskSecrets): GivenParams {
  const opened = env && !secrets.reasonToWaitFor(env) ? secrets.openVariables(env, {}) : undefined
  const masks = Object.fromEntries(secretNames.map((name) => [name, SECRET_MASK]))
  return { env: opened && { ...opened, ...masks }, args: maskCredentials({ args }).args, noChain }
}

/** The sealed sets of variables that a run gets beside its task's. Later ones win. */
export function sealedVariablesOf({ params, inputs = [] }: Pick<RunRecord, 'params' | 'inputs'>): string[] {
  return [...inputs, ...(params?.env ?? [])]
}

function orNothing<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined
}
