// Whatever closes a dialog or the page comes through here, so that none of them drops what was typed without asking.

import { useEventListener } from '@vueuse/core'
import { nextTick, onScopeDispose } from 'vue'

/** For each open dialog, what Esc does to it. It says whether the dialog closes. */
const dismissals = new Set<() => Promise<boolean>>()

export function useDismissal(dismiss: () => Promise<boolean>): void {
  dismissals.add(dismiss)
  onScopeDispose(() => dismissals.delete(dismiss))
}

/** Closes the open dialogs as Esc would, the topmost first. False if one stays. */
export async function dismissDialogs(): Promise<boolean> {
  for (const dismiss of [...dismissals].reverse()) if (!(await dismiss())) return false
  await nextTick()
  return true
}

/** Has a reload or a closing of the page ask first. A browser asks by itself, and the desktop app does when it sees this. */
export function useUnloadGuard(hasUnsaved: () => boolean): void {
  useEventListener('beforeunload', (event) => {
    if (!hasUnsaved()) return
    event.preventDefault()
    event.returnValue = 'unsaved'
  })
}
