// A text area turns each CRLF into LF, but a multipart body, for one, needs its CRs.

import { computed, type Ref, type WritableComputedRef } from 'vue'
import type { TextControl } from './field-undo'

export const asShown = (text: string): string => text.replace(/\r\n?/g, '\n')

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

/** A model for a text control that keeps the line ends of `text`. */
export function useLineEnds(text: Ref<string>): {
  shown: WritableComputedRef<string>
  /** To be called on `beforeinput`. */
  noteEdit(event: InputEvent): void
  /** What `text` becomes when that edit leaves `typed` in the control. */
  edited(typed: string): string
} {
  let replacesAll = false
  /** A whole new text has line ends of its own, unless it is this one again, as after a cut and a paste. */
  let replaced = ''

  function edited(typed: string): string {
    if (!replacesAll) return withLineEndsOf(text.value, typed)
    if (text.value.includes('\r')) replaced = text.value
    return asShown(replaced) === typed ? replaced : typed
  }

  return {
    shown: computed({ get: () => asShown(text.value), set: (typed) => (text.value = edited(typed)) }),
    noteEdit({ target }) {
      const { value, selectionStart, selectionEnd } = target as TextControl
      replacesAll = selectionStart === 0 && selectionEnd === value.length
    },
    edited,
  }
}
