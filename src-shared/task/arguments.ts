import { isLongNumber } from './numbers'

/** A function's arguments, from text: JSON where they parse as such, and text otherwise. */
export function asJsonValues(args: string[]): unknown[] {
  return args.map((text) => {
    try {
      const value: unknown = JSON.parse(text)
      return isLongNumber(text) ? text : value
    } catch {
      return text
    }
  })
}
