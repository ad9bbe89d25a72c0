import type { Interval } from "../teaching/wilson.js";

/** "wrong" is any reply from which something else would have run. From a "no-call" reply, nothing would. */
export type Outcome = "right" | "wrong" | "no-call";

/** What the learner did with one request, without the examples and with them. */
export interface Pair {
  readonly tool: string;
  readonly without: Outcome;
  readonly with: Outcome;
}

export type Verdict = "helped" | "unclear" | "harmed";

export const countOf = (pairs: readonly Pair[], arm: "without" | "with", outcome: Outcome): number =>
  pairs.filter((pair) => pair[arm] === outcome).length;

/** The 95% interval of the change in the share of right calls: Agresti and Min's, for paired proportions. */
export function changeInterval(pairs: readonly Pair[]): Interval {
  const gain = countOf(pairs, "with", "right") - countOf(pairs, "without", "right");
  const changed = pairs.filter((pair) => (pair.with === "right") !== (pair.without === "right")).length;
  const size = pairs.length + 2;
  const margin = 1.96 * Math.sqrt(changed + 1 - gain ** 2 / size);
  return [Math.max(-1, (gain - margin) / size), Math.min(1, (gain + margin) / size)];
}

/** An example can draw the model away from other tools, and no gain elsewhere makes up for that. */
export function verdictOf(pairs: readonly Pair[], examples: readonly { readonly tool: string }[]): Verdict {
  const others = pairs.filter((pair) => !examples.some(({ tool }) => tool === pair.tool));
  const [low, high] = changeInterval(pairs);
  if (high < 0 || changeInterval(others)[1] < 0) return "harmed";
  return low > 0 ? "helped" : "unclear";
}
