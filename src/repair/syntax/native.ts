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

/** NaN past the nesting limit. */
function countKeys(value: unknown, depth = 0): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth >= LIMITS.nesting) return Number.NaN;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item, depth + 1);
  else for (const key in value) count += 1 + countKeys(value[key as keyof object], depth + 1);
  return count;
}

export function isEscaped(text: string, at: number): boolean {
  let backslashes = 0;
  while (text.charCodeAt(at - backslashes - 1) === BACKSLASH) backslashes++;
  return backslashes % 2 === 1;
}

/** Counts the colons that may end a key: all that do, and a few inside strings. */
function keysAtMost(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) {
    const before = text.charCodeAt(at - 1);
    if (before === QUOTE ? !isEscaped(text, at - 1) : before <= SPACE) count++;
  }
  return count;
}

/** True only if no key came twice. False costs a scan and nothing else. */
export const keptEveryKey = (text: string, parsed: unknown): boolean => keysAtMost(text) === countKeys(parsed);

/** True only if `JSON.parse` kept every key and each number's spelling. */
export const isFaithful = (text: string, parsed: unknown): boolean =>
  keptEveryKey(text, parsed) && !SPELLED_NUMBER.test(text);
