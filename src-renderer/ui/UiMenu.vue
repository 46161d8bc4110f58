<script setup lang="ts">
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from 'reka-ui'
import { isPressed, type Action } from './action'
import UiIcon from './UiIcon.vue'
import UiKeys from './UiKeys.vue'

/** The slot is the button that opens it. */
defineProps<{ sections: Action[][] }>()

// Once the menu has given the focus back, so that a dialog which the action opens can take it.
let chosen: Action | undefined
function runChosen(): void {
  if (chosen) setTimeout(chosen.run)
  chosen = undefined
}

/** The button would take Enter whatever is held with it, so that shortcut is sent on past it. */
function passShortcut(event: KeyboardEvent): void {
  if (!isPressed('Mod+Enter', event)) return
  event.preventDefault()
  event.stopImmediatePropagation()
  ;(event.target as Element).parentElement?.dispatchEvent(new KeyboardEvent(event.type, event))
}
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger as-child @keydown.capture="passShortcut"><slot /></DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent
        class="menu floating"
        align="end"
        :side-offset="4"
        :collision-padding="8"
        @close-auto-focus="runChosen"
      >
        <template v-for="(section, index) in sections" :key="index">
          <DropdownMenuSeparator v-if="index > 0" class="menu-rule" />
          <DropdownMenuItem v-for="action in section" :key="action.label" class="option" @select="chosen = action">
            <UiIcon :icon="action.icon" class="muted" />
            <span class="grow truncate">{{ action.label }}</span>
            <UiKeys v-if="action.keys" :keys="action.keys" aria-hidden="true" />
          </DropdownMenuItem>
        </template>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style>
.menu {
  z-index: 5;
  min-width: 230px;
  max-height: var(--reka-dropdown-menu-content-available-height);
  overflow: auto;
  padding: var(--space-1);
  outline: none;
}
.menu-rule {
  margin: var(--space-1) calc(-1 * var(--space-1));
  border-top: 1px solid var(--border);
}
</style>
