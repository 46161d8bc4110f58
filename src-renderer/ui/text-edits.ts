import { computed, nextTick, watch, type Ref, type WritableComputedRef } from 'vue'
import { isPressed } from './action'
import { asShown, withLineEndsOf } from './line-ends'

export type TextControl = HTMLInputElement | HTMLTextAreaElement

/** A text, and what is selected of it as it is shown. */
interface State {
  text: string
  start: number
  end: number
}

const MAX_UNDOS = 200
/** Edits of these kinds are undone together while each goes on from the last. */
const KEYSTROKES = ['insertText', 'deleteContentBackward', 'deleteContentForward']

export interface TextEdits {
  /** The control's model. */
  shown: WritableComputedRef<string>
  listeners: { beforeinput(event: InputEvent): void; compositionstart(): void; keydown(event: KeyboardEvent): void }
  /** Makes the edit that `beforeinput` has just announced, in the browser's place. */
  put(typed: string, caret: number): Promise<void>
}

/**
 * Editing that keeps a text's line ends, with an undo of the field's own. The browser's knows nothing of CRs or of a
 * control that was swapped, and would go on to undo what was typed in another field.
 */
export function useTextEdits(text: Ref<string>, control: Readonly<Ref<TextControl | null>>): TextEdits {
  const [past, future]: [State[], State[]] = [[], []]
  let own = text.value
  let edit = { kind: '', start: 0, end: 0 }
  /** The kind of the last edit, and where it left the caret. */
  let last: typeof edit | undefined

  // A text from elsewhere, such as the next row's once this one is removed, has no past here.
  watch(text, (now) => {
    if (now === own) return
    own = now
    past.length = future.length = 0
    last = undefined
  })

  const selection = (): Omit<State, 'text'> => ({
    start: control.value?.selectionStart ?? 0,
    end: control.value?.selectionEnd ?? 0,
  })

  function set(typed: string): void {
    const { kind, start, end } = edit
    const goesOn = KEYSTROKES.includes(kind) && kind === last?.kind && start === last.start && end === last.end
    if (!goesOn && past.push({ text: own, start, end }) > MAX_UNDOS) past.shift()
    future.length = 0
    last = { kind, ...selection() }
    // A whole new text has line ends of its own, unless it is one that was here, as after a cut and a paste.
    const replacesAll = start === 0 && end === asShown(own).length
    own = replacesAll
      ? (past.findLast((was) => asShown(was.text) === typed)?.text ?? typed)
      : withLineEndsOf(own, typed)
    text.value = own
  }

  async function select(start: number, end: number): Promise<void> {
    await nextTick()
    control.value?.focus()
    control.value?.setSelectionRange(start, end)
  }

  function step(event: Event, from: State[], to: State[]): void {
    event.preventDefault()
    const state = from.pop()
    if (!state) return
    to.push({ text: own, ...selection() })
    last = undefined
    text.value = own = state.text
    void select(state.start, state.end)
  }

  return {
    shown: computed({ get: () => asShown(text.value), set }),
    listeners: {
      beforeinput(event) {
        if (event.inputType === 'historyUndo') step(event, past, future)
        else if (event.inputType === 'historyRedo') step(event, future, past)
        else if (event.inputType !== 'insertCompositionText') edit = { kind: event.inputType, ...selection() }
      },
      // An input method's text reaches the model as one edit, of what was selected when it began.
      compositionstart: () => (edit = { kind: 'insertText', ...selection() }),
      // The browser announces no undo while it has nothing to undo itself.
      keydown(event) {
        if (isPressed('Mod+Z', event)) step(event, past, future)
        else if (isPressed('Mod+Shift+Z', event) || isPressed('Mod+Y', event)) step(event, future, past)
      },
    },
    async put(typed, caret) {
      set(typed)
      await select(caret, caret)
    },
  }
}
