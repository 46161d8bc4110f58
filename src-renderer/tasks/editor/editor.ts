import { createInjectionState, watchDebounced, watchThrottled } from '@vueuse/core'
import { differenceWith, unionWith } from 'es-toolkit/array'
import { cloneDeep } from 'es-toolkit/object'
import { computed, onScopeDispose, reactive, ref, shallowRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import type { TaskView } from '../../../src-main/commands/shapes'
import { UNREADABLE } from '../../../src-shared/task/keys'
import type { TaskFields } from '../../../src-main/engine/model/task'
import { isMap } from '../../../src-shared/map'
import { ApiError, call } from '../../api'
import { useNavigation } from '../../navigation/store'
import { useEngine } from '../../state/engine'
import { useEventCount } from '../../state/event-count'
import { useFeedback } from '../../ui/feedback'
import { TYPING_MS } from '../../ui/paced'
import { useUnloadGuard } from '../../ui/unsaved'
import { useTasks } from '../store'
import type { Pair } from './codecs'
import { draftOf, editedKeys, fieldsOf, inexactNumber, isSame, repeatedName, show } from './draft'
import { faultOf, type Fault } from './fault'
import { KINDS, TIME_KEYS, type Key } from './fields'
import { clashes, rebase, settle, typedSince, type Clash } from './merge'
import { useSchedulePreview } from './preview'
import { strayKeys } from './strays'

/** The state of one opening of the editor: on a stored task, or on the first keys of a new one. */
const [provideEditor, injectEditor] = createInjectionState((opened: TaskView | undefined, seed: TaskFields) => {
  const { t } = useI18n()
  const tasks = useTasks()
  const navigation = useNavigation()
  const feedback = useFeedback()
  const engine = useEngine()

  /** The version that the edits are made on. */
  const stored = shallowRef(opened)
  const base = computed<TaskFields>(() => stored.value ?? seed)
  const draft = ref(draftOf(base.value))
  const fields = computed(() => fieldsOf(draft.value, base.value))
  const isSaving = ref(false)
  const fault = shallowRef<Fault>()
  /** Goes up when a save or a test is refused, so that the form can go to the fault. */
  const refusals = ref(0)
  /** The builder has a day or a time that is empty or half typed, which the expression does not show. */
  const isPlanUnfinished = ref(false)
  const isDirty = computed(() => isPlanUnfinished.value || editedKeys(draft.value, base.value).length > 0)
  const latest = computed(() => tasks.get(stored.value?.id))
  const schedule = useSchedulePreview(fields, latest)
  const errorOf = (key: Key): string | undefined =>
    [schedule.value.fault, fault.value].find((each) => each?.key === key)?.message

  const isRemoved = computed(() => stored.value !== undefined && latest.value === undefined)
  const newer = computed(() =>
    latest.value?.revision === stored.value?.revision || isSaving.value ? undefined : latest.value,
  )
  // The answer to a save has no stamps, and without them each secret might have been changed elsewhere.
  watch(latest, (task) => {
    if (task?.secretStamps && !stored.value?.secretStamps && task.revision === stored.value?.revision) {
      stored.value = task
    }
  })
  /** The clashes that a change met as it came. They wait for an answer, or a retyped field would fill under the caret. */
  const asked = shallowRef<Clash[]>([])
  const edits = computed(() => ({
    ...draft.value,
    holdsTimes: isPlanUnfinished.value || asked.value.some(({ key }) => TIME_KEYS.includes(key)),
  }))
  const present = computed(() => (newer.value ? clashes(edits.value, base.value, newer.value) : []))
  const clashing = computed(() => unionWith(asked.value, present.value, isSame))

  function takeNewer(winsClashes: boolean): void {
    if (!newer.value) return
    const merged = rebase(edits.value, base.value, newer.value)
    draft.value = winsClashes
      ? settle(merged, differenceWith(asked.value, present.value, isSame), draft.value)
      : settle(merged, clashing.value, draftOf(newer.value))
    stored.value = newer.value
  }
  // A version is judged once its secrets' stamps have been read.
  const lacksStamps = computed(() => isMap(newer.value?.secrets) && !newer.value.secretStamps)
  watch(
    [() => newer.value?.revision, lacksStamps],
    () => {
      if (lacksStamps.value) return
      asked.value = newer.value ? clashing.value : []
      if (asked.value.length === 0) takeNewer(true)
    },
    { immediate: true },
  )

  /** What the engine could not see: a name that a map holds twice, a number's lost digits, and which kind of task was meant. */
  function faultInForm(): Fault | undefined {
    const { kind } = draft.value
    const repeated = repeatedName(draft.value)
    if (repeated) return { key: repeated.key, message: t('editor.repeated', repeated) }
    // It would take the place of a stored one of that name, which nothing could bring back.
    const [name] = (draft.value.values.secrets as Pair[]).find(([name, value]) => name.trim() && !value) ?? []
    if (name) return { key: 'secrets', message: t('editor.emptySecret', { name }) }
    const inexact = inexactNumber(draft.value, base.value)
    if (inexact) return { key: inexact.key, message: t('editor.inexact', inexact) }
    if (isPlanUnfinished.value) return { message: t('plan.unfinished') }
    if (fields.value[kind]) return undefined
    // An empty form is filled in from the top.
    return { key: fields.value.name ? kind : 'name', message: t('editor.required') }
  }

  /** Gives the task to `work`, and shows a refusal in the form. */
  async function submit<Result>(work: (task: TaskFields) => Promise<Result>): Promise<Result | undefined> {
    const found = faultInForm()
    try {
      const result = found ? undefined : await work(fields.value)
      fault.value = found
      return result
    } catch (error) {
      fault.value = faultOf(error)
      return undefined
    }
  }

  async function insist<Result>(work: (task: TaskFields) => Promise<Result>): Promise<Result | undefined> {
    const result = await submit(work)
    if (result === undefined) refusals.value++
    return result
  }

  // Once there is a fault to show, it follows the typing; before that, a half-filled form is left in peace.
  const check = (): Promise<unknown> => submit((task) => call('tasks.check', { id: latest.value?.id, task }))
  watchDebounced([draft, isPlanUnfinished], () => (fault.value || refusals.value > 0) && check(), {
    deep: true,
    debounce: TYPING_MS,
  })
  if (opened?.problem) void check()
  // The fault may lie outside the form: the engine was gone, a name was taken, or a task or variable was missing.
  const outsideChanges = useEventCount(({ type }) => type === 'tasks.changed' || type === 'vars.changed')
  watchThrottled([() => engine.epoch, outsideChanges], () => fault.value && check(), { throttle: TYPING_MS })

  /** Asks before a save that drops what the form cannot show. */
  async function mayDropStrays(task: TaskFields): Promise<boolean> {
    const keys = stored.value?.problem ? strayKeys(base.value, draft.value.kind) : []
    if (keys.length === 0) return true
    // A save that would be refused is not worth the question.
    await call('tasks.check', { id: latest.value?.id, task })
    const isUnreadable = base.value.options === UNREADABLE
    return feedback.ask({
      title: t('editor.strays.title'),
      text: isUnreadable ? t('editor.strays.unreadable') : t('editor.strays.text', { keys: keys.join(', ') }),
      yes: t('editor.strays.yes'),
      no: t('editor.discard.no'),
    })
  }

  /** The other change is about to be merged into the form, which would clear a fault before it was read. */
  function tellIfCrossed(error: unknown): undefined {
    if (!(error instanceof ApiError && error.field === 'revision')) throw error
    feedback.tell({ text: t('editor.crossed'), isError: true })
  }

  async function save(): Promise<void> {
    if (isSaving.value || clashing.value.length > 0) return
    const target = isRemoved.value ? undefined : stored.value
    const sent = cloneDeep(draft.value)
    isSaving.value = true
    const saved = await insist(async (task) => {
      if (!(await mayDropStrays(task))) return undefined
      if (!target) return call('tasks.add', task)
      return isDirty.value || target.problem
        ? call('tasks.update', { id: target.id, revision: target.revision, task }).catch(tellIfCrossed)
        : target
    })
    isSaving.value = false
    if (!saved) return
    if (saved !== target) tasks.accept(saved)
    if (target && saved !== target && saved.service && target.service && saved.current?.startedAt && saved.enabled) {
      feedback.tell({ text: t('editor.serviceSaved') })
    }
    if (!isSame(sent, draft.value)) {
      draft.value = typedSince(sent, draft.value, saved)
      stored.value = saved
      if (isDirty.value) return feedback.tell({ text: t('editor.typedSince') })
    }
    // The user may have left during a slow save.
    if (navigation.mayLeave !== guard) return feedback.tell({ text: t('editor.savedAnyway', { name: saved.name }) })
    navigation.mayLeave = undefined
    await navigation.showTask(saved.id)
  }

  /** Also what was typed for another kind of task than is now chosen, which a save would leave out. */
  const hasInput = (): boolean =>
    isDirty.value || KINDS.some((kind) => !['', show(base.value, kind)].includes(draft.value.values[kind]))
  navigation.mayLeave = async () => !hasInput() || feedback.mayDiscard(t('editor.discard.text'))
  const guard = navigation.mayLeave
  onScopeDispose(() => navigation.mayLeave === guard && (navigation.mayLeave = undefined))
  useUnloadGuard(hasInput)

  return reactive({
    draft,
    fields,
    schedule,
    fault,
    errorOf,
    refusals,
    latest,
    stored,
    isDirty,
    isPlanUnfinished,
    isSaving,
    isRemoved,
    clashing,
    takeNewer,
    insist,
    save,
  })
})

export { provideEditor }

export function useEditor(): ReturnType<typeof provideEditor> {
  const editor = injectEditor()
  if (!editor) throw new Error('This component belongs inside TaskEditor')
  return editor
}
