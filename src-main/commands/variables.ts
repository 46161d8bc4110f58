import * as z from 'zod'
import { SECRET_MASK } from '../../src-shared/task/keys'
import type { Work } from '../slices'
import type { Engine } from '../engine/engine'
import { command } from './command'
import { stampOf, stampsInput } from './secret-stamps'

const variableShape = z.object({
  name: z.string(),
  value: z.string().describe('masked for a secret'),
  secret: z.boolean(),
  stamp: z.string().optional().describe('for a secret, where `stamps` asked for it'),
  tasks: z.array(z.string()).describe('those that name it in `vars`'),
})

export type VariableView = z.output<typeof variableShape>

function* views({ variables }: Engine, stamps = false): Work<VariableView[]> {
  const users = yield* variables.users()
  return variables.all().map(({ name, value, isSecret }) => ({
    name,
    value: isSecret ? SECRET_MASK : value,
    secret: isSecret,
    stamp: stamps && isSecret ? stampOf(value) : undefined,
    tasks: users.get(name) ?? [],
  }))
}

export const variableCommands = {
  'vars.list': command({
    summary: 'List the shared variables',
    input: z.strictObject({ stamps: stampsInput }),
    output: z.array(variableShape),
    run: ({ stamps }, { engine }) => engine.read(() => views(engine, stamps)),
  }),

  'vars.set': command({
    summary: 'Add or change a shared variable; tasks get the new value from their next run',
    input: z.strictObject({
      name: z.string(),
      value: z.string(),
      secret: z.boolean().optional().describe('by default, true if it is one already or is named like a password'),
    }),
    output: variableShape,
    async run({ name, value, secret }, { engine }) {
      await engine.variables.set(name, value, secret)
      return (await engine.read(() => views(engine))).find((variable) => variable.name === name) as VariableView
    },
  }),

  'vars.remove': command({
    summary: 'Remove a shared variable that no task uses',
    input: z.strictObject({ name: z.string() }),
    output: z.object({ removed: z.string() }),
    async run({ name }, { engine }) {
      await engine.variables.remove(name)
      return { removed: name }
    },
  }),
}
