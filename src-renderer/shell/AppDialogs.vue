<script setup lang="ts">
import type { Component } from 'vue'
import SearchDialog from '../runs/SearchDialog.vue'
import SettingsDialog from '../settings/SettingsDialog.vue'
import RunWithDialog from '../tasks/dialogs/RunWithDialog.vue'
import SnoozeDialog from '../tasks/dialogs/SnoozeDialog.vue'
import { useTaskDialog } from '../tasks/dialogs/store'
import VariablesDialog from '../settings/VariablesDialog.vue'
import RemovedDialog from '../tasks/RemovedDialog.vue'
import { useTasks } from '../tasks/store'
import ApplyDialog from '../transfer/ApplyDialog.vue'
import BackupDialog from '../transfer/BackupDialog.vue'
import ExportDialog from '../transfer/ExportDialog.vue'
import ImportDialog from '../transfer/ImportDialog.vue'
import CommandPalette from './CommandPalette.vue'
import { useNavigation, type Dialog } from '../navigation/store'
import ShortcutsDialog from './ShortcutsDialog.vue'

const DIALOGS: Record<Dialog, Component> = {
  palette: CommandPalette,
  search: SearchDialog,
  settings: SettingsDialog,
  shortcuts: ShortcutsDialog,
  import: ImportDialog,
  apply: ApplyDialog,
  export: ExportDialog,
  removed: RemovedDialog,
  variables: VariablesDialog,
  backup: BackupDialog,
  restore: BackupDialog,
}

const navigation = useNavigation()
const about = useTaskDialog()
const tasks = useTasks()
const props: Partial<Record<Dialog, object>> = { search: { hasTask: (id: string) => tasks.get(id) !== undefined } }
</script>

<template>
  <component
    :is="DIALOGS[navigation.dialog]"
    v-if="navigation.dialog"
    :key="navigation.dialog"
    v-bind="props[navigation.dialog]"
    @close="navigation.dialog = undefined"
  />
  <SnoozeDialog v-if="about.open?.kind === 'snooze'" :tasks="about.tasks" @close="about.open = undefined" />
  <RunWithDialog v-else-if="about.tasks?.[0]" :task="about.tasks[0]" @close="about.open = undefined" />
</template>
