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

interface Census {
  /** NaN past the nesting limit. */
  keys: number;
  hasNumber: boolean;
}

function survey(value: unknown, depth: number, census: Census): Census {
  if (typeof value === "number") census.hasNumber = true;
  if (typeof value !== "object" || value === null) return census;
  if (depth >= LIMITS.nesting) census.keys = Number.NaN;
  else if (Array.isArray(value)) for (const item of value) survey(item, depth + 1, census);
  else {
    for (const key in value) {
      census.keys++;
      survey(value[key as keyof object], depth + 1, census);
    }
  }
  return census;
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

/** True only if no key came twice. False costs a scan and nothing else. */
export const keptEveryKey = (text: string, parsed: unknown): boolean =>
  keysAtMost(text) === survey(parsed, 0, { keys: 0, hasNumber: false }).keys;

/** True only if `JSON.parse` kept every key and each number's spelling. */
export function isFaithful(text: string, parsed: unknown): boolean {
  const { keys, hasNumber } = survey(parsed, 0, { keys: 0, hasNumber: false });
  return keysAtMost(text) === keys && !(hasNumber && SPELLED_NUMBER.test(text));
}
