import { useEventListener } from '@vueuse/core'
import { defineStore } from 'pinia'
import { onEvent } from '../api'

export interface Drop {
  files: File[]
  /** The desktop app tells these just after the page's own `drop`, and so before any file has been read. */
  paths: string[]
}

/** The dialog for each kind of file that lists tasks, and so is no script. */
const DIALOGS = [
  ['apply', /\.(ya?ml|json)$/i],
  ['import', /^crontab(\.txt)?$|\.(cron|crontab|timer|service|plist|xml)$/i],
  ['restore', /\.age$/i],
] as const

/** The files that were last dropped on the window. */
export const useDrop = defineStore('drop', () => {
  const listeners = new Set<(drop: Drop) => void>()
  let last: Drop = { files: [], paths: [] }
  let isKept = false
  let isFolder = false

  useEventListener(document, 'drop', (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    last = { files: [...event.dataTransfer.files], paths: [] }
    isFolder =
      [...event.dataTransfer.items].find(({ kind }) => kind === 'file')?.webkitGetAsEntry()?.isDirectory ?? false
    if (listeners.size > 0) event.preventDefault()
    for (const listener of listeners) listener(last)
  })
  onEvent((event) => event.type === 'window.drop' && void last.paths.push(...event.paths))

  /** The dialog that takes a file of this name, if any. The drop is then kept until that opens. */
  function keepFor(name: string): (typeof DIALOGS)[number][0] | undefined {
    const dialog = DIALOGS.find(([, pattern]) => pattern.test(name))?.[0]
    isKept = dialog !== undefined
    return dialog
  }

  /** Hands `listener` each drop, and at once one that was kept. Returns the way to stop. */
  function listen(listener: (drop: Drop) => void): () => void {
    if (isKept) listener(last)
    isKept = false
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }

  return { keepFor, listen, isHeard: (): boolean => listeners.size > 0, isFolder: (): boolean => isFolder }
})
