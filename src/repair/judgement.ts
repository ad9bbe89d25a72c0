import type { Fields } from "../../registry/index.js";
import type { Refusal } from "./bounce.js";
import type { Fix, Judgement, KnownTool, UndeclaredKey } from "./types.js";
import type { Findings, FoundFix } from "./walk/findings.js";

export const NONE: readonly never[] = Object.freeze([]);

const fixOf = ({ mode, path, sent, ran, chosen }: FoundFix): Fix => ({
  mode,
  path: path.pointer("masked"),
  sent,
  ran,
  chosen,
});

type Seen = Pick<Findings, "exactNumbers" | "undeclared">;
const NOTHING_SEEN: Seen = { exactNumbers: [], undeclared: [] };
const [MAX_UNDECLARED, MAX_KEY_LENGTH] = [8, 64];

function undeclaredKeysOf({ undeclared }: Seen): UndeclaredKey[] {
  const distinct = new Map<string, UndeclaredKey>();
  for (const { parent, key } of undeclared) {
    const entry = { path: parent.pointer("general"), key: key.slice(0, MAX_KEY_LENGTH) };
    if (distinct.set(`${entry.path}/${entry.key}`, entry).size === MAX_UNDECLARED) break;
  }
  return [...distinct.values()];
}

export function refused(
  tool: KnownTool | undefined,
  { result, faults }: Refusal,
  fixes: readonly FoundFix[] = NONE,
  seen = NOTHING_SEEN,
): Judgement {
  // Nothing ran, so no value was chosen.
  return {
    result,
    tool,
    fixes: fixes.filter(({ chosen }) => !chosen).map(fixOf),
    faults,
    undeclaredKeys: undeclaredKeysOf(seen),
    exactNumbers: undefined,
  };
}

export function clean(tool: KnownTool, value: unknown): Judgement {
  const result = { outcome: "clean", name: tool.name, arguments: value as Fields, repairs: NONE } as const;
  return { result, tool, fixes: NONE, faults: NONE, undeclaredKeys: NONE, exactNumbers: undefined };
}

export function runnable(tool: KnownTool, value: unknown, fixes: readonly FoundFix[], seen = NOTHING_SEEN): Judgement {
  const numbers = seen.exactNumbers;
  const repairs = fixes.map(({ mode, path }) => ({ mode, path: path.pointer("exact") }));
  const outcome = repairs.length > 0 ? "repaired" : "clean";
  return {
    result: { outcome, name: tool.name, arguments: value as Fields, repairs },
    tool,
    fixes: fixes.map(fixOf),
    faults: NONE,
    undeclaredKeys: undeclaredKeysOf(seen),
    exactNumbers:
      numbers.length > 0 ? new Map(numbers.map(([path, digits]) => [path.pointer("exact"), digits])) : undefined,
  };
}
