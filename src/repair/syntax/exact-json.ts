import { isRecord, SourceNumber } from "../../../registry/index.js";
import { LIMITS } from "../../limits.js";
import type { Judgement } from "../types.js";
import { pointerStep } from "../walk/argument-path.js";
import { parseNatively } from "./native.js";
import { scanValue } from "./scan.js";

const SPELT_OUT = JSON.stringify(new SourceNumber("")).slice(0, -2);
const EXACT_DIGITS = 15;

/** Whether a parsed value holds a number that may not be what its text said. Far cheaper than reading the text again. */
export function mayLoseDigits(value: unknown, depth = 0): boolean {
  if (typeof value === "number") {
    return (
      !Number.isSafeInteger(value) && (Math.abs(value) > Number.MAX_SAFE_INTEGER || String(value).length > EXACT_DIGITS)
    );
  }
  if (typeof value !== "object" || value === null || depth > LIMITS.nesting) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (mayLoseDigits(item, depth + 1)) return true;
    return false;
  }
  for (const key in value) if (mayLoseDigits(value[key as keyof object], depth + 1)) return true;
  return value instanceof SourceNumber;
}

/** `parseNatively`, except that a number which a double would change keeps its digits for `writeExact`. */
export function parseExact(text: string): unknown {
  const value = parseNatively(text);
  if (!mayLoseDigits(value)) return value;
  const scanned = scanValue(text);
  return scanned.ok ? scanned.value : value;
}

function writeWithDigits(value: unknown): string {
  if (value instanceof SourceNumber) return value.digits;
  if (Array.isArray(value)) return `[${value.map(writeWithDigits).join(",")}]`;
  if (!isRecord(value)) return JSON.stringify(value) ?? "null";
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${entries.map(([key, field]) => `${JSON.stringify(key)}:${writeWithDigits(field)}`).join(",")}}`;
}

/** `JSON.stringify`, except that a number which kept its digits is written with them. */
export function writeExact(value: unknown): string {
  // The native writer is many times faster, and right unless it has spelt out one of those numbers as an object.
  const text = JSON.stringify(value) ?? "null";
  return text.includes(SPELT_OUT) ? writeWithDigits(value) : text;
}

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
  return exactNumbers ? writeExact(withDigits(result.arguments, "", exactNumbers)) : JSON.stringify(result.arguments);
}
