<script setup lang="ts">
import { Search } from '@lucide/vue'
import { ListboxContent, ListboxFilter, ListboxGroup, ListboxGroupLabel, ListboxItem, ListboxRoot } from 'reka-ui'
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue'
import { useI18n } from 'vue-i18n'
import { useListCommands } from '../tasks/list/commands'
import { search } from '../tasks/list/query'
import { useTaskList } from '../tasks/list/store'
import { useTasks } from '../tasks/store'
import { fold, stateOf } from '../tasks/task'
import { useTemplates } from '../tasks/templates/templates'
import type { Action } from '../ui/action'
import { LOOKS } from '../ui/status'
import UiDialog from '../ui/UiDialog.vue'
import UiIcon from '../ui/UiIcon.vue'
import UiKeys from '../ui/UiKeys.vue'
import { useCommands } from './commands'
import { useNavigation } from '../navigation/store'

const MAX_TASKS = 8
/** There may be a command for each of thousands of groups. */
const MAX_LIST_COMMANDS = 20

const emit = defineEmits<{ close: [] }>()

const { t } = useI18n()
const tasks = useTasks()
const commands = useCommands()
const list = useTaskList()
const { forTicked, forList } = useListCommands()
const templates = useTemplates()
const navigation = useNavigation()
const listbox = useTemplateRef<{ highlightFirstItem(): void }>('listbox')
const text = ref('')

const sections = computed(() => {
  const typed = fold(text.value).trim()
  const matching = (actions: Action[]): Action[] =>
    actions.filter(({ label }) => typed.split(/\s+/).every((word) => fold(label).includes(word)))
  const found = typed ? search(tasks.all, typed) : []
  const named = found.filter(({ name }) => fold(name) === typed)
  // A task whose name starts so is likelier meant than one whose command holds the word.
  const likeliest = [...new Set([...named, ...found.filter(({ name }) => fold(name).startsWith(typed)), ...found])]
  const { palette, ...others } = commands.app
  // While ticked rows are in sight, a command is for them and not for the task on show.
  const [subject, forSubject] =
    list.ticked.length > 0 && !navigation.isListHidden
      ? [t('list.ticked', list.ticked.length), matching(forTicked.value)]
      : [tasks.get(navigation.taskId)?.name, matching(commands.forTask)]
  const commandSections = [
    { title: subject, actions: forSubject.filter(({ isDestructive }) => !isDestructive) },
    { title: 'Belfry', actions: matching(Object.values(others)) },
  ]
  const taskSection = {
    title: t('list.title'),
    actions: likeliest.slice(0, MAX_TASKS).map((task): Action => ({
      label: task.name,
      icon: LOOKS[stateOf(task)].icon,
      run: () => navigation.showTask(task.id),
    })),
  }
  return [
    // A task's whole name means that task, though a command's may hold it, as "Pause the scheduler" holds "schedule".
    ...(named.length > 0 ? [taskSection, ...commandSections] : [...commandSections, taskSection]),
    { title: t('list.commands'), actions: matching(forList.value).slice(0, MAX_LIST_COMMANDS) },
    { title: t('templates.title'), actions: matching(templates.value) },
    { title: subject, actions: forSubject.filter(({ isDestructive }) => isDestructive) },
  ]
    .map((section, id) => ({ ...section, id }))
    .filter(({ actions }) => actions.length > 0)
})

async function choose(action: Action): Promise<void> {
  emit('close')
  await nextTick()
  await action.run()
}

// The listbox does this too as a key is typed, but before the sections have been drawn again.
watch([listbox, text], () => listbox.value?.highlightFirstItem(), { flush: 'post' })
</script>

<template>
  <UiDialog :title="$t('commands.palette')" bare @close="emit('close')">
    <!-- The listbox drops its highlight when the pointer leaves, as it does when typing shrinks the list. -->
    <ListboxRoot ref="listbox" highlight-on-hover @pointerleave.capture.stop>
      <div class="ask row">
        <UiIcon :icon="Search" class="muted" />
        <ListboxFilter
          v-model="text"
          class="grow bare"
          autofocus
          :aria-label="$t('shell.ask')"
          :placeholder="$t('shell.ask')"
        />
      </div>
      <ListboxContent v-show="sections.length > 0" class="answers" tabindex="0" :aria-label="$t('commands.palette')">
        <ListboxGroup v-for="{ id, title, actions } in sections" :key="id">
          <ListboxGroupLabel class="heading caption muted truncate">{{ title }}</ListboxGroupLabel>
          <ListboxItem
            v-for="action in actions"
            :key="action.label"
            :value="`${id} ${action.label}`"
            class="option"
            @select="choose(action)"
          >
            <UiIcon :icon="action.icon" class="muted" />
            <span class="grow truncate">{{ action.label }}</span>
            <UiKeys v-if="action.keys" :keys="action.keys" aria-hidden="true" />
          </ListboxItem>
        </ListboxGroup>
      </ListboxContent>
      <p v-if="sections.length === 0" class="none muted" role="status">{{ $t('shell.noAnswer') }}</p>
    </ListboxRoot>
  </UiDialog>
</template>

<style scoped>
.ask {
  height: var(--bar);
  padding-inline: var(--space-4);
  border-bottom: 1px solid var(--border);
  font-size: var(--text-lg);
}
.answers {
  max-height: min(420px, 60vh);
  padding: 0 var(--space-2) var(--space-2);
  overflow: auto;
}
.heading {
  padding: var(--space-3) var(--space-2) var(--space-1);
}
.none {
  padding: var(--space-6);
  text-align: center;
}
</style>
