import { MAX_NAME_LENGTH } from './limits'

/** Names are unique ignoring case: two that have the same key are the same name. */
export function nameKey(name: string): string {
  return name.trim().normalize().toUpperCase().toLowerCase()
}

/** As much of a name as leaves room for a word and a number after it. */
export function stemOf(name: string): string {
  return [...name].slice(0, MAX_NAME_LENGTH - ' restored 100000'.length).join('')
}
