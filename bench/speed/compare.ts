import { do_not_optimize, measure } from "mitata";

export interface Row {
  readonly label: string;
  readonly measured: number;
  readonly target: number;
  readonly unit: "x" | " MB" | " calls";
  /** The two times behind a ratio, in nanoseconds. */
  readonly times?: readonly [ours: number, baseline: number];
}

/** For ten times the input. Caches make linear work take somewhat more than 10x, and quadratic work would take 100x. */
export const LINEAR_TARGET = 20;

const ROUNDS = 9;

/** This process's CPU time in nanoseconds, which other work on the machine disturbs far less than it does the clock. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1e3;
}

const ROUND = { now: cpuTime, min_cpu_time: 60e6, min_samples: 4, gc: false };

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Times the two sides in turn and takes the median ratio, so that a busy moment hits both or is outvoted. */
export async function alternate(
  label: string,
  target: number,
  ours: () => Promise<number> | number,
  baseline: () => Promise<number> | number,
): Promise<Row> {
  const pairs: [number, number][] = [];
  for (let round = 0; round < ROUNDS; round++) pairs.push([await ours(), await baseline()]);
  const times = [median(pairs.map(([time]) => time)), median(pairs.map(([, time]) => time))] as const;
  return { label, target, unit: "x", measured: median(pairs.map(([a, b]) => a / b)), times };
}

/** Nanoseconds per run. The function's result is kept alive, so that the work cannot be optimised away. */
async function timeOf(work: () => unknown): Promise<number> {
  const isAsync = work() instanceof Promise;
  const kept = isAsync ? async () => do_not_optimize(await work()) : () => do_not_optimize(work());
  return (await measure(kept, ROUND)).p50;
}

export const compare = (label: string, target: number, ours: () => unknown, baseline: () => unknown): Promise<Row> =>
  alternate(
    label,
    target,
    () => timeOf(ours),
    () => timeOf(baseline),
  );
