<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue'
import AlertsPage from './alerts/AlertsPage.vue'
import OverviewPage from './overview/OverviewPage.vue'
import AppDialogs from './shell/AppDialogs.vue'
import AppNotices from './shell/AppNotices.vue'
import { useInput } from './shell/input'
import { useNavigation } from './navigation/store'
import SideBar from './shell/SideBar.vue'
import WelcomePage from './shell/WelcomePage.vue'
import TaskDetail from './tasks/detail/TaskDetail.vue'
import TaskEditor from './tasks/editor/TaskEditor.vue'
import { useTasks } from './tasks/store'
import { useFieldUndo } from './ui/field-undo'
import UiFeedback from './ui/UiFeedback.vue'

const tasks = useTasks()
const navigation = useNavigation()
useInput()
useFieldUndo()

const view = computed(() => navigation.view)
const task = computed(() => tasks.get(navigation.taskId))
/** What a narrow window shows. With no tasks, the list's bar fits above the welcome page. */
const narrowShows = computed(() => {
  const { kind } = view.value
  if (kind === 'new' || kind === 'edit' || kind === 'alerts' || task.value) return 'pane'
  if (tasks.all.length === 0) return 'both'
  return kind === 'overview' ? 'pane' : 'list'
})

// When the control that was used has gone with its view, the keyboard goes on from the new one.
const pane = useTemplateRef('pane')
watch(
  () => navigation.moves,
  () => document.activeElement === document.body && pane.value?.focus(),
  { flush: 'post' },
)
</script>

<template>
  <div class="app">
    <AppNotices />
    <div class="panes" :class="`on-${narrowShows}`">
      <SideBar class="side" />
      <main ref="pane" class="column card" tabindex="-1">
        <TaskEditor v-if="view.kind === 'new'" :key="`new ${navigation.moves}`" :seed="view.fields" />
        <TaskEditor v-else-if="view.kind === 'edit'" :key="`edit ${navigation.moves}`" :task="view.task" />
        <AlertsPage v-else-if="view.kind === 'alerts'" :has-task="(id) => tasks.get(id) !== undefined" />
        <TaskDetail v-else-if="task" :key="task.id" :task="task" />
        <OverviewPage v-else-if="tasks.all.length > 0" />
        <WelcomePage v-else-if="tasks.loaded" />
      </main>
    </div>
    <AppDialogs />
    <UiFeedback />
  </div>
</template>

<style scoped>
.app {
  --narrow-only: none;
  display: flex;
  flex-direction: column;
  height: 100%;
}
.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}
.panes .side {
  flex: 0 0 var(--sidebar);
  margin-top: var(--space-2);
}
main {
  container-type: inline-size;
  outline: none;
  margin: var(--space-2) var(--space-2) var(--space-2) 0;
  background: var(--surface);
  box-shadow: var(--shadow-sm);
}
@media (width < 720px) {
  .app {
    --narrow-only: inline-flex;
  }
  .panes .side {
    flex: 1;
    margin: 0;
  }
  main {
    margin: 0;
    border: 0;
    border-radius: 0;
  }
  .on-both {
    flex-direction: column;
  }
  .on-both .side {
    flex: none;
  }
  .on-both .side :deep(.none),
  .on-list main,
  .on-pane .side {
    display: none;
  }
}
</style>
