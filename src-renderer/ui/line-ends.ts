import { computed, type Ref, type WritableComputedRef } from 'vue'

const asShown = (text: string): string => text.replace(/\r\n?/g, '\n')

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
  /** For `beforeinput`: what replaces the whole text takes nothing over from it. */
  noteSelection: (event: Event) => void
} {
  let isAllSelected = false
  return {
    lines: computed({
      get: () => asShown(text.value),
      set: (typed) => (text.value = isAllSelected ? typed : withLineEndsOf(text.value, typed)),
    }),
    noteSelection({ target }) {
      const { value, selectionStart, selectionEnd } = target as HTMLTextAreaElement
      isAllSelected = selectionStart === 0 && selectionEnd === value.length
    },
  }
}
