import type { Component } from 'vue'

/** Something to do, from a button, a menu, the palette or a shortcut. */
export interface Action {
  label: string
  icon: Component
  /** Such as `Mod+K` or `/`. `Mod` is ⌘ on a Mac, and Ctrl elsewhere. */
  keys?: string
  /** It deletes something, so the palette offers it last. */
  isDestructive?: boolean
  run(): unknown
}

export const isMac = (): boolean => navigator.userAgent.includes('Macintosh')

export function isPressed(keys: string, event: KeyboardEvent): boolean {
  const key = keys.replace(/^Mod\+(Shift\+)?/, '')
  const [mod, other] = isMac() ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey]
  if (event.isComposing || event.altKey || other || mod !== (key !== keys)) return false
  if (mod && event.shiftKey !== keys.includes('Shift+')) return false
  return event.key.toLowerCase() === key.toLowerCase()
}

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches('input:not([type=checkbox]), textarea, select')
}
