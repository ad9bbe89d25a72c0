import { LIMITS } from "../../limits.js";

/** `JSON.parse`, with undefined for text that is not JSON. */
export function parseNatively(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const [QUOTE, BACKSLASH, SPACE] = [34, 92, 32];
/** Any number but a plain, short integer. */
const SPELLED_NUMBER = /[:,[]\s*(?:-0|-?\d+[.eE]|-?\d{16})/;

/** Counts keys, or gives NaN past the nesting limit. */
function keysIn(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth >= LIMITS.nesting) return Number.NaN;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += keysIn(item, depth + 1);
  else for (const key in value) count += 1 + keysIn(value[key as keyof object], depth + 1);
  return count;
}

/** Counts the colons that may end a key: all that do, and a few inside strings. */
function keysAtMost(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) {
    const before = text.charCodeAt(at - 1);
    const isEscaped = text.charCodeAt(at - 2) === BACKSLASH && text.charCodeAt(at - 3) !== BACKSLASH;
    if (before <= SPACE || (before === QUOTE && !isEscaped)) count++;
  }
  return count;
}

/** True only if `JSON.parse` kept every key and each number's spelling. False costs a scan and nothing else. */
export const isFaithful = (text: string, parsed: unknown): boolean =>
  keysAtMost(text) === keysIn(parsed, 0) && !SPELLED_NUMBER.test(text);
