import { isLive, type RunRecord } from '../model/run'
import type { RunQueue } from '../runs/run-queue'
import type { RunStore } from '../runs/run-store'
import { RUNS_SEARCHED, type Chains } from '../scheduler/chains'
import type { Catalog, Entry } from '../task/catalog'
import { linksOf } from '../task/links'
import type { Link } from '../triggers/after'

export const MAX_STEPS = 40

export interface StepLink extends Link {
  from: Entry
}

export interface Step {
  entry: Entry
  links: StepLink[]
  /** Its run in the latest round, if it has had one. */
  run?: RunRecord
  /** With no run: the links that this round has not met. */
  awaited: StepLink[]
  /** It can no longer run in this round. */
  isBlocked: boolean
  /** The newest run above it. A run of its own that is older belongs to an earlier round. */
  roundFrom: number
}

export interface Chain {
  /** By name, so that it is the same from whichever step it is asked for. */
  steps: Step[]
  /** Whether it has more steps than these. */
  isCut: boolean
}

interface Sources {
  catalog: Catalog
  runs: RunStore
  queue: RunQueue
  chains: Chains
}

function linksInto({ fields, name }: Entry, catalog: Catalog): StepLink[] {
  return linksOf({ name, after: fields.after }).flatMap((link) => {
    const from = catalog.find(link.name)
    return from ? { ...link, from } : []
  })
}

/** Those that `after` joins to `entry`, nearest first. It stops soon after `MAX_STEPS`. */
function joinedTo(entry: Entry, catalog: Catalog): Entry[] {
  const reached = new Set([entry])
  // A set's iterator also visits what is added meanwhile.
  for (const member of reached) {
    if (reached.size > MAX_STEPS) break
    for (const { from } of linksInto(member, catalog)) reached.add(from)
    for (const follower of catalog.followersOf(member.name)) reached.add(follower)
  }
  return [...reached]
}

/**
 * The runs that may stand for a step, the most telling first. A missed or skipped due time changes nothing in a chain, and
 * nor does a run that was told not to start the next steps. A step that was reached and then skipped is news.
 */
function candidatesOf({ runs, queue, catalog }: Sources, { id: taskId, name }: Entry): RunRecord[] {
  const isInChain = ({ params }: RunRecord): boolean => !params?.noChain || catalog.followersOf(name).length === 0
  const current = queue.currentOf(taskId)?.record
  if (current && isInChain(current)) return [current]
  const latest = runs.lastRun(taskId)
  if (!latest) return []
  if (latest.startedAt !== undefined && isInChain(latest)) return [latest]
  const started = runs.list({ taskId, started: true, limit: RUNS_SEARCHED }).find(isInChain)
  const ran = [runs.outlasting(started), started].find((run) => run && isInChain(run))
  return [ran ?? [], latest.trigger === 'after' ? latest : []].flat()
}

/** The newest run of a step, or above it. A follower's run that is older belongs to an earlier round. */
const newestIdAt = ({ run, roundFrom }: Step): number => run?.id ?? roundFrom

/** Ids alone do not tell, as a step of the last round may start after this round has begun. */
function isInRound({ id, status, after }: RunRecord, leaders: Step[]): boolean {
  if (isLive(status) || leaders.every((leader) => newestIdAt(leader) === 0)) return true
  const starter = after && leaders.find(({ run }) => run?.id === after.run)
  return (!after || starter !== undefined) && leaders.every((leader) => leader === starter || id > newestIdAt(leader))
}

/** Whether `run` is news to a follower whose last run was `own`. */
const isNewsTo = (own: RunRecord | undefined, run: RunRecord): boolean =>
  own?.after?.task === run.task ? run.id !== own.after.run : run.id > (own?.id ?? 0)

/** Where each step of `entry`'s chain stands in the latest round. */
export function chainOf(sources: Sources, entry: Entry): Chain {
  const { catalog, chains } = sources
  const joined = joinedTo(entry, catalog)
  const members = new Set(joined.slice(0, MAX_STEPS))
  const steps = new Map<Entry, Step>()

  function stepOf(member: Entry): Step {
    const known = steps.get(member)
    if (known) return known
    const links = linksInto(member, catalog).filter(({ from }) => members.has(from))
    const step: Step = { entry: member, links, awaited: [], isBlocked: false, roundFrom: 0 }
    // Entered before the steps above it are looked at, so that a cycle ends here.
    steps.set(member, step)
    const above = links.map((link) => ({ link, leader: stepOf(link.from) }))
    const leaders = above.map(({ leader }) => leader)
    step.roundFrom = Math.max(0, ...leaders.map(newestIdAt))
    const own = candidatesOf(sources, member)
    step.run = own.find((run) => isInRound(run, leaders))
    if (step.run) return step

    const unmet = new Set(chains.awaitedLinks(member).map(({ name }) => catalog.find(name)))
    const awaited = above.filter(({ link, leader: { run } }) => !run || isLive(run.status) || unmet.has(link.from))
    step.awaited = awaited.map(({ link }) => link)
    // A leader that has ended since this step last ran has had its say, whatever kept that from counting.
    const isOver = ({ run, isBlocked }: Step): boolean =>
      run ? !isLive(run.status) && isNewsTo(own[0], run) : isBlocked
    step.isBlocked =
      step.roundFrom > 0 &&
      (!member.task?.enabled || awaited.length === 0 || awaited.some(({ leader }) => isOver(leader)))
    return step
  }

  const byName = [...members].sort((a, b) => a.name.localeCompare(b.name))
  return { steps: byName.map(stepOf), isCut: joined.length > members.size }
}
