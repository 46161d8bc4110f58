<!-- A run, by the `data-tone` of its status; with none, a time that is due. Each has a shape of its own. -->
<template>
  <i class="mark" />
</template>

<style scoped>
.mark {
  min-width: var(--space-1);
  height: var(--space-1);
  border-radius: 2px;
  background: var(--tone-fill, var(--track));
}
[data-tone='success'],
[data-tone='accent'] {
  height: 10px;
}
/* It is drawn over the runs beside it, and raised, so that a success just after it still shows. */
[data-tone='danger'] {
  z-index: 1;
  height: 14px;
  translate: 0 -6px;
}
[data-tone='quiet'] {
  min-width: 6px;
  height: 10px;
  border: 1px solid var(--tone);
  background: none;
}
[data-tone='warning'] {
  min-width: var(--space-2);
  height: var(--space-2);
  border: 1.5px solid var(--tone-fill);
  border-radius: var(--radius-sm);
  background: var(--warning-soft);
}
</style>
