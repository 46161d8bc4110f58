// A three-way merge of the user's edits with a version of the task that was saved elsewhere meanwhile.

import { difference, union } from 'es-toolkit/array'
import type { TaskFields } from '../../../src-main/engine/model/task'
import type { FormValue, Pair } from './codecs'
import { changedKeys, draftOf, editedKeys, fieldsOf, isSame, show, type Draft } from './draft'
import { FIELDS, isFor, KEYS, KINDS, TIME_KEYS, type Key } from './fields'

/** Both sides changed a key, or this entry of a map, and not in the same way. */
export interface Clash {
  key: Key
  entry?: string
}

interface Merged {
  /** Where they clash, the user's side wins. */
  value: FormValue
  clashing?: string[]
}

const nameOf = ([name]: Pair): string => name.trim()
const entryOf = (rows: Pair[], name: string): Pair | undefined => rows.find((row) => nameOf(row) === name)

/** A secret's value is hidden, so its stamp stands for it. With no stamp, it may have changed. */
function isSecretChanged(name: string, base: TaskFields, theirs: TaskFields): boolean {
  const [before, after] = [base, theirs].map(({ secretStamps }) => (secretStamps as TaskFields | undefined)?.[name])
  return before === undefined || before !== after
}

function mergeMap(key: Key, mine: Pair[], base: TaskFields, theirs: TaskFields): Merged {
  const [before, after] = [show(base, key) as Pair[], show(theirs, key) as Pair[]]
  const isEdited = (name: string): boolean => !isSame(entryOf(mine, name), entryOf(before, name))
  const isChanged = (name: string): boolean => {
    const [old, now] = [entryOf(before, name), entryOf(after, name)]
    return !isSame(old, now) || (key === 'secrets' && now !== undefined && isSecretChanged(name, base, theirs))
  }
  const names = [...new Set([...before, ...after].map(nameOf))]
  const clashing = names.filter(
    (name) => isEdited(name) && isChanged(name) && !isSame(entryOf(mine, name), entryOf(after, name)),
  )
  const kept = mine.flatMap((row) => (isEdited(nameOf(row)) ? [row] : after.filter(([name]) => name === nameOf(row))))
  const added = after.filter(([name]) => !entryOf(before, name) && !entryOf(mine, name))
  return { value: [...kept, ...added], clashing }
}

/** Items that were only added elsewhere join the user's list. Any other change to it cannot be told from a rewrite. */
function mergeList(key: Key, mine: string[], base: TaskFields, theirs: TaskFields): Merged | undefined {
  const [before, after] = [show(base, key) as string[], show(theirs, key) as string[]]
  if (key === 'args' || !before.every((item) => after.includes(item))) return undefined
  return { value: [...mine, ...after.filter((item) => !before.includes(item) && !mine.includes(item))] }
}

function mergeParts(key: Key, draft: Draft, base: TaskFields, theirs: TaskFields): Merged | undefined {
  const { control } = FIELDS[key]
  if (control === 'pairs') return mergeMap(key, draft.values[key] as Pair[], base, theirs)
  const isList = control === 'list' || control === 'checks'
  return isList ? mergeList(key, draft.values[key] as string[], base, theirs) : undefined
}

/** A task runs one thing. So an edit to that, or to a key that the other side's kind cannot have, needs the user's kind. */
function needsOwnKind(edited: Key[], theirs: TaskFields): boolean {
  const { kind } = draftOf(theirs)
  return edited.some((key) => KINDS.some((each) => each === key) || !isFor(kind, key))
}

/** One choice in Repeat writes several of these, and half of each side's choice is a schedule that neither made. */
function clashingTimes(draft: Draft, base: TaskFields, theirs: TaskFields): Key[] {
  const mine = fieldsOf(draft, base)
  const hasRate = [base, mine, theirs].some(({ every }) => every !== undefined)
  const timesIn = (keys: Key[]): Key[] => keys.filter((key) => TIME_KEYS.includes(key) || (hasRate && key === 'from'))
  const isEdited = draft.holdsTimes || timesIn(editedKeys(draft, base)).length > 0
  return isEdited && timesIn(changedKeys(base, theirs)).length > 0 ? timesIn(changedKeys(mine, theirs)) : []
}

export function clashes(draft: Draft, base: TaskFields, theirs: TaskFields): Clash[] {
  const changed = changedKeys(base, theirs)
  const differing = changedKeys(fieldsOf(draft, base), theirs)
  const edited = editedKeys(draft, base)
  const times = clashingTimes(draft, base, theirs)
  return [...new Set([...(needsOwnKind(edited, theirs) ? KINDS : []), ...edited, ...times])].flatMap(
    (key): Clash | Clash[] => {
      if (times.includes(key)) return { key }
      const merged = mergeParts(key, draft, base, theirs)
      if (merged) return merged.clashing?.map((entry) => ({ key, entry })) ?? []
      return changed.includes(key) && differing.includes(key) ? { key } : []
    },
  )
}

/** The user's edits, on top of the newer version. */
export function rebase(draft: Draft, base: TaskFields, theirs: TaskFields): Draft {
  const edited = editedKeys(draft, base)
  const theirKind = draftOf(theirs).kind
  const kind = needsOwnKind(edited, theirs) ? draft.kind : theirKind
  const values = { ...draft.values }
  // A value that stays may be written another way, as an argument is for a function.
  const redrawn = KEYS.filter((key) => !isSame(show(base, key), show(theirs, key)))
  for (const key of difference(union(changedKeys(base, theirs), redrawn), clashingTimes(draft, base, theirs))) {
    // What went only because their kind has no use for it stays with the user's kind.
    if (kind !== theirKind && !isFor(theirKind, key)) continue
    values[key] = edited.includes(key)
      ? (mergeParts(key, draft, base, theirs)?.value ?? values[key])
      : show(theirs, key)
  }
  return { kind, values }
}

/** `merged`, with what `winner` has for each of `clashes`. */
export function settle(merged: Draft, clashes: Clash[], winner: Draft): Draft {
  const settled = { kind: merged.kind, values: { ...merged.values } }
  for (const { key, entry } of clashes) {
    const rowsOf = ({ values }: Draft, isClashing: boolean): Pair[] =>
      (values[key] as Pair[]).filter((row) => [nameOf(row), row[2]].includes(entry) === isClashing)
    settled.values[key] =
      entry === undefined ? winner.values[key] : [...rowsOf(settled, false), ...rowsOf(winner, true)]
    if (KINDS.some((kind) => kind === key)) settled.kind = winner.kind
  }
  return settled
}

/** What was typed while `sent` was being saved, on top of the task as it was saved. */
export function typedSince(sent: Draft, draft: Draft, saved: TaskFields): Draft {
  const typed = Object.entries(draft.values).filter(([key, value]) => !isSame(value, sent.values[key as Key]))
  const values = { ...draftOf(saved).values, ...Object.fromEntries(typed) }
  if (typed.some(([key]) => key === 'secrets')) {
    // A secret is now stored under the name that it was sent with.
    const storedAs = new Map((sent.values.secrets as Pair[]).map((row) => [row[2], nameOf(row)]))
    values.secrets = (values.secrets as Pair[]).map(([name, value, was]): Pair =>
      was === undefined ? [name, value] : [name, value, storedAs.get(was)],
    )
  }
  return { kind: draft.kind, values }
}
