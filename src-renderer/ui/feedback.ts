import { defineStore } from 'pinia'
import { computed, onUnmounted, shallowRef } from 'vue'
import { useI18n } from 'vue-i18n'
import { messageOf } from '../api'

export interface Toast {
  text: string
  isError?: boolean
  /** Names what it is about. It takes the place of an earlier toast about the same. */
  key?: string
  undo?: () => unknown
  /** It is not shown while this holds. */
  isOutdated?: () => boolean
}

export interface Question {
  title: string
  text: string
  yes: string
  no: string
}

const MAX_TOASTS = 3
const TOAST_MS = 5000
const LONG_TOAST_MS = 20_000

/** What the window tells the user in passing, and what it stops to ask. */
export const useFeedback = defineStore('feedback', () => {
  const { t } = useI18n()
  const toasts = shallowRef<(Toast & { id: number })[]>([])
  const shown = computed(() => toasts.value.filter(({ isOutdated }) => !isOutdated?.()))
  const question = shallowRef<Question & { answer(yes: boolean): void }>()
  let lastId = 0

  function dismiss(id: number): void {
    toasts.value = toasts.value.filter((toast) => toast.id !== id)
  }

  function tell(toast: Toast): void {
    const id = ++lastId
    const others = shown.value.filter(({ key, text }) => (toast.key ? key !== toast.key : text !== toast.text))
    toasts.value = [...others, { ...toast, id }].slice(-MAX_TOASTS)
    setTimeout(() => dismiss(id), toast.undo || toast.isError ? LONG_TOAST_MS : TOAST_MS)
  }

  /** Shows a refusal as a toast, and then gives undefined. */
  function attempt<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return work.catch((error: unknown) => void tell({ text: messageOf(error), isError: true }))
  }

  async function ask(asked: Question): Promise<boolean> {
    if (question.value) return false
    const yes = await new Promise<boolean>((answer) => (question.value = { ...asked, answer }))
    question.value = undefined
    return yes
  }

  function mayDiscard(text = t('ui.discardText')): Promise<boolean> {
    return ask({ title: t('editor.discard.title'), text, yes: t('editor.discard.yes'), no: t('editor.discard.no') })
  }

  return { toasts: shown, question, tell, dismiss, attempt, ask, mayDiscard }
})

/** Words a refusal for the component to show. One that comes after the component has closed becomes a toast. */
export function useRefusal(): (error: unknown) => string {
  const { tell } = useFeedback()
  let isClosed = false
  onUnmounted(() => (isClosed = true))
  return (error) => {
    const text = messageOf(error)
    if (isClosed) tell({ text, isError: true })
    return text
  }
}
