import { readFile } from 'node:fs/promises'
import { message, type Text } from '../../../../src-shared/messages/message'
import { asJsonValues } from '../../../../src-shared/task/arguments'
import { prepareProcess } from '../process/job'
import { onScriptHost } from '../scripts/node'
import type { CallFault } from '../script-host'
import type { LaunchRequest } from '../types'
import type { ActionKind } from './kind'

function describeCallFault(fault: CallFault, script: string, name: string): Text {
  if (fault.kind === 'threw') return fault.error
  if (fault.kind === 'unsettled') return message('action.neverSettled', { name })
  if (fault.exports.length === 0) return message('action.noFunction', { script, name })
  return message('action.noFunctionBut', { script, name, others: { list: fault.exports } })
}

const argumentsOf = ({ task, args }: LaunchRequest): string =>
  JSON.stringify(args ? asJsonValues(args) : (task.args ?? []))

export const functionKind: ActionKind = {
  describe: (request) => `${request.task.function}(${argumentsOf(request).slice(1, -1)}) in ${request.task.script}`,

  async prepare(context) {
    const { script = '', function: name = '', interpreter } = context.request.task
    // In a file, since any user of the machine can read a process's arguments.
    const argsFile = await context.files.add('.json', argumentsOf(context.request))
    const faultFile = await context.files.add('.json', '')
    const job = await prepareProcess(context, ({ env }) =>
      onScriptHost(context.scriptHost, ['call', script, name, argsFile, faultFile], env, interpreter),
    )
    return {
      ...job,
      async start() {
        const outcome = await job.start()
        if (outcome.succeeded) return outcome
        // The file stays empty where the function ended the process itself.
        const fault = await readFile(faultFile, 'utf8')
          .then((text) => JSON.parse(text) as CallFault)
          .catch(() => undefined)
        return fault ? { ...outcome, reason: describeCallFault(fault, script, name) } : outcome
      },
    }
  },
}
