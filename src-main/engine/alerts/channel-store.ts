import * as z from 'zod'
import { CHANNEL_FIELDS, CHANNEL_KINDS } from '../../../src-shared/alerts'
import { about, BelfryError, invalid, textOf } from '../../../src-shared/errors'
import { message, type Text } from '../../../src-shared/messages/message'
import { validate } from '../../../src-shared/validate'
import { LOCAL_CHANNEL, type Channel, type ChannelFields } from '../model/alert'
import { nameKey } from '../../../src-shared/name-key'
import type { NamedRecord, TaskStore } from '../store/types'
import type { Vault } from '../store/vault/vault'
import { KINDS } from './channels/table'

const RECORD_KIND = 'channel'

/** An SQLite tool may have written anything. */
const storedSchema = z.object({
  kind: z.enum(CHANNEL_KINDS),
  output: z.boolean().default(false),
  group: z.string().optional(),
  to: z.string().optional(),
  from: z.string().optional(),
})

export interface StoredChannel extends Channel {
  /** Its URL or its command, sealed. */
  target: string
  /** Why its record could not be read. Its alerts wait until it is replaced. */
  unreadable?: Text
}

function fromRecord({ name, value, secret = '' }: NamedRecord): StoredChannel {
  const known = { id: nameKey(name), name, target: secret }
  try {
    return { ...validate(storedSchema, value), ...known }
  } catch (error) {
    return { kind: 'webhook', output: false, ...known, unreadable: textOf(error) }
  }
}

/** Refuses a channel that could never work. */
function toRecord({ name, url, command, ...value }: ChannelFields, kept: string | undefined): NamedRecord {
  const { kind, to, from } = value
  const takes: readonly string[] = CHANNEL_FIELDS[kind]
  for (const [field, given] of Object.entries({ url, command, to, from })) {
    if (given !== undefined && !takes.includes(field)) throw invalid(field, message('channel.notForKind', { kind }))
  }
  const secret = (url ?? command ?? kept)?.trim()
  if (!secret) throw invalid(takes.includes('url') ? 'url' : 'command', message('invalid.required'))
  KINDS[kind].check(secret, value)
  return { kind: RECORD_KIND, name, value, secret }
}

/** The channels in `tasks.sqlite`. */
export class ChannelStore {
  constructor(
    private readonly store: Pick<TaskStore, 'records'>,
    private readonly vault: Pick<Vault, 'save' | 'open'>,
  ) {}

  all(): StoredChannel[] {
    return this.store.records(RECORD_KIND).map(fromRecord)
  }

  named(name: string): StoredChannel {
    const channel = this.find(name)
    if (!channel) throw new BelfryError('not-found', about('name', message('channel.notFound', { name })), 'name')
    return channel
  }

  async put(fields: ChannelFields, { replace }: { replace: boolean }): Promise<void> {
    const record = toRecord(fields, replace ? await this.keptTarget(fields) : undefined)
    await this.vault.save(() => {
      const name = nameKey(record.name) === LOCAL_CHANNEL ? LOCAL_CHANNEL : this.find(record.name)?.name
      if (name !== undefined && (!replace || name === LOCAL_CHANNEL)) {
        throw new BelfryError('conflict', about('name', message('channel.taken', { name })), 'name')
      }
      return { put: [], removed: [], records: [{ ...record, name: name ?? record.name }] }
    })
  }

  remove(name: string): Promise<void> {
    return this.vault.save(() => ({
      put: [],
      removed: [],
      records: [{ kind: RECORD_KIND, name: this.named(name).name }],
    }))
  }

  /** A URL or a command cannot be shown, so a replacement of the same kind that gives none keeps it. */
  private async keptTarget({ name, kind, url, command }: ChannelFields): Promise<string | undefined> {
    const old = this.find(name)
    return (url ?? command) === undefined && old?.kind === kind ? this.vault.open(old.target) : undefined
  }

  private find(name: string): StoredChannel | undefined {
    return this.all().find(({ id }) => id === nameKey(name))
  }
}
