/** What a terminal acts on and does not show: CSI and OSC sequences, and the short escapes. */
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])/g
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu

export function withoutEscapes(text: string): string {
  return text.replace(ESCAPES, '')
}

/** The user's text on one line of at most `length` characters, without terminal escapes or direction overrides. */
export function oneLine(text: string, length: number): string {
  const characters = [...withoutEscapes(text).replace(CONTROLS, ' ').trim()]
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('')
}

/** The last lines of some output that are not blank, as a terminal would leave them. */
export function lastLines(output: string, count: number): string[] {
  const visible = (line: string): string =>
    withoutEscapes(line)
      .split('\r')
      .map((part) => part.replace(CONTROLS, ' ').trimEnd())
      .findLast(Boolean) ?? ''
  return output.split('\n').map(visible).filter(Boolean).slice(-count)
}

export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}
