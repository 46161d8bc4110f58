<script setup lang="ts">
import { diffArrays } from 'diff'
import { useI18n } from 'vue-i18n'
import type { KeyChanges } from '../../src-main/commands/shapes'
import { isMap } from '../../src-shared/map'
import { itemsOf, textOf } from './task'

interface Row {
  line: string
  tag: 'del' | 'ins' | 'span'
}

/** Past this many lines that differ, working out which would hold up the window, so all are shown as replaced. */
const MOST_EDITS = 1000
/** How many unchanged lines stay beside a change, so that a line that moved shows where to. */
const CONTEXT = 2
const TONES = { del: 'danger', ins: 'success', span: undefined }

/** Each key's old and new lines. */
defineProps<{ changes: KeyChanges }>()
const { t, te } = useI18n()

const isChange = ({ tag }: Row): boolean => tag !== 'span'
const labelOf = (key: string): string => (te(`field.${key}.label`) ? t(`field.${key}.label`) : key)

function linesOf(value: unknown): string[] {
  if (isMap(value)) {
    return Object.entries(value)
      .map(([name, each]) => `${name} = ${textOf(each)}`)
      .sort()
  }
  return itemsOf(value).flatMap((each) => textOf(each).split('\n'))
}

function rowsOf({ from, to }: KeyChanges[number]): Row[] {
  const [before, after] = [linesOf(from), linesOf(to)]
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS })
  // With no line that differs, only a secret's value has changed.
  if (!parts?.some(({ added, removed }) => added || removed)) {
    return [
      ...before.map((line) => ({ line, tag: 'del' as const })),
      ...after.map((line) => ({ line, tag: 'ins' as const })),
    ]
  }
  const rows = parts.flatMap(({ value, added, removed }) =>
    value.map((line): Row => ({ line, tag: added ? 'ins' : removed ? 'del' : 'span' })),
  )
  return isMap(to) ? rows.filter(isChange) : nearChanges(rows)
}

function nearChanges(rows: Row[]): Row[] {
  const isNear = rows.map((_, index) => rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(isChange))
  return rows.flatMap((row, index) => (isNear[index] ? row : isNear[index - 1] === false ? [] : { ...row, line: '…' }))
}
</script>

<template>
  <dl class="stack">
    <div v-for="change in changes" :key="change.key" class="entry">
      <dt class="small muted">{{ labelOf(change.key) }}</dt>
      <dd class="mono">
        <component :is="tag" v-for="({ line, tag }, index) in rowsOf(change)" :key="index" :data-tone="TONES[tag]">{{
          line
        }}</component>
        <p v-if="change.hidden" class="small muted">
          {{ $t('versions.hidden', { fields: change.hidden.join(', ') }) }}
        </p>
      </dd>
    </div>
  </dl>
</template>

<style scoped>
dl {
  gap: var(--space-1);
}
.entry {
  display: grid;
  grid-template-columns: minmax(90px, 22%) minmax(0, 1fr);
  align-items: baseline;
  gap: var(--space-3);
}
dd > * {
  display: flex;
  gap: var(--space-2);
  padding-inline: var(--space-2);
  text-decoration: none;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
del,
ins {
  background: color-mix(in srgb, var(--tone-fill) 12%, transparent);
}
span::before {
  content: ' ';
}
del::before {
  content: '−';
}
ins::before {
  content: '+';
}
</style>
