import type { Fields } from "../../registry/index.js";
import type { Refusal } from "./bounce.js";
import type { Fix, Judgement, KnownTool } from "./types.js";
import type { Change, Findings } from "./walk/findings.js";

export const NONE: readonly never[] = Object.freeze([]);

const fixOf = ({ mode, place, sent, ran, chosen }: Change): Fix => ({
  mode,
  path: place.pointer("masked"),
  sent,
  ran,
  chosen,
});

export function refused(
  tool: KnownTool | undefined,
  { result, faults }: Refusal,
  changes: readonly Change[] = NONE,
): Judgement {
  // Nothing ran, so no value was chosen.
  return { result, tool, fixes: changes.filter(({ chosen }) => !chosen).map(fixOf), faults, exactNumbers: undefined };
}

export function clean(tool: KnownTool, value: unknown): Judgement {
  const result = { outcome: "clean", name: tool.name, arguments: value as Fields, repairs: NONE } as const;
  return { result, tool, fixes: NONE, faults: NONE, exactNumbers: undefined };
}

export function runnable(
  tool: KnownTool,
  value: unknown,
  changes: readonly Change[],
  numbers: Findings["exactNumbers"] = [],
): Judgement {
  const repairs = changes.map(({ mode, place }) => ({ mode, path: place.pointer("exact") }));
  const outcome = repairs.length > 0 ? "repaired" : "clean";
  return {
    result: { outcome, name: tool.name, arguments: value as Fields, repairs },
    tool,
    fixes: changes.map(fixOf),
    faults: NONE,
    exactNumbers:
      numbers.length > 0 ? new Map(numbers.map(([place, digits]) => [place.pointer("exact"), digits])) : undefined,
  };
}
