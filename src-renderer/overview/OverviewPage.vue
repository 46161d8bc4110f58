<script setup lang="ts">
import RunDuration from '../runs/RunDuration.vue'
import { useNavigation } from '../navigation/store'
import PaneHeader from '../navigation/PaneHeader.vue'
import type { Filter } from '../tasks/list/query'
import { useTaskList } from '../tasks/list/store'
import NextRun from '../tasks/NextRun.vue'
import { stateOf, troubleOf } from '../tasks/task'
import UiStatus from '../ui/UiStatus.vue'
import OverviewCard from './OverviewCard.vue'
import { useOverview } from './store'
import TimelineChart from './TimelineChart.vue'

const overview = useOverview()
const list = useTaskList()
const navigation = useNavigation()

function showInList(filter: Filter): void {
  list.showOnly(filter)
  if (filter === 'enabled') list.sort = 'next'
  void navigation.go({ kind: 'home' })
}
</script>

<template>
  <div class="column">
    <PaneHeader :title="$t('overview.title')" />
    <div class="scroll">
      <div class="page stack">
        <div class="cards">
          <OverviewCard
            v-slot="{ task }"
            name="active"
            :tasks="[...overview.running, ...overview.held]"
            :count="
              overview.held.length > 0
                ? $t('overview.active.count', { running: overview.running.length, held: overview.held.length })
                : undefined
            "
            @more="showInList('active')"
          >
            <RunDuration v-if="task.current?.status === 'running'" :run="task.current" />
            <UiStatus
              :status="task.current?.status ?? stateOf(task)"
              :size="13"
              :compact="task.current?.status === 'running'"
            />
          </OverviewCard>
          <OverviewCard v-slot="{ task }" name="attention" :tasks="overview.attention" @more="showInList('attention')">
            <UiStatus :status="troubleOf(task) ?? stateOf(task)" :size="13" />
          </OverviewCard>
          <OverviewCard v-slot="{ task }" name="upcoming" :tasks="overview.upcoming" @more="showInList('enabled')">
            <NextRun v-if="task.next" :time="task.next" />
          </OverviewCard>
        </div>
        <TimelineChart />
      </div>
    </div>
  </div>
</template>

<style scoped>
.page {
  gap: var(--space-4);
  max-width: var(--page-wide);
  margin-inline: auto;
  padding: var(--space-5);
}
.cards {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 1fr));
  gap: var(--space-3);
}
@container (width < 640px) {
  .cards {
    grid-template-columns: minmax(0, 1fr);
  }
}
</style>
