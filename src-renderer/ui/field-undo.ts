// Each text field has an undo of its own. The browser's is one for the whole page, so it would undo typing in a field
// that is out of sight, and it knows nothing of a text's CRs or of a control that was swapped for another.

import { useEventListener } from '@vueuse/core'
import { nextTick, watch, type Ref } from 'vue'
import { isPressed, isTyping } from './action'

export type TextControl = HTMLInputElement | HTMLTextAreaElement

/** A text, and what is selected of it as it is shown. */
interface State {
  text: string
  start: number | null
  end: number | null
}

const MAX_UNDOS = 200
/** Edits of these kinds are undone together while each goes on from the last. */
const KEYSTROKES = ['insertText', 'deleteContentBackward', 'deleteContentForward']

export class FieldHistory {
  private readonly states: Record<'undo' | 'redo', State[]> = { undo: [], redo: [] }
  /** The edit under way, and the state before it. */
  private begun?: State & { kind: string }
  /** The last edit, and what the control showed after it. */
  private last?: State & { kind: string }

  constructor(
    private readonly text: { value: string },
    private readonly control: { readonly value: TextControl | null },
  ) {}

  begin(kind: string): void {
    this.forgetIfReplaced()
    this.begun = { ...this.shown(), text: this.text.value, kind }
  }

  end(): void {
    const { begun, last, states } = this
    if (begun) {
      const { kind, start, end } = begun
      const goesOn = KEYSTROKES.includes(kind) && kind === last?.kind && start === last.start && end === last.end
      const isMove = kind === 'insertFromDrop' && last?.kind === 'deleteByDrag'
      if (!goesOn && !isMove && states.undo.push(begun) > MAX_UNDOS) states.undo.shift()
      states.redo = []
    }
    this.last = { ...this.shown(), kind: begun?.kind ?? '' }
    this.begun = undefined
  }

  async step(way: 'undo' | 'redo'): Promise<void> {
    this.forgetIfReplaced()
    const state = this.states[way].pop()
    if (!state) return
    this.states[way === 'undo' ? 'redo' : 'undo'].push({ ...this.shown(), text: this.text.value })
    this.begun = undefined
    await this.put(state)
  }

  /** Ends an edit by making it in the browser's place. */
  async put({ text, start, end }: State): Promise<void> {
    this.text.value = text
    await nextTick()
    this.control.value?.focus()
    if (start !== null) this.control.value?.setSelectionRange(start, end)
    this.end()
  }

  private shown(): State {
    const { value = '', selectionStart = null, selectionEnd = null } = this.control.value ?? {}
    return { text: value, start: selectionStart, end: selectionEnd }
  }

  /** A text that came from elsewhere has no past here. */
  private forgetIfReplaced(): void {
    if (this.shown().text !== this.last?.text) Object.assign(this.states, { undo: [], redo: [] })
  }
}

const histories = new WeakMap<TextControl, FieldHistory>()

function historyOf(target: EventTarget | null): FieldHistory | undefined {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return undefined
  const text = {
    get value() {
      return target.value
    },
    set value(value) {
      target.value = value
      target.dispatchEvent(new Event('input', { bubbles: true }))
    },
  }
  if (!histories.has(target)) histories.set(target, new FieldHistory(text, { value: target }))
  return histories.get(target)
}

/** For a field whose control shows `text` only in part, or is not always the same. */
export function useFieldHistory(text: Ref<string>, control: Readonly<Ref<TextControl | null>>): FieldHistory {
  const history = new FieldHistory(text, control)
  watch(control, (now) => now && histories.set(now, history), { flush: 'sync' })
  return history
}

/** To be called once for the page. */
export function useFieldUndo(): void {
  function step(event: Event, way: 'undo' | 'redo'): void {
    event.preventDefault()
    void historyOf(document.activeElement)?.step(way)
  }

  function onBeforeInput(event: InputEvent): void {
    if (event.inputType === 'historyUndo') step(event, 'undo')
    else if (event.inputType === 'historyRedo') step(event, 'redo')
    // An input method's text is one edit, of what was selected when it began.
    else if (event.inputType !== 'insertCompositionText') historyOf(event.target)?.begin(event.inputType)
  }

  // The browser announces no undo while it has nothing to undo itself.
  function onKey(event: KeyboardEvent): void {
    if (!isTyping(event)) return
    if (isPressed('Mod+Z', event)) step(event, 'undo')
    else if (isPressed('Mod+Shift+Z', event) || isPressed('Mod+Y', event)) step(event, 'redo')
  }

  useEventListener('beforeinput', onBeforeInput, { capture: true })
  useEventListener('compositionstart', ({ target }) => historyOf(target)?.begin('insertText'))
  useEventListener('input', ({ target }) => historyOf(target)?.end(), { capture: true })
  useEventListener('keydown', onKey)
}
