/**
 * Whether a number, as written, is too long for JavaScript to keep exactly, as a 19-digit id is. One with an exponent,
 * such as `1e21`, is a magnitude and not an id, so it passes unless it overflows.
 */
export function isLongNumber(text: string): boolean {
  const size = Math.abs(Number(text))
  return size > Number.MAX_SAFE_INTEGER && (size === Infinity || !/e/i.test(text))
}

/** Parsing has already rounded such a number, so it is refused rather than used with other digits. */
export function holdsLongNumber(value: unknown): boolean {
  if (typeof value === 'number') return isLongNumber(String(value))
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsLongNumber)
}
