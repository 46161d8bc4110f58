interface Timed {
  dueAt: number | string
  startedAt?: number | string | null
}

/** How many of a task's newest runs to hand to `lastToStart`. */
export const RUNS_COMPARED = 50

const startOf = ({ startedAt, dueAt }: Timed): number => new Date(startedAt ?? dueAt).getTime()

/** The latest of `runs`, which are newest first. One that was held up may have started after a newer one, run by hand. */
export function lastToStart<Run extends Timed>(runs: Run[]): Run | undefined {
  // A run that was not yet due is no such case: it is from before the clock was set back.
  const wasOvertaken = (run: Run, by: Run): boolean =>
    new Date(run.dueAt).getTime() <= startOf(by) && startOf(run) > startOf(by)
  return runs.length === 0 ? undefined : runs.reduce((last, run) => (wasOvertaken(run, last) ? run : last))
}
