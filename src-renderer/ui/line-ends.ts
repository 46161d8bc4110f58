// A text area turns each CRLF into LF, but a multipart body, for one, needs its CRs.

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
