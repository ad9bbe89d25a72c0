import type { Fault } from "../repair/types.js";
import { listed } from "./words.js";

const NAMED_FAULTS = 3;

const PHRASES = new Map([
  ["type", "type mismatch"],
  ["unknown-key", "undeclared key"],
  ["enum", "not an allowed value"],
  ["constraint", "breaks a constraint"],
  ["ambiguous", "more than one reading"],
  ["rounded", "too large to hold exactly"],
  ["unknown-tool", "no such tool"],
  ["unparsable", "not JSON"],
  ["backslash", "a backslash with two readings"],
  ["duplicate-key", "a key sent twice"],
  ["several-values", "several different objects"],
]);

/** A kind of fault in plain words. A mode's name stays as it is. */
export const causeInWords = (kind: string): string => PHRASES.get(kind) ?? kind.replaceAll("-", " ");

/** Why a call bounced, as one value-free line such as "/limit: string for integer". */
export function faultsInWords(faults: readonly Fault[]): string {
  const phrases = faults.map(({ path, kind, expected, received }) => {
    const what = kind === "type" ? `${received} for ${expected}` : causeInWords(kind);
    return path ? `${path}: ${what}` : what;
  });
  // Sorted, so that one fingerprint has one line, in whatever order the model wrote its keys.
  return listed([...new Set(phrases)].sort(), NAMED_FAULTS);
}
