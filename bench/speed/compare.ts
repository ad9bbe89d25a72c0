import { do_not_optimize, measure } from "mitata";

export interface Row {
  readonly label: string;
  readonly measured: number;
  readonly target: number;
  readonly unit: "x" | " MB" | " calls";
  /** The two times behind a ratio, in nanoseconds. */
  readonly times?: readonly [ours: number, baseline: number];
}

const ROUNDS = 9;
const ROUND = { min_cpu_time: 60e6, min_samples: 4, gc: false };

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Times the two sides in turn and takes the median ratio, so that a busy moment hits both or is outvoted. */
export async function alternate(
  label: string,
  target: number,
  ours: () => Promise<number> | number,
  baseline: () => Promise<number> | number,
  rounds = ROUNDS,
): Promise<Row> {
  const pairs: [number, number][] = [];
  for (let round = 0; round < rounds; round++) pairs.push([await ours(), await baseline()]);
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

export function elapsed(work: () => void): number {
  const start = performance.now();
  work();
  return (performance.now() - start) * 1e6;
}
