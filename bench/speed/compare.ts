import { do_not_optimize } from "mitata";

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

/** A shared machine changes speed many times a second, so the two sides take many short turns. */
const [TURNS, TURN_NS] = [101, 5e6];

/** This process's CPU time in nanoseconds, which other work on the machine disturbs far less than it does the clock. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) * 1e3;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Times the two sides in turn and takes the median ratio, so that a busy moment hits both or is outvoted. */
export async function alternate(
  label: string,
  target: number,
  ours: () => Promise<number> | number,
  baseline: () => Promise<number> | number,
  turns = TURNS,
): Promise<Row> {
  const pairs: [number, number][] = [];
  for (let turn = 0; turn < turns; turn++) pairs.push([await ours(), await baseline()]);
  const times = [median(pairs.map(([time]) => time)), median(pairs.map(([, time]) => time))] as const;
  return { label, target, unit: "x", measured: median(pairs.map(([a, b]) => a / b)), times };
}

/** Gives the function that times one turn, in nanoseconds a run. The first turns find out how many runs fill one. */
function turnOf(work: () => unknown): () => Promise<number> {
  const isAsync = work() instanceof Promise;
  let runs = 1;
  return async () => {
    const start = cpuTime();
    for (let run = 0; run < runs; run++) do_not_optimize(isAsync ? await work() : work());
    const each = (cpuTime() - start) / runs;
    runs = Math.min(Math.ceil(TURN_NS / each), 10 * runs);
    return each;
  };
}

export const compare = (label: string, target: number, ours: () => unknown, baseline: () => unknown): Promise<Row> =>
  alternate(label, target, turnOf(ours), turnOf(baseline));
