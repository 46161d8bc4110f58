import type { DetailedTaskView } from '../../../src-main/commands/shapes'
import type { Task, TaskFields } from '../../../src-main/engine/model/task'
import { draftOf, shownValue } from './draft'
import { isFor, KEYS, type Kind } from './fields'

/** What the engine adds to a task when it shows one. */
const REPORTED: Record<Exclude<keyof DetailedTaskView, keyof Task>, true> = {
  id: true,
  revision: true,
  secretStamps: true,
  service: true,
  snoozedUntil: true,
  schedule: true,
  next: true,
  current: true,
  lastRun: true,
  recent: true,
  done: true,
  failure: true,
  overdue: true,
  overdueReason: true,
  overdueRemedy: true,
  problem: true,
  upcoming: true,
  warnings: true,
}

function storedKeys(stored: TaskFields): string[] {
  // A row's own `schedule` is hidden behind the reported one, and only the problem tells of it.
  const blamed = String(stored.problem).split(': ')[0]
  return Object.entries(stored).flatMap(([key, value]) => {
    if (Object.hasOwn(REPORTED, key)) return key === blamed ? key : []
    if (value === null || value === undefined) return []
    const hasParts = key === 'require' && typeof value === 'object' && !Array.isArray(value)
    return hasParts ? Object.keys(value).map((part) => `require.${part}`) : key
  })
}

/** The keys of a bad row that the form never showed, and that saving it as a task of `kind` would drop. */
export function strayKeys(stored: TaskFields, kind: Kind): string[] {
  const kinds = [draftOf(stored).kind, kind]
  const shown: string[] = KEYS.filter(
    (key) => shownValue(stored, key) !== undefined && kinds.some((each) => isFor(each, key)),
  )
  return storedKeys(stored).filter((key) => !shown.includes(key))
}
