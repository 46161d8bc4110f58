import * as z from 'zod'
import { RUN_STATUSES } from '../engine/model/run'
import { command } from './command'

const link = z.object({
  from: z.string().describe("an earlier step's id"),
  when: z.enum(['succeeded', 'failed', 'finished']),
  awaited: z.boolean().describe('this round has not met it'),
})

const step = z.object({
  id: z.string(),
  name: z.string(),
  status: z
    .enum([...RUN_STATUSES, 'never', 'pending', 'blocked'])
    .describe('that of its run in this round; with none, whether it may still get one'),
  run: z.int().nullable(),
  after: z.array(link),
})

export const chainCommand = command({
  summary: 'Show where each of the 40 nearest tasks that `after` joins to one stands in the latest round',
  input: z.strictObject({ name: z.string() }),
  output: z.object({ steps: z.array(step), cut: z.boolean().describe('there are more steps') }),
  run({ name }, { engine }) {
    const { steps, isCut } = engine.chainOf(engine.catalog.named(name))
    return {
      steps: steps.map(({ entry, links, run, awaited, isBlocked, roundFrom }): z.output<typeof step> => ({
        id: entry.id,
        name: entry.name,
        status: run?.status ?? (roundFrom === 0 ? 'never' : isBlocked ? 'blocked' : 'pending'),
        run: run?.id ?? null,
        after: links.map((each) => ({ from: each.from.id, when: each.when, awaited: awaited.includes(each) })),
      })),
      cut: isCut,
    }
  },
})
