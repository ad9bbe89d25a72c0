import { isRecord, SourceNumber } from "../../registry/index.js";
import { writeJson } from "./syntax/write.js";
import type { Judgement } from "./types.js";
import { pointerStep } from "./walk/place.js";

function withDigits(value: unknown, pointer: string, digits: ReadonlyMap<string, string>): unknown {
  const inside = (item: unknown, step: string | number) => withDigits(item, `${pointer}/${pointerStep(step)}`, digits);
  if (Array.isArray(value)) return value.map(inside);
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, inside(field, key)]));
  const exact = typeof value === "number" ? digits.get(pointer) : undefined;
  return exact === undefined ? value : new SourceNumber(exact);
}

/** The JSON text of a call that may run, with each number's own digits. A bounce has no arguments: `{}`. */
export function argumentsText({ result, exactNumbers }: Judgement): string {
  if (result.outcome === "bounced") return "{}";
  return exactNumbers ? writeJson(withDigits(result.arguments, "", exactNumbers)) : JSON.stringify(result.arguments);
}
