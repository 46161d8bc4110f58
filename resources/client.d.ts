// Made from the command table. After changing that, run: npm run generate

/** A client of the engine that runs in `home`; by default, the one that the `belfry` command reaches. */
export function connect(options?: { home?: string }): Client

export interface Client {
  /** Runs a command. A refusal is thrown as a `BelfryError`, with its `code` and `field`. */
  call<Name extends CommandName>(name: Name, input?: Input<Name>): Promise<Output<Name>>
  /** Settles once the engine is listening, so nothing done afterwards is missed. Ends when it quits. */
  events(options?: { signal?: AbortSignal }): Promise<AsyncGenerator<BelfryEvent>>
  /** A run's output as bytes; with `follow`, until the run ends. */
  output(runId: number, options?: { follow?: boolean; signal?: AbortSignal }): AsyncGenerator<Uint8Array>
}

export class BelfryError extends Error {
  readonly code: ErrorCode
  readonly field?: string
}
/** No engine took the request, so it is safe to send again. */
export class NotRunningError extends BelfryError {}
/** The engine took the request and went away, so it may have been done. */
export class NoAnswerError extends BelfryError {}

export type CommandName = keyof Commands
export type Input<Name extends CommandName> = Commands[Name]['input']
export type Output<Name extends CommandName> = Commands[Name]['output']

export type ErrorCode = 'invalid' | 'not-found' | 'conflict' | 'limit' | 'unavailable' | 'storage' | 'internal'

export type RunStatus =
  | 'running'
  | 'paused'
  | 'missed'
  | 'queued'
  | 'waiting'
  | 'succeeded'
  | 'failed'
  | 'timed-out'
  | 'stopped'
  | 'interrupted'
  | 'skipped'

export type Run = {
  id: number
  task: string
  taskId: string
  trigger:
    | 'startup'
    | 'login'
    | 'wake'
    | 'unlock'
    | 'online'
    | 'ac'
    | 'watch'
    | 'after'
    | 'service'
    | 'schedule'
    | 'catch-up'
    | 'manual'
    | 'test'
  status: RunStatus
  reason: string | null
  dueAt: string
  startedAt: string | null
  endedAt: string | null
  durationMs: number | null
  exitCode: number | null
  attempt: number
  pausedMs?: number
  asleepMs?: number
  count?: number
  lastDueAt?: string
  action?: string
  lastLine?: string
  logGone?: true
  progress?: { percent: number; message?: string }
  params?: { env?: { [x: string]: string }; args?: string[]; noChain?: boolean }
}

export type Status = {
  running: boolean
  pid: number | null
  home: string
  socket: string
  web: string | null
  host: 'desktop' | 'serve' | 'command'
  version: string
  zone: string
  secretKey: 'file' | 'keychain'
  paused: boolean
  quitting: boolean
  notices: string[]
  pausedUntil?: string
}

export type Settings = {
  concurrency: number
  logLimit: string
  historyPerTask: number
  historyTotal: number
  historyLogs: string
  theme: 'system' | 'light' | 'dark'
  language: 'en' | 'zh-CN' | 'system'
  startAtLogin: 'on' | 'ask' | 'off'
  secretKey: 'file' | 'keychain'
}

export type Preview = {
  next: string[]
  description: string
  dialect: 'unix' | 'spring' | 'quartz' | null
  zone: string
  warnings: string[]
}

export type Task = {
  name?: string
  enabled?: boolean
  function?: string
  params?: { [x: string]: unknown }
  every?: string
  at?: string
  description?: string
  command?: string
  zone?: string
  script?: string
  calendar?: string | string[]
  group?: string
  args?: unknown[]
  interpreter?: string
  url?: string
  method?: string
  headers?: { [x: string]: string }
  body?: unknown
  cron?: string | string[]
  dialect?: 'unix' | 'spring' | 'quartz'
  delay?: string
  initialDelay?: string
  from?: string
  until?: string
  jitter?: string
  on?:
    | 'startup'
    | 'login'
    | 'wake'
    | 'unlock'
    | 'online'
    | 'ac'
    | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
  watch?: string[]
  debounce?: string
  after?: string[]
  keepAlive?: boolean
  cwd?: string
  shell?: string
  stdin?: string
  env?: { [x: string]: string }
  envFile?: string
  secrets?: { [x: string]: string }
  vars?: string[]
  successCodes?: number[]
  timeout?: string
  retries?: number
  retryDelay?: string
  keepAwake?: boolean
  overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
  missed?: 'skip' | 'once' | 'all'
  lock?: string | string[]
  require?: {
    power?: 'ac'
    network?: boolean
    idle?: string
    path?: string | string[]
    os?: ('linux' | 'macos' | 'windows')[]
  }
  notify?: 'never' | 'failure' | 'change' | 'always'
  expect?: string
  ping?: string
}

export type ListedTask = {
  name: string
  enabled: boolean
  id: string
  revision: number
  schedule: string
  next: string | null
  current: Run | null
  lastRun: Run | null
  recent: RunStatus[]
  failure: Run | null
  overdue: boolean
  function?: string
  params?: { [x: string]: unknown }
  every?: string
  at?: string
  description?: string
  command?: string
  zone?: string
  script?: string
  calendar?: string | string[]
  group?: string
  args?: unknown[]
  interpreter?: string
  url?: string
  method?: string
  headers?: { [x: string]: string }
  body?: unknown
  cron?: string | string[]
  dialect?: 'unix' | 'spring' | 'quartz'
  delay?: string
  initialDelay?: string
  from?: string
  until?: string
  jitter?: string
  on?:
    | 'startup'
    | 'login'
    | 'wake'
    | 'unlock'
    | 'online'
    | 'ac'
    | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
  watch?: string[]
  debounce?: string
  after?: string[]
  keepAlive?: boolean
  cwd?: string
  shell?: string
  stdin?: string
  env?: { [x: string]: string }
  envFile?: string
  secrets?: { [x: string]: string }
  vars?: string[]
  successCodes?: number[]
  timeout?: string
  retries?: number
  retryDelay?: string
  keepAwake?: boolean
  overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
  missed?: 'skip' | 'once' | 'all'
  lock?: string | string[]
  require?: {
    power?: 'ac'
    network?: boolean
    idle?: string
    path?: string | string[]
    os?: ('linux' | 'macos' | 'windows')[]
  }
  notify?: 'never' | 'failure' | 'change' | 'always'
  expect?: string
  ping?: string
  secretStamps?: { [x: string]: string }
  snoozedUntil?: string
  service?: { restarts: number; stopped: boolean }
  overdueReason?: string
  overdueRemedy?: string
  done?: boolean
  warnings?: string[]
  problem?: string
}

export type DetailedTask = {
  name: string
  enabled: boolean
  id: string
  revision: number
  schedule: string
  next: string | null
  current: Run | null
  lastRun: Run | null
  recent: RunStatus[]
  failure: Run | null
  overdue: boolean
  upcoming: string[]
  warnings: string[]
  function?: string
  params?: { [x: string]: unknown }
  every?: string
  at?: string
  description?: string
  command?: string
  zone?: string
  script?: string
  calendar?: string | string[]
  group?: string
  args?: unknown[]
  interpreter?: string
  url?: string
  method?: string
  headers?: { [x: string]: string }
  body?: unknown
  cron?: string | string[]
  dialect?: 'unix' | 'spring' | 'quartz'
  delay?: string
  initialDelay?: string
  from?: string
  until?: string
  jitter?: string
  on?:
    | 'startup'
    | 'login'
    | 'wake'
    | 'unlock'
    | 'online'
    | 'ac'
    | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
  watch?: string[]
  debounce?: string
  after?: string[]
  keepAlive?: boolean
  cwd?: string
  shell?: string
  stdin?: string
  env?: { [x: string]: string }
  envFile?: string
  secrets?: { [x: string]: string }
  vars?: string[]
  successCodes?: number[]
  timeout?: string
  retries?: number
  retryDelay?: string
  keepAwake?: boolean
  overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
  missed?: 'skip' | 'once' | 'all'
  lock?: string | string[]
  require?: {
    power?: 'ac'
    network?: boolean
    idle?: string
    path?: string | string[]
    os?: ('linux' | 'macos' | 'windows')[]
  }
  notify?: 'never' | 'failure' | 'change' | 'always'
  expect?: string
  ping?: string
  secretStamps?: { [x: string]: string }
  snoozedUntil?: string
  service?: { restarts: number; stopped: boolean }
  overdueReason?: string
  overdueRemedy?: string
  done?: boolean
  problem?: string
}

export type BelfryEvent =
  | {
      type: 'notification'
      topic: string
      text: { en: { title: string; body: string }; 'zh-CN': { title: string; body: string } }
      target: { task?: string; run?: number }
    }
  | { type: 'tasks.changed'; changed: string[]; removed: string[] }
  | { type: 'run.changed'; run: Run }
  | {
      type: 'run.finished'
      run: Run
      notify: NonNullable<'never' | 'failure' | 'change' | 'always'>
      previous: RunStatus | null
    }
  | { type: 'run.output'; id: number; taskId: string; size: number }
  | { type: 'run.progress'; id: number; taskId: string; progress: { percent: number; message?: string } }
  | { type: 'run.message'; id: number; taskId: string; text: string }
  | {
      type: 'alert.raised'
      alert: {
        id: string
        event: 'message' | 'succeeded' | 'failed' | 'problem' | 'changed' | 'overdue' | 'recovered' | 'notice'
        task: string | null
        taskId: string | null
        run: number | null
        title: string
        message: string
        at: string
        deliveries: {
          channel: string
          status: 'pending' | 'delivered' | 'expired' | 'cancelled'
          attempts: number
          deliveredAt: string | null
          summarised: boolean
          error: string | null
        }[]
      }
    }
  | { type: 'alerts.changed' }
  | { type: 'vars.changed' }
  | {
      type: 'config.changed'
      settings: {
        concurrency: number
        logLimit: string
        historyPerTask: number
        historyTotal: number
        historyLogs: string
        theme: 'system' | 'light' | 'dark'
        language: 'en' | 'zh-CN' | 'system'
        startAtLogin: 'on' | 'ask' | 'off'
      }
    }
  | { type: 'status.changed'; status: Status }

export interface Commands {
  /** Say whether and where the engine runs */
  'app.status': { input: { locale?: 'en' | 'zh-CN' }; output: Status }
  /** Show the window */
  'app.open': { input: { task?: string; run?: number }; output: Status }
  /** What the tray shows: the first tasks by name, and how many are running and failing */
  'app.summary': {
    input: { limit?: number }
    output: {
      tasks: { name: string; enabled: boolean; snoozed: boolean; group?: string; service?: 'up' | 'down' }[]
      total: number
      running: number
      failing: number
      overdue: number
      paused: boolean
      quitting: boolean
    }
  }
  /** Quit, waiting up to 60 s for running tasks; answers at once */
  'app.quit': { input: { [x: string]: never }; output: Status }
  /** Clear the notices */
  'app.dismiss': { input: { [x: string]: never }; output: Status }
  /** Ask the user for a file or a folder */
  'app.pick': {
    input: { kind: 'file' | 'folder'; title?: string; defaultPath?: string }
    output: { path: string | null }
  }
  /** Hold the scheduler: only runs by hand start */
  'scheduler.pause': { input: { [x: string]: never }; output: Status }
  /** Let the scheduler go on; each task catches up as its `missed` says */
  'scheduler.resume': { input: { [x: string]: never }; output: Status }
  /** Read the login shell's environment again, for the runs from now on; `names` are its variables */
  'environment.reload': { input: { [x: string]: never }; output: { names: string[] } }
  /** Read the settings */
  'config.get': { input: { [x: string]: never }; output: Settings }
  /** Change a setting; null puts back its default */
  'config.set': { input: { key: string; value: string | number | null }; output: Settings }
  /** List tasks by name */
  'tasks.list': {
    input: { group?: string; ids?: string[]; stamps?: boolean; locale?: 'en' | 'zh-CN' }
    output: ListedTask[]
  }
  /** Show one task, with its next times and any warnings */
  'tasks.show': { input: { name: string; locale?: 'en' | 'zh-CN' }; output: DetailedTask }
  /** Add a task; with `replace`, one of that name gives way and keeps its history */
  'tasks.add': {
    input: {
      name?: string
      enabled?: boolean
      function?: string
      params?: { [x: string]: unknown }
      every?: string
      at?: string
      description?: string
      command?: string
      zone?: string
      script?: string
      calendar?: string | string[]
      group?: string
      args?: unknown[]
      interpreter?: string
      url?: string
      method?: string
      headers?: { [x: string]: string }
      body?: unknown
      cron?: string | string[]
      dialect?: 'unix' | 'spring' | 'quartz'
      delay?: string
      initialDelay?: string
      from?: string
      until?: string
      jitter?: string
      on?:
        | 'startup'
        | 'login'
        | 'wake'
        | 'unlock'
        | 'online'
        | 'ac'
        | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
      watch?: string[]
      debounce?: string
      after?: string[]
      keepAlive?: boolean
      cwd?: string
      shell?: string
      stdin?: string
      env?: { [x: string]: string }
      envFile?: string
      secrets?: { [x: string]: string }
      vars?: string[]
      successCodes?: number[]
      timeout?: string
      retries?: number
      retryDelay?: string
      keepAwake?: boolean
      overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
      missed?: 'skip' | 'once' | 'all'
      lock?: string | string[]
      require?: {
        power?: 'ac'
        network?: boolean
        idle?: string
        path?: string | string[]
        os?: ('linux' | 'macos' | 'windows')[]
      }
      notify?: 'never' | 'failure' | 'change' | 'always'
      expect?: string
      ping?: string
      replace?: boolean
      dryRun?: boolean
    }
    output: {
      name: string
      enabled: boolean
      id: string
      revision: number
      schedule: string
      next: string | null
      current: Run | null
      lastRun: Run | null
      recent: RunStatus[]
      failure: Run | null
      overdue: boolean
      upcoming: string[]
      warnings: string[]
      function?: string
      params?: { [x: string]: unknown }
      every?: string
      at?: string
      description?: string
      command?: string
      zone?: string
      script?: string
      calendar?: string | string[]
      group?: string
      args?: unknown[]
      interpreter?: string
      url?: string
      method?: string
      headers?: { [x: string]: string }
      body?: unknown
      cron?: string | string[]
      dialect?: 'unix' | 'spring' | 'quartz'
      delay?: string
      initialDelay?: string
      from?: string
      until?: string
      jitter?: string
      on?:
        | 'startup'
        | 'login'
        | 'wake'
        | 'unlock'
        | 'online'
        | 'ac'
        | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
      watch?: string[]
      debounce?: string
      after?: string[]
      keepAlive?: boolean
      cwd?: string
      shell?: string
      stdin?: string
      env?: { [x: string]: string }
      envFile?: string
      secrets?: { [x: string]: string }
      vars?: string[]
      successCodes?: number[]
      timeout?: string
      retries?: number
      retryDelay?: string
      keepAwake?: boolean
      overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
      missed?: 'skip' | 'once' | 'all'
      lock?: string | string[]
      require?: {
        power?: 'ac'
        network?: boolean
        idle?: string
        path?: string | string[]
        os?: ('linux' | 'macos' | 'windows')[]
      }
      notify?: 'never' | 'failure' | 'change' | 'always'
      expect?: string
      ping?: string
      secretStamps?: { [x: string]: string }
      snoozedUntil?: string
      service?: { restarts: number; stopped: boolean }
      overdueReason?: string
      overdueRemedy?: string
      done?: boolean
      problem?: string
      changes?: { key: string; from: unknown; to: unknown; hidden?: string[] }[]
      dryRun?: true
    }
  }
  /** Change some of a task's keys; a map is merged, and `unset` takes keys such as `timeout` or `env.A` */
  'tasks.set': {
    input: {
      name: string
      enabled?: boolean
      function?: string
      params?: { [x: string]: unknown }
      every?: string
      at?: string
      description?: string
      command?: string
      zone?: string
      script?: string
      calendar?: string | string[]
      group?: string
      args?: unknown[]
      interpreter?: string
      url?: string
      method?: string
      headers?: { [x: string]: string }
      body?: unknown
      cron?: string | string[]
      dialect?: 'unix' | 'spring' | 'quartz'
      delay?: string
      initialDelay?: string
      from?: string
      until?: string
      jitter?: string
      on?:
        | 'startup'
        | 'login'
        | 'wake'
        | 'unlock'
        | 'online'
        | 'ac'
        | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
      watch?: string[]
      debounce?: string
      after?: string[]
      keepAlive?: boolean
      cwd?: string
      shell?: string
      stdin?: string
      env?: { [x: string]: string }
      envFile?: string
      secrets?: { [x: string]: string }
      vars?: string[]
      successCodes?: number[]
      timeout?: string
      retries?: number
      retryDelay?: string
      keepAwake?: boolean
      overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
      missed?: 'skip' | 'once' | 'all'
      lock?: string | string[]
      require?: {
        power?: 'ac'
        network?: boolean
        idle?: string
        path?: string | string[]
        os?: ('linux' | 'macos' | 'windows')[]
      }
      notify?: 'never' | 'failure' | 'change' | 'always'
      expect?: string
      ping?: string
      unset?: string[]
      dryRun?: boolean
    }
    output: {
      name: string
      enabled: boolean
      id: string
      revision: number
      schedule: string
      next: string | null
      current: Run | null
      lastRun: Run | null
      recent: RunStatus[]
      failure: Run | null
      overdue: boolean
      upcoming: string[]
      warnings: string[]
      function?: string
      params?: { [x: string]: unknown }
      every?: string
      at?: string
      description?: string
      command?: string
      zone?: string
      script?: string
      calendar?: string | string[]
      group?: string
      args?: unknown[]
      interpreter?: string
      url?: string
      method?: string
      headers?: { [x: string]: string }
      body?: unknown
      cron?: string | string[]
      dialect?: 'unix' | 'spring' | 'quartz'
      delay?: string
      initialDelay?: string
      from?: string
      until?: string
      jitter?: string
      on?:
        | 'startup'
        | 'login'
        | 'wake'
        | 'unlock'
        | 'online'
        | 'ac'
        | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
      watch?: string[]
      debounce?: string
      after?: string[]
      keepAlive?: boolean
      cwd?: string
      shell?: string
      stdin?: string
      env?: { [x: string]: string }
      envFile?: string
      secrets?: { [x: string]: string }
      vars?: string[]
      successCodes?: number[]
      timeout?: string
      retries?: number
      retryDelay?: string
      keepAwake?: boolean
      overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
      missed?: 'skip' | 'once' | 'all'
      lock?: string | string[]
      require?: {
        power?: 'ac'
        network?: boolean
        idle?: string
        path?: string | string[]
        os?: ('linux' | 'macos' | 'windows')[]
      }
      notify?: 'never' | 'failure' | 'change' | 'always'
      expect?: string
      ping?: string
      secretStamps?: { [x: string]: string }
      snoozedUntil?: string
      service?: { restarts: number; stopped: boolean }
      overdueReason?: string
      overdueRemedy?: string
      done?: boolean
      problem?: string
      changes?: { key: string; from: unknown; to: unknown; hidden?: string[] }[]
      dryRun?: true
    }
  }
  /** Replace a task whole, its name too, unless it has changed since `revision` */
  'tasks.update': { input: { id: string; revision: number; task: Task }; output: DetailedTask }
  /** Refuse a task as saving it would, and save nothing; `id` is the task that it would replace */
  'tasks.check': { input: { task: Task; id?: string }; output: { valid: true } }
  /** Rename a task; its history and the tasks that run after it follow */
  'tasks.rename': { input: { name: string; to: string }; output: DetailedTask }
  /** Copy a task, secrets too; the copy is disabled */
  'tasks.duplicate': { input: { name: string; to?: string }; output: DetailedTask }
  /** Enable tasks, and end their snoozes */
  'tasks.enable': { input: { name?: string; names?: string[]; group?: string }; output: ListedTask[] }
  /** Disable tasks; a run under way finishes */
  'tasks.disable': { input: { name?: string; names?: string[]; group?: string }; output: ListedTask[] }
  /** Remove tasks, and stop their runs */
  'tasks.remove': {
    input: { name?: string; names?: string[]; group?: string }
    output: { removed: string[]; ids: string[]; change: string; dependents: string[] }
  }
  /** Show where each of the 40 nearest tasks that `after` joins to one stands in the latest round */
  'tasks.chain': {
    input: { name: string }
    output: {
      steps: {
        id: string
        name: string
        status: 'never' | RunStatus | 'pending' | 'blocked'
        run: number | null
        after: { from: string; when: 'succeeded' | 'failed' | 'finished'; awaited: boolean }[]
      }[]
      cut: boolean
    }
  }
  /** Say why a task did or did not run, and what to do about it */
  'tasks.why': {
    input: { name: string; locale?: 'en' | 'zh-CN' }
    output: { task: string; answer: string; remedy: string | null; run: number | null }
  }
  /** Run a task now, whatever its schedule and conditions; answers once the run is recorded */
  'runs.start': {
    input: {
      task: string
      again?: number
      insteadOf?: number
      whole?: boolean
      env?: { [x: string]: string | number | boolean }
      args?: string[]
      noChain?: boolean
    }
    output: Run
  }
  /** Stop a task's runs, and run it again; answers once the new run is recorded */
  'runs.restart': { input: { task: string }; output: Run }
  /** Run a task once without saving it; `id` is the stored task whose secrets it uses */
  'runs.test': { input: { task: Task; id?: string }; output: Run }
  /** Answer when a run has ended, with its next attempt if it is to be tried again */
  'runs.wait': { input: { id: number }; output: { run: Run; retry: Run | null } }
  /** Stop a task's runs with their process trees, and drop those that are queued; answers once they are gone */
  'runs.stop': { input: { task?: string; id?: number }; output: Run[] }
  /** Freeze a task's running processes */
  'runs.pause': { input: { task?: string; id?: number }; output: Run[] }
  /** Let a task's frozen processes go on */
  'runs.resume': { input: { task?: string; id?: number }; output: Run[] }
  /** List runs, newest first */
  'runs.list': {
    input: {
      task?: string
      limit?: number
      before?: number
      statuses?: RunStatus[]
      started?: boolean
      since?: string
      until?: string
      grep?: string
      locale?: 'en' | 'zh-CN'
    }
    output: {
      id: number
      task: string
      taskId: string
      trigger:
        | 'startup'
        | 'login'
        | 'wake'
        | 'unlock'
        | 'online'
        | 'ac'
        | 'watch'
        | 'after'
        | 'service'
        | 'schedule'
        | 'catch-up'
        | 'manual'
        | 'test'
      status: RunStatus
      reason: string | null
      dueAt: string
      startedAt: string | null
      endedAt: string | null
      durationMs: number | null
      exitCode: number | null
      attempt: number
      pausedMs?: number
      asleepMs?: number
      count?: number
      lastDueAt?: string
      action?: string
      lastLine?: string
      logGone?: true
      progress?: { percent: number; message?: string }
      params?: { env?: { [x: string]: string }; args?: string[]; noChain?: boolean }
      match?: string
    }[]
  }
  /** Show one run */
  'runs.show': { input: { id: number; locale?: 'en' | 'zh-CN' }; output: Run }
  /** Read a piece of a run's output */
  'runs.log': {
    input: { id: number; offset?: number; limit?: number }
    output: { offset: number; base64: string; end: number; size: number }
  }
  /** Ask the user where to save a run's output, and save it */
  'runs.saveLog': { input: { id: number }; output: { path: string | null } }
  /** The last and the next 24 hours: runs, gaps and due times, thinned where they are too many to draw */
  'runs.timeline': {
    input: { locale?: 'en' | 'zh-CN' }
    output: {
      from: string
      now: string
      to: string
      gaps: { kind: 'paused' | 'off' | 'asleep' | 'unwritable'; from: string; to: string }[]
      lanes: { taskId: string; task: string; runs: Run[]; failed: number; missed: number; due: string[] }[]
      moreLanes: number
    }
  }
  /** Leave tasks alone for a while: only a run by hand starts, and a service stops. `tasks.enable` ends it early */
  'tasks.snooze': {
    input: { name?: string; names?: string[]; group?: string; for?: string; until?: string }
    output: ListedTask[]
  }
  /** Hold the scheduler as `scheduler.pause` does, and let it go on by itself */
  'scheduler.snooze': { input: { for?: string; until?: string }; output: Status }
  /** Read a cron expression in words, and give its next times */
  'cron.next': {
    input: {
      cron: string | string[]
      from?: string
      count?: number
      locale?: 'en' | 'zh-CN'
      dialect?: 'unix' | 'spring' | 'quartz'
      zone?: string
    }
    output: Preview
  }
  /** Turn a time into a cron expression */
  'cron.from': {
    input: { daily?: string; weekly?: { day: string; time: string }; once?: string }
    output: {
      next: string[]
      description: string
      dialect: 'unix' | 'spring' | 'quartz' | null
      zone: string
      warnings: string[]
      cron: string
    }
  }
  /** Read a task's schedule in words, and give its next times */
  'tasks.next': {
    input: {
      name: string
      from?: string
      count?: number
      locale?: 'en' | 'zh-CN'
      dialect?: 'unix' | 'spring' | 'quartz'
      zone?: string
    }
    output: Preview
  }
  /** Read the keys of a schedule in words, and give its next times, as if it were saved now */
  'schedule.preview': {
    input: {
      when: {
        every?: string | number
        at?: string
        zone?: string
        calendar?: string | string[]
        cron?: string | string[]
        dialect?: 'unix' | 'spring' | 'quartz'
        delay?: string | number
        initialDelay?: string | number
        from?: string
        until?: string
        jitter?: string | number
        on?:
          | 'startup'
          | 'login'
          | 'wake'
          | 'unlock'
          | 'online'
          | 'ac'
          | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
        watch?: unknown
        debounce?: string | number
        after?: unknown
        keepAlive?: boolean
      }
      from?: string
      count?: number
      locale?: 'en' | 'zh-CN'
      id?: string
    }
    output: Preview
  }
  /** List the newest alerts, each with how its deliveries went */
  'alerts.list': {
    input: { task?: string; limit?: number; locale?: 'en' | 'zh-CN' }
    output: {
      id: string
      event: 'message' | 'succeeded' | 'failed' | 'problem' | 'changed' | 'overdue' | 'recovered' | 'notice'
      task: string | null
      taskId: string | null
      run: number | null
      title: string
      message: string
      at: string
      deliveries: {
        channel: string
        status: 'pending' | 'delivered' | 'expired' | 'cancelled'
        attempts: number
        deliveredAt: string | null
        summarised: boolean
        error: string | null
      }[]
    }[]
  }
  /** List the places that alerts go to */
  'channels.list': {
    input: { stamps?: boolean; locale?: 'en' | 'zh-CN' }
    output: {
      pending: number
      name: string
      kind:
        'command' | 'ntfy' | 'email' | 'slack' | 'discord' | 'telegram' | 'feishu' | 'dingtalk' | 'wecom' | 'webhook'
      output: boolean
      problem?: string
      failingSince?: string
      stamp?: string
      group?: string
      to?: string
      from?: string
    }[]
  }
  /** Add a place for alerts to go to */
  'channels.add': {
    input: {
      name: string
      kind:
        'command' | 'ntfy' | 'email' | 'slack' | 'discord' | 'telegram' | 'feishu' | 'dingtalk' | 'wecom' | 'webhook'
      url?: string
      command?: string
      replace?: boolean
      stamps?: boolean
      locale?: 'en' | 'zh-CN'
      output?: boolean
      group?: string
      to?: string
      from?: string
    }
    output: {
      pending: number
      name: string
      kind:
        'command' | 'ntfy' | 'email' | 'slack' | 'discord' | 'telegram' | 'feishu' | 'dingtalk' | 'wecom' | 'webhook'
      output: boolean
      problem?: string
      failingSince?: string
      stamp?: string
      group?: string
      to?: string
      from?: string
    }
  }
  /** Send a test message, and give the service's own answer; a refusal is an error */
  'channels.test': { input: { name: string; locale?: 'en' | 'zh-CN' }; output: { name: string; answer: string } }
  /** Remove a channel; alerts that it is still to get are cancelled */
  'channels.remove': {
    input: { name: string; locale?: 'en' | 'zh-CN' }
    output: {
      pending: number
      name: string
      kind:
        'command' | 'ntfy' | 'email' | 'slack' | 'discord' | 'telegram' | 'feishu' | 'dingtalk' | 'wecom' | 'webhook'
      output: boolean
      problem?: string
      failingSince?: string
      stamp?: string
      group?: string
      to?: string
      from?: string
    }
  }
  /** Make the tasks match a YAML or JSON task file: all of it or none */
  'tasks.apply': {
    input: {
      prune?: boolean
      group?: string
      expect?: string
      locale?: 'en' | 'zh-CN'
      text?: string
      base64?: string
      file?: string
      dryRun?: boolean
    }
    output: {
      added: string[]
      changed: { name: string; changes: { key: string; from: unknown; to: unknown; hidden?: string[] }[] }[]
      removed: string[]
      unchanged: number
      readings: {
        next: string[]
        description: string
        dialect: 'unix' | 'spring' | 'quartz' | null
        zone: string
        warnings: string[]
        name: string
      }[]
      warnings: string[]
      dryRun: boolean
      plan: string
      change?: string
    }
  }
  /** Add the jobs of crontabs, systemd units, launchd plists or Windows Task Scheduler files */
  'tasks.import': {
    input: {
      files?: { file: string; base64: string; enabled?: boolean }[]
      format?: 'crontab' | 'systemd' | 'windows' | 'system-crontab' | 'launchd'
      enable?: boolean
      locale?: 'en' | 'zh-CN'
      text?: string
      base64?: string
      file?: string
      dryRun?: boolean
    }
    output: {
      format: 'crontab' | 'systemd' | 'windows' | 'system-crontab' | 'launchd'
      added: {
        [x: string]: unknown
        schedule: string
        warnings: string[]
        line: number | null
        name: string
        file?: string
      }[]
      readings: {
        next: string[]
        description: string
        dialect: 'unix' | 'spring' | 'quartz' | null
        zone: string
        warnings: string[]
        name: string
      }[]
      duplicates: { name: string; line: number | null; file?: string }[]
      notCarried: { text: string; reason: string; line: number | null; file?: string }[]
      dryRun: boolean
      change?: string
    }
  }
  /** Read this user's crontab, systemd units, LaunchAgents or scheduled tasks, as files for tasks.import */
  'tasks.findJobs': {
    input: { locale?: 'en' | 'zh-CN' }
    output: { files: { file: string; base64: string; enabled?: boolean }[]; warnings: string[] }
  }
  /** Ask the user for a file to apply or import, and read it; null if none is chosen */
  'tasks.pickFile': {
    input: { [x: string]: never }
    output: { file: string; base64: string; files?: { file: string; base64: string; enabled?: boolean }[] } | null
  }
  /** Write the tasks as a task file, a crontab, systemd units or Kubernetes CronJobs, with secrets masked */
  'tasks.export': {
    input: {
      format?: 'crontab' | 'systemd' | 'kubernetes' | 'yaml' | 'json'
      group?: string
      image?: string
      locale?: 'en' | 'zh-CN'
    }
    output: {
      format: 'crontab' | 'systemd' | 'kubernetes' | 'yaml' | 'json'
      text: string
      notCarried: { task: string; reason: string }[]
      tasks?: { [x: string]: unknown }[]
      files?: { name: string; text: string }[]
    }
  }
  /** Write the tasks, secrets, variables, channels, settings and history to one file that `age` can open */
  'backup.create': {
    input: { file: string; passphrase: string; logs?: boolean }
    output: {
      bytes: number
      lostSecrets: number
      file: string
      tasks: number
      variables: number
      channels: number
      runs: number
    }
  }
  /** Take in a backup, and pause the scheduler; nothing from before the next resume is made up for */
  'backup.restore': {
    input: { file: string; passphrase: string; replace?: boolean }
    output: {
      paused: true
      setAside: string | null
      missing: { task: string; path: string }[]
      commandsToCheck: string[]
      file: string
      tasks: number
      variables: number
      channels: number
      runs: number
    }
  }
  /** List the shared variables */
  'vars.list': {
    input: { stamps?: boolean }
    output: { name: string; value: string; secret: boolean; tasks: string[]; stamp?: string }[]
  }
  /** Add or change a shared variable; tasks get the new value from their next run */
  'vars.set': {
    input: { name: string; value: string; secret?: boolean }
    output: { name: string; value: string; secret: boolean; tasks: string[]; stamp?: string }
  }
  /** Remove a shared variable that no task uses */
  'vars.remove': { input: { name: string }; output: { removed: string } }
  /** List a task's last 50 versions, or the newest of all tasks; newest first */
  'tasks.changes': {
    input: { name?: string; limit?: number }
    output: {
      task: string
      taskId: string
      revision: number
      at: string | null
      by: 'command' | 'window' | 'api' | 'apply' | 'import' | 'sql' | 'backup' | null
      kind: 'restored' | 'removed' | 'added' | 'changed' | 'earlier'
      changes: { key: string; from: unknown; to: unknown; hidden?: string[] }[]
      change: string | null
    }[]
  }
  /** Take a task back by one change, or to revision `to`; each secret keeps its current value */
  'tasks.revert': {
    input: { name: string; to?: number }
    output: {
      name: string
      enabled: boolean
      id: string
      revision: number
      schedule: string
      next: string | null
      current: Run | null
      lastRun: Run | null
      recent: RunStatus[]
      failure: Run | null
      overdue: boolean
      upcoming: string[]
      warnings: string[]
      function?: string
      params?: { [x: string]: unknown }
      every?: string
      at?: string
      description?: string
      command?: string
      zone?: string
      script?: string
      calendar?: string | string[]
      group?: string
      args?: unknown[]
      interpreter?: string
      url?: string
      method?: string
      headers?: { [x: string]: string }
      body?: unknown
      cron?: string | string[]
      dialect?: 'unix' | 'spring' | 'quartz'
      delay?: string
      initialDelay?: string
      from?: string
      until?: string
      jitter?: string
      on?:
        | 'startup'
        | 'login'
        | 'wake'
        | 'unlock'
        | 'online'
        | 'ac'
        | ('startup' | 'login' | 'wake' | 'unlock' | 'online' | 'ac')[]
      watch?: string[]
      debounce?: string
      after?: string[]
      keepAlive?: boolean
      cwd?: string
      shell?: string
      stdin?: string
      env?: { [x: string]: string }
      envFile?: string
      secrets?: { [x: string]: string }
      vars?: string[]
      successCodes?: number[]
      timeout?: string
      retries?: number
      retryDelay?: string
      keepAwake?: boolean
      overlap?: 'replace' | 'skip' | 'queue' | 'parallel'
      missed?: 'skip' | 'once' | 'all'
      lock?: string | string[]
      require?: {
        power?: 'ac'
        network?: boolean
        idle?: string
        path?: string | string[]
        os?: ('linux' | 'macos' | 'windows')[]
      }
      notify?: 'never' | 'failure' | 'change' | 'always'
      expect?: string
      ping?: string
      secretStamps?: { [x: string]: string }
      snoozedUntil?: string
      service?: { restarts: number; stopped: boolean }
      overdueReason?: string
      overdueRemedy?: string
      done?: boolean
      problem?: string
      changes?: { key: string; from: unknown; to: unknown; hidden?: string[] }[]
      dryRun?: true
    }
  }
  /** List the tasks that were removed in the last 30 days, newest first */
  'tasks.removed': {
    input: { [x: string]: never }
    output: {
      id: string
      name: string
      at: string
      by: 'command' | 'window' | 'api' | 'apply' | 'import' | 'sql' | 'backup'
      action: string
    }[]
  }
  /** Bring back removed tasks as they were, with their history */
  'tasks.restore': { input: { ids?: string[]; name?: string; as?: string }; output: ListedTask[] }
  /** Take back a whole change; by default the newest removal, apply or import that can still be taken back */
  'tasks.undo': {
    input: { change?: string; dryRun?: boolean }
    output: { change: string; restored: string[]; reverted: string[]; removed: string[]; left: string[] }
  }
  /** Have the system start "belfry serve" at login, and again if it dies */
  'service.install': {
    input: { webPort?: number }
    output: {
      installed: boolean
      enabled: boolean
      manager: 'systemd' | 'launchd' | 'Task Scheduler'
      name: string
      file: string
    }
  }
  /** Remove the service, and end it */
  'service.uninstall': {
    input: { [x: string]: never }
    output: {
      installed: boolean
      enabled: boolean
      manager: 'systemd' | 'launchd' | 'Task Scheduler'
      name: string
      file: string
    }
  }
  /** Say whether the service is installed */
  'service.status': {
    input: { [x: string]: never }
    output: {
      installed: boolean
      enabled: boolean
      manager: 'systemd' | 'launchd' | 'Task Scheduler'
      name: string
      file: string
    }
  }
}
