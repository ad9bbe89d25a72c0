import { SourceNumber } from "../../../registry/index.js";
import { LIMITS } from "../../limits.js";
import { parseNatively } from "./native.js";
import { scanValue } from "./scan.js";
import { writeJson } from "./write.js";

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

/** `JSON.stringify` is many times faster, and right unless it has spelt out one of those numbers as an object. */
export function writeExact(value: unknown): string {
  const text = JSON.stringify(value);
  return text.includes(SPELT_OUT) ? writeJson(value) : text;
}
