import { shallowRef, type ShallowRef } from 'vue'

export interface Told<Value> {
  current: ShallowRef<Value | undefined>
  /** Takes in an answer, unless an event has told a value since it was asked for: the answer may then be the older. */
  take(answer: Promise<Value>): Promise<void>
  /** Takes in an event's value. */
  tell(value: Value): void
}

/** A value that the engine sends whole at each change, and also in answers. */
export function useTold<Value>(): Told<Value> {
  const current = shallowRef<Value>()
  let events = 0
  return {
    current,
    async take(answer) {
      const eventsBefore = events
      const value = await answer
      if (events === eventsBefore) current.value = value
    },
    tell(value) {
      events++
      current.value = value
    },
  }
}
