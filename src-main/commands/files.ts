import * as z from 'zod'
import { EXPORT_FORMATS, IMPORT_FORMATS } from '../formats/choices'
import { desktopOf } from './app'
import { command, type Desktop } from './command'
import { keyChanges, locale, previewShape } from './shapes'

// Loaded on demand: the parsers for YAML, XML and plists are large, and most engines never need them.
const transfer = (): Promise<typeof import('./transfer')> => import('./transfer')

const source = {
  text: z.string().optional().describe("the file's text"),
  base64: z.string().optional().describe("the file's bytes, in place of `text`: UTF-8, or UTF-16 with its mark"),
  file: z.string().optional().describe('its full path, for messages and for the relative paths in it; it is not read'),
  dryRun: z.boolean().default(false),
}

const readings = z.array(previewShape.extend({ name: z.string() })).describe('of the first 200 tasks whose cron is new')

const applyInput = z.strictObject({
  ...source,
  prune: z.boolean().default(false),
  group: z.string().optional().describe('`prune` removes only tasks of this group'),
  expect: z.string().optional().describe("a dry run's `plan`; if the tasks have changed since, nothing is applied"),
  locale,
})
const applyResult = z.object({
  added: z.array(z.string()),
  changed: z.array(z.object({ name: z.string(), changes: keyChanges })),
  removed: z.array(z.string()),
  unchanged: z.int(),
  readings,
  warnings: z.array(z.string()),
  dryRun: z.boolean(),
  plan: z.string().describe('for `expect`'),
  change: z.string().optional().describe('for `tasks.undo`, if anything was saved'),
})

const handedFile = z.strictObject({
  file: z.string().describe('its full path'),
  base64: z.string(),
  enabled: z.boolean().optional().describe('false if its scheduler has it switched off'),
})

const importInput = z.strictObject({
  ...source,
  files: z.array(handedFile).optional().describe('several files, such as a timer and its service, in place of one'),
  format: z.enum(IMPORT_FORMATS).optional().describe('told from the text by default'),
  enable: z.boolean().default(false),
  locale,
})
const place = { file: z.string().optional().describe('where there are several'), line: z.int().nullable() }
const importResult = z.object({
  format: z.enum(IMPORT_FORMATS),
  added: z
    .array(z.looseObject({ name: z.string(), ...place, schedule: z.string(), warnings: z.array(z.string()) }))
    .describe('whole tasks'),
  readings,
  duplicates: z.array(z.object({ ...place, name: z.string().describe('the task that is already there') })),
  notCarried: z.array(z.object({ ...place, text: z.string(), reason: z.string() })),
  change: z.string().optional().describe('for `tasks.undo`'),
  dryRun: z.boolean(),
})

const exportInput = z.strictObject({
  format: z.enum(EXPORT_FORMATS).default('yaml'),
  group: z.string().optional(),
  image: z.string().optional().describe('for kubernetes, the container image that the jobs run in'),
  locale,
})
const exportResult = z.object({
  format: z.enum(EXPORT_FORMATS),
  text: z.string().describe('for systemd, every unit under a comment with its file name'),
  tasks: z.array(z.looseObject({})).optional().describe('for yaml and json, the tasks that `text` holds'),
  files: z
    .array(z.object({ name: z.string(), text: z.string() }))
    .optional()
    .describe('for systemd each unit, and for kubernetes each task'),
  notCarried: z.array(z.object({ task: z.string(), reason: z.string() })),
})

const pickedFile = z.object({
  file: z.string().describe('its full path'),
  base64: z.string(),
  files: z.array(handedFile).optional().describe('for a systemd unit, it and the files that belong to it'),
})
const foundJobs = z.object({
  files: z.array(handedFile),
  warnings: z.array(z.string()).describe('the schedulers that could not be read'),
})

export type PickedFile = z.output<typeof pickedFile>
export type FoundJobs = z.output<typeof foundJobs>
export type Reading = z.output<typeof readings>[number]
export type ApplyInput = z.output<typeof applyInput>
export type ApplyResult = z.output<typeof applyResult>
export type ImportInput = z.output<typeof importInput>
export type ImportResult = z.output<typeof importResult>
export type ExportInput = z.output<typeof exportInput>
export type ExportResult = z.output<typeof exportResult>

export const fileCommands = {
  'tasks.apply': command({
    summary: 'Make the tasks match a YAML or JSON task file: all of it or none',
    input: applyInput,
    output: applyResult,
    run: async (input, context) => (await transfer()).applyTasks(context, input),
  }),

  'tasks.import': command({
    summary: 'Add the jobs of crontabs, systemd units, launchd plists or Windows Task Scheduler files',
    input: importInput,
    output: importResult,
    run: async (input, context) => (await transfer()).importTasks(context, input),
  }),

  'tasks.findJobs': command({
    summary: "Read this user's crontab, systemd units, LaunchAgents or scheduled tasks, as files for tasks.import",
    input: z.strictObject({ locale }),
    output: foundJobs,
    run: async (input) => (await transfer()).findJobs(input.locale),
  }),

  'tasks.pickFile': command({
    summary: 'Ask the user for a file to apply or import, and read it; null if none is chosen',
    input: z.strictObject({}),
    output: pickedFile.nullable(),
    run: async (_input, { host }) => pickFile(desktopOf(host)),
  }),

  'tasks.export': command({
    summary: 'Write the tasks as a task file, a crontab, systemd units or Kubernetes CronJobs, with secrets masked',
    input: exportInput,
    output: exportResult,
    run: async (input, context) => (await transfer()).exportTasks(context, input),
  }),
}

export async function pickFile(desktop: Desktop): Promise<PickedFile | null> {
  const path = await desktop.pick({ kind: 'file' })
  return path === null ? null : (await transfer()).readPicked(path)
}
