import { isDeepStrictEqual } from "node:util";
import type { Call } from "./chat.js";
import type { Truth } from "./tasks.js";

export interface RanCall {
  readonly name: string;
  readonly arguments: Record<string, unknown>;
}

export const asRan = ({ function: call }: Call): RanCall => ({
  name: call.name,
  arguments: JSON.parse(call.arguments),
});

/** Case, spaces and punctuation in strings do not count, as on the Berkeley Function Calling Leaderboard. */
function loosened(value: unknown): unknown {
  const loosen = (_: string, item: unknown) =>
    typeof item === "string" ? item.toLowerCase().replace(/[\s,./_*^'"-]/g, "") : item;
  return JSON.parse(JSON.stringify(value), loosen);
}

function isRight(call: RanCall, truth: Truth): boolean {
  const sent = new Map(Object.entries(call.arguments));
  const accepts = (key: string, values: unknown[]) =>
    sent.has(key)
      ? values.some((value) => isDeepStrictEqual(loosened(value), loosened(sent.get(key))))
      : truth.optional.includes(key);
  return (
    call.name === truth.name &&
    [...sent.keys()].every((key) => Object.hasOwn(truth.arguments, key)) &&
    Object.entries(truth.arguments).every(([key, values]) => accepts(key, values))
  );
}

/** How many wanted calls ran, and how many calls ran that nobody wanted. A repeat of a right call is neither. */
export function grade(ran: readonly RanCall[], truths: readonly Truth[]): { right: number; wrong: number } {
  const unused = new Set(ran);
  const right = truths.filter((truth) => {
    const match = [...unused].find((call) => isRight(call, truth));
    return match !== undefined && unused.delete(match);
  });
  return {
    right: right.length,
    wrong: [...unused].filter((call) => !truths.some((truth) => isRight(call, truth))).length,
  };
}
