import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Context } from '../commands/command'
import { commands, execute, isCommandName, type Input } from '../commands/table'
import { BelfryError } from '../../src-shared/errors'
import { message } from '../../src-shared/messages/message'
import { didYouMean } from '../../src-shared/nearest'
import { readInput } from './body'
import { refuse, reply } from './reply'
import { streamEvents, streamOutput } from './streams'
import type { Traffic } from './traffic'

type Route = [method: 'GET' | 'POST', answer: () => void | Promise<void>]

/** A browser sends an origin with each POST, and only Belfry's own page is let in. */
function callerOf({ headers }: IncomingMessage): Context['caller'] {
  const agent = headers['user-agent']
  return agent === 'belfry' ? 'command' : agent === 'belfry-window' || headers.origin ? 'window' : 'api'
}

function findRoute(context: Context, traffic: Traffic, response: ServerResponse): Route {
  const [path = '', query] = (response.req.url ?? '').split('?')
  if (!path.startsWith('/v1/')) throw new BelfryError('not-found', 'every path starts with /v1/: see /v1/openapi.json')
  const name = path.slice('/v1/'.length)
  if (isCommandName(name)) {
    return [
      'POST',
      async () => {
        const input = (await readInput(response, name)) as Input<typeof name>
        await reply(
          response,
          await execute({ ...context, caller: callerOf(response.req), takesJsonParts: true }, name, input),
        )
      },
    ]
  }
  if (name === 'events') {
    return [
      'GET',
      () => {
        traffic.markAsListener(response)
        streamEvents(context, response, new URLSearchParams(query).has('desktop'))
      },
    ]
  }
  if (name === 'openapi.json') return ['GET', async () => reply(response, (await import('./openapi')).describeApi())]
  const runId = /^runs\/(\d+)\/output$/.exec(name)?.[1]
  if (runId !== undefined) {
    const isOn = (flag: string): boolean => ['', '1', 'true'].includes(new URLSearchParams(query).get(flag) ?? 'no')
    return [
      'GET',
      () => streamOutput(context, response, Number(runId), { follow: isOn('follow'), whole: isOn('whole') }),
    ]
  }
  throw new BelfryError('not-found', `there is no command called ${name}${didYouMean(name, Object.keys(commands))}`)
}

/** Answers one request to the API, from the socket or the web port. */
export async function answer(context: Context, traffic: Traffic, response: ServerResponse): Promise<void> {
  response.setHeader('cache-control', 'no-store')
  try {
    if (!traffic.admit(response)) {
      response.setHeader('retry-after', 1)
      throw new BelfryError('unavailable', message('host.closing'))
    }
    const [method, run] = findRoute(context, traffic, response)
    if (response.req.method === method) return await run()
    response.setHeader('allow', method)
    refuse(response, new BelfryError('invalid', `this path takes ${method}, not ${response.req.method}`), 405)
  } catch (error) {
    refuse(response, error)
  }
}
