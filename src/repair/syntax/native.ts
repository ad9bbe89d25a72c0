import { LIMITS } from "../../limits.js";
import { isEscaped } from "./scan.js";

/** `JSON.parse`, with undefined for text that is not JSON. */
export function parseNatively(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const [QUOTE, COLON, DOT, MINUS, ZERO, NINE] = [34, 58, 46, 45, 48, 57];

/** Counts keys, or gives NaN past the nesting limit. */
function keysIn(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth >= LIMITS.nesting) return Number.NaN;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += keysIn(item, depth + 1);
  else for (const key in value) count += 1 + keysIn(value[key as keyof object], depth + 1);
  return count;
}

/** Whether `JSON.parse` kept all that the text says: every key, and each number's spelling. If so, no scan is needed. */
export function isFaithful(text: string, parsed: unknown): boolean {
  let keys = 0;
  let digits = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) {
      if (++digits > 15 || (code === ZERO && text.charCodeAt(at - 1) === MINUS)) return false;
      continue;
    }
    // After a digit, a letter can only be an exponent's.
    if (digits > 0 && (code === DOT || code === 69 || code === 101)) return false;
    digits = 0;
    if (code === COLON) keys++;
    else if (code === QUOTE) {
      do at = text.indexOf('"', at + 1);
      while (isEscaped(text, at));
    }
  }
  return keys === keysIn(parsed, 0);
}
