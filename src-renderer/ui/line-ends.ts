import { computed, type Ref, type WritableComputedRef } from 'vue'

const asShown = (text: string): string => text.replace(/\r\n?/g, '\n')
const countCrs = (text: string): number => text.split('\r').length - 1

/** `old` with the one edit that made `typed` of it. A new line ends as the first one that is left does. */
export function withLineEndsOf(old: string, typed: string): string {
  if (!old.includes('\r')) return typed
  const [units, shown] = [old.match(/\r\n|./gs) ?? [], asShown(old)]
  const most = Math.min(shown.length, typed.length)
  let [head, tail] = [0, 0]
  while (head < most && shown[head] === typed[head]) head++
  while (head + tail < most && shown.at(-1 - tail) === typed.at(-1 - tail)) tail++
  const [before, after] = [units.slice(0, head).join(''), units.slice(units.length - tail).join('')]
  const lineEnd = (before + after).match(/\r?\n/)?.[0] ?? '\n'
  return before + typed.slice(head, typed.length - tail).replaceAll('\n', lineEnd) + after
}

/** A model for a text area, which would turn each CRLF into LF. A multipart body, for one, needs its CRs. */
export function useLineEnds(text: Ref<string>): {
  lines: WritableComputedRef<string>
  /** To be called on `beforeinput`. */
  noteEdit: (event: InputEvent) => void
} {
  /** The texts that an undo may go back to, by how they are shown. The browser's own copies have no CRs. */
  const earlier = new Map<string, string>()
  let edit = { isUndo: false, replacesAll: false }

  function set(typed: string): void {
    const old = text.value
    const undone = edit.isUndo ? earlier.get(typed) : undefined
    const next = undone ?? (edit.replacesAll ? typed : withLineEndsOf(old, typed))
    if (earlier.size === 0 || countCrs(next) < countCrs(old)) earlier.set(asShown(old), old)
    text.value = next
  }

  return {
    lines: computed({ get: () => asShown(text.value), set }),
    noteEdit({ target, inputType }) {
      const { value, selectionStart, selectionEnd } = target as HTMLTextAreaElement
      edit = { isUndo: inputType === 'historyUndo', replacesAll: selectionStart === 0 && selectionEnd === value.length }
    },
  }
}
