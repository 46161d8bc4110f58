<script setup lang="ts">
import { SquareTerminal } from '@lucide/vue'
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui'
import { computed, defineAsyncComponent, ref, useTemplateRef, watch } from 'vue'
import type { TaskView } from '../../../src-main/commands/shapes'
import ChannelOffer from '../../alerts/ChannelOffer.vue'
import { call } from '../../api'
import { useAnswer } from '../../state/answer'
import { noFilter } from '../../runs/filter'
import LogView from '../../runs/log/LogView.vue'
import RunHistory from '../../runs/RunHistory.vue'
import { useRuns } from './runs'
import { useNavigation } from '../../navigation/store'
import UiButton from '../../ui/UiButton.vue'
import UiEmpty from '../../ui/UiEmpty.vue'
import UiError from '../../ui/UiError.vue'
import { useTasks } from '../store'
import { actionOf } from '../task'
import { useTaskActions } from '../actions'
import RunParams from './RunParams.vue'
import TaskFacts from './TaskFacts.vue'
import TaskHeader from './TaskHeader.vue'
import TaskSetup from './TaskSetup.vue'
import TaskVersions from './TaskVersions.vue'
import WhyNote from './WhyNote.vue'

// Its layout library is large, and few tasks are in a chain.
const ChainGraph = defineAsyncComponent(() => import('../chain/ChainGraph.vue'))

const { task } = defineProps<{ task: TaskView }>()

const tasks = useTasks()
const actions = useTaskActions()
const runs = useRuns()
const navigation = useNavigation()

const tab = ref('output')
/** Kept here, so that it is still there after a look at a run that it found. */
const filter = ref(noFilter())
const asksWhy = ref(false)
const page = useTemplateRef('page')
// It reads every task, so it is asked again when any step changes.
const chain = useAnswer(() =>
  tasks.all.some(({ after }) => after) ? call('tasks.chain', { name: task.name }) : undefined,
)
const shown = computed(() => {
  const run = runs.output?.run
  return run && { ...run, progress: tasks.progressOf(run) }
})

watch(
  () => navigation.moves,
  () => {
    tab.value = 'output'
    if (runs.picked) page.value?.scrollTo({ top: page.value.scrollHeight })
  },
)
</script>

<template>
  <div class="column">
    <TaskHeader v-model:asks-why="asksWhy" :task="task" />
    <div ref="page" class="column scroll">
      <div class="about stack">
        <TaskFacts :task="task" />
        <ChannelOffer :is-in-trouble="task.failure !== null || task.overdue" />
        <WhyNote v-if="asksWhy" :task="task" />
        <ChainGraph
          v-if="chain.result && chain.result.steps.length > 1"
          :steps="chain.result.steps"
          :is-cut="chain.result.cut"
        />
      </div>
      <TabsRoot v-model="tab" class="column tabbed">
        <div class="tabs row">
          <TabsList class="grow" :aria-label="$t('detail.tabs')">
            <TabsTrigger value="output" class="tab">{{ $t('runs.output') }}</TabsTrigger>
            <TabsTrigger value="history" class="tab">{{ $t('runs.history') }}</TabsTrigger>
            <TabsTrigger value="setup" class="tab">{{ $t('detail.setup') }}</TabsTrigger>
            <TabsTrigger value="changes" class="tab">{{ $t('versions.title') }}</TabsTrigger>
          </TabsList>
          <UiButton v-if="runs.isBehind && tab === 'output'" variant="ghost" @click="navigation.showTask(task.id)">{{
            $t('runs.latest')
          }}</UiButton>
        </div>
        <TabsContent value="output" class="column">
          <RunParams v-if="shown?.params" :params="shown.params" @again="actions.run(task, { again: shown.id })" />
          <LogView v-if="shown" :run="shown" @reading="runs.held = $event ? shown.id : undefined" />
          <UiEmpty v-else-if="runs.output" :icon="SquareTerminal" :title="$t('runs.none')" :text="$t('runs.noneText')"
            ><code class="action truncate">{{ actionOf(task) }}</code></UiEmpty
          >
          <UiError v-else class="unread" :error="runs.error" />
        </TabsContent>
        <TabsContent value="history" class="column">
          <RunHistory
            v-if="runs.history?.runs.length"
            v-model:filter="filter"
            :task="task"
            :runs="runs.history.runs"
            :has-more="runs.history.hasMore"
            @open="navigation.showTask(task.id, $event.id)"
            @more="runs.showMore"
          />
          <UiEmpty v-else-if="runs.history" :icon="SquareTerminal" :title="$t('runs.none')" />
          <UiError v-else class="unread" :error="runs.error" />
        </TabsContent>
        <TabsContent value="setup" class="scroll"><TaskSetup :task="task" /></TabsContent>
        <TabsContent value="changes" class="scroll"><TaskVersions :task="task" /></TabsContent>
      </TabsRoot>
    </div>
  </div>
</template>

<style scoped>
.about {
  flex: none;
  gap: var(--space-3);
  padding: var(--space-3) var(--space-5) var(--space-1);
}
/* Where what is above leaves less than this, the page scrolls. */
.tabbed {
  min-height: 280px;
}
.unread {
  padding: var(--space-4) var(--space-5);
}
.action {
  max-width: 100%;
}
.tabs {
  flex: none;
  padding-inline: var(--space-3);
  border-bottom: 1px solid var(--border);
}
.tab {
  position: relative;
  padding: var(--space-2);
  color: var(--text-muted);
  font-weight: var(--weight-medium);
}
.tab:hover,
.tab[aria-selected='true'] {
  color: var(--text);
}
.tab[aria-selected='true']::after {
  content: '';
  position: absolute;
  inset: auto var(--space-2) -1px;
  border-top: 2px solid var(--accent);
}
</style>
