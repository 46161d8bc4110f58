import { message, type Message, type Param } from '../../../src-shared/messages/message'
import { quoteWord, singleQuoted } from '../../../src-shared/shell'
import type { RunRecord } from '../model/run'
import type { Task } from '../model/task'
import type { RunStore } from '../runs/run-store'

/** Words that bash knows itself. Plain sh, which runs a command by default, looks for a program of that name. */
const BASH_WORDS = new Set(
  'source [[ shopt declare typeset let function select pushd popd disown mapfile readarray'.split(' '),
)

function missingProgram(program: string, task: Task, name: string): Message {
  if (!BASH_WORDS.has(program)) return message('remedy.install', { program })
  return task.command === undefined ? message('remedy.shebang', { program }) : message('remedy.bash', { program, name })
}

/** For an error that has a better next step than reading the log. */
function errorRemedy(error: Param | undefined, task: Task, name: string): Message | undefined {
  if (typeof error === 'string') {
    // Format 1 of the history holds errors as English text.
    const program = /^`(.+?)` is not on the PATH/.exec(error)?.[1]
    return program === undefined ? undefined : missingProgram(program, task, name)
  }
  if (typeof error !== 'object' || !('id' in error)) return undefined
  const { program, first, second } = error.params ?? {}
  switch (error.id) {
    case 'action.both':
      return errorRemedy(second, task, name) ?? errorRemedy(first, task, name)
    case 'action.notOnPath':
      return missingProgram(String(program), task, name)
    case 'action.noSshAgent':
    case 'action.deadSshAgent':
      return message('action.remedy.sshAgent')
    case 'http.certificate':
      return message('action.remedy.certificate', { name })
    default:
      return undefined
  }
}

/** For a run that was skipped because `earlier` had not ended. Queueing runs behind one that hangs would not help. */
function overlapRemedy(earlier: RunRecord | undefined, task: Task, name: string): Message | undefined {
  if (earlier?.status === 'paused') return message('remedy.resume', { name })
  if (earlier?.status === 'running') return message('remedy.stop', { name })
  if (earlier?.status === 'timed-out') return message('remedy.timeout', { name })
  if (earlier?.status === 'stopped') {
    return task.timeout || !earlier.startedAt ? undefined : message('remedy.setTimeout', { name })
  }
  return (task.overlap ?? 'skip') === 'skip' ? message('remedy.overlap', { name }) : undefined
}

/** What `belfry logs` takes to print the log of `run`. A name alone stands for the latest run that started. */
function logOf({ id, taskId, startedAt }: RunRecord, name: string, runs: RunStore): { name: string } {
  return { name: startedAt !== undefined && runs.lastStarted(taskId)?.id !== id ? `${name} --run ${id}` : name }
}

/** A name as it is typed in a shell. Letters of any script go bare, to be read easily. */
export function typed(name: string): string {
  return /^[\p{L}\p{N}_][\p{L}\p{N}_.:@/-]*$/u.test(name) ? name : singleQuoted(name)
}

/** What to do about a run. `name` is the task's, quoted for a shell. */
export function remedyFor(run: RunRecord, task: Task, name: string, runs: RunStore): Message | undefined {
  const { cause, gap, status } = run
  switch (cause?.kind) {
    case 'error':
      return (
        errorRemedy(cause.message, task, name) ??
        (status === 'succeeded' ? undefined : message('remedy.readLog', logOf(run, name, runs)))
      )
    case 'exit':
      return message('remedy.readLog', logOf(run, name, runs))
    case 'timeout':
      return message('remedy.timeout', logOf(run, name, runs))
    case 'overlap':
      return cause.status === 'waiting' ? undefined : overlapRemedy(runs.get(cause.run), task, name)
    case 'unmet':
      return status === 'waiting' ? message('remedy.conditions', { name }) : undefined
    case 'lock':
      return cause.holder === undefined ? undefined : message('remedy.lock', { holder: quoteWord(cause.holder) })
    case 'restart':
      return message('remedy.readLog', { name })
    case 'concurrency':
      return message('remedy.concurrency')
    case 'key':
      return message('secrets.remedy')
    case 'unrecorded':
      return message('remedy.disk')
    case 'loop':
      return message('remedy.loop')
    case 'crash':
    case 'quit':
      return message('remedy.run', { name })
    default:
      if (status === 'missed' && task.missed === 'skip') return message('remedy.missed', { name })
      return gap?.kind === 'off' ? message('remedy.stayOn') : undefined
  }
}
