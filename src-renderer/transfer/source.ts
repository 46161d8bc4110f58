import { watchDebounced } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, reactive, ref, shallowRef, toRef, watch } from 'vue'
import type { FoundJobs } from '../../src-main/commands/files'
import { messageOf } from '../api'
import { useAnswer } from '../state/answer'
import { TYPING_MS } from '../ui/paced'
import { useUnloadGuard } from '../ui/unsaved'

/** Pasted text, or a file's bytes, which the engine decodes. Relative paths start from the folder of `file`. */
type OneFile = { text: string } | { base64: string; file?: string }
/** Only an import takes several files, such as a timer and its service. */
type Files = { files: FoundJobs['files'] }
export type Source = { text: string } | (({ base64: string; file?: string } | Files) & { fileName: string })

export interface Transfer<Result> {
  source: Source | undefined
  pasted: string
  /** What a dry run says of the source as it is now. */
  preview: Result | undefined
  error: string | undefined
  isReady: boolean
  /** A commit is under way, and cannot be called off. */
  isSending: boolean
  /** Once it has succeeded, the source is forgotten, unless it was changed meanwhile. */
  commit(): Promise<Result | undefined>
  /** Forgets the source, but not pasted text that a file stands in place of. */
  discard(): void
}

/** Pasted text outlasts its dialog, so that a slip onto Esc loses nothing. A file is easily chosen again. */
const usePasted = defineStore('pasted', () => {
  const texts = { import: ref(''), apply: ref('') }
  useUnloadGuard(() => Object.values(texts).some((text) => text.value.trim() !== ''))
  return texts
})

export function sourceOf(text: string): Source | undefined {
  return text.trim() ? { text } : undefined
}

/** Tries `send` as a dry run whenever the source, or anything that `send` reads, changes. */
export function useTransfer<Result>(
  dialog: 'import' | 'apply',
  send: (source: OneFile | Files, dryRun: boolean) => Promise<Result>,
): Transfer<Result> {
  const pasted = toRef(usePasted(), dialog)
  const source = shallowRef(sourceOf(pasted.value))
  const settled = shallowRef<Source | undefined>(source.value)
  watchDebounced(source, (value) => (settled.value = value), { debounce: TYPING_MS })
  const isTrying = ref(false)
  const isSending = ref(false)
  const commits = ref(0)
  const refusal = shallowRef<{ error: unknown }>()
  watch(source, () => (refusal.value = undefined))

  const sendFrom = (from: Source, dryRun: boolean): Promise<Result> =>
    send(
      'text' in from ? from : 'files' in from ? { files: from.files } : { base64: from.base64, file: from.file },
      dryRun,
    )
  const answer = useAnswer(() => {
    // What was refused may have been done in part, or would now do something else.
    void refusal.value
    // A source that was typed during a commit is tried again after it.
    void commits.value
    return settled.value && sendFrom(settled.value, true)
  }, isTrying)

  function discard(): void {
    if (!source.value || 'text' in source.value) pasted.value = ''
    source.value = undefined
  }

  async function commit(): Promise<Result | undefined> {
    const sent = source.value
    if (!sent || isSending.value) return undefined
    isSending.value = true
    const result = await sendFrom(sent, false).catch((error: unknown) => void (refusal.value = { error }))
    isSending.value = false
    if (result && source.value === sent) discard()
    else if (result) commits.value++
    return result
  }

  return reactive({
    source,
    pasted,
    preview: computed(() => answer.value.result),
    error: computed(() => {
      const error = answer.value.error ?? refusal.value?.error
      return error === undefined ? undefined : messageOf(error)
    }),
    // Never on a preview of something else.
    isReady: computed(
      () => source.value === settled.value && !isTrying.value && !isSending.value && !!answer.value.result,
    ),
    isSending,
    commit,
    discard,
  }) as Transfer<Result>
}
