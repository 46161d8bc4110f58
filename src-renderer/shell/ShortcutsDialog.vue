<script setup lang="ts">
import UiDialog from '../ui/UiDialog.vue'
import UiKeys from '../ui/UiKeys.vue'

/** Under each heading, the phrase for what a shortcut does, and its keys. */
const SHORTCUTS = {
  'shortcuts.anywhere': {
    'commands.palette': 'Mod+K',
    'commands.new': 'N',
    'overview.title': 'O',
    'list.search': '/',
    'commands.search': 'F',
    'commands.settings': 'Mod+,',
    'shortcuts.undo': 'Mod+Z',
  },
  'shortcuts.list': {
    'shortcuts.move': '↑+↓',
    'shortcuts.tick': 'X',
    'list.tickAll': 'Mod+A',
    'list.untick': 'Escape',
    'tasks.remove': 'Delete',
  },
  'shortcuts.task': { 'tasks.run': 'Mod+Enter', 'tasks.stop': 'Mod+.', 'tasks.edit': 'E', 'tasks.duplicate': 'Mod+D' },
  'shortcuts.editor': { 'editor.save': 'Mod+S', 'editor.test': 'Mod+Enter' },
}
</script>

<template>
  <UiDialog :title="$t('commands.shortcuts')">
    <!-- Nothing else here takes the focus, and the keyboard must be able to scroll it. -->
    <div class="sections" tabindex="0">
      <section v-for="(shortcuts, heading) in SHORTCUTS" :key="heading" class="stack">
        <h3 class="caption muted">{{ $t(heading) }}</h3>
        <dl class="stack">
          <div v-for="(keys, phrase) in shortcuts" :key="phrase" class="row">
            <dt class="grow">{{ $t(phrase) }}</dt>
            <dd><UiKeys :keys="keys" /></dd>
          </div>
        </dl>
      </section>
    </div>
  </UiDialog>
</template>

<style scoped>
.sections {
  display: grid;
  outline: none;
  grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
  gap: var(--space-6) var(--space-8);
}
</style>
