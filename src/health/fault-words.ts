import type { Fault } from "../repair/types.js";
import type { CostlyFault } from "../teaching/index.js";
import { listed } from "./words.js";

const NAMED_FAULTS = 3;

const PHRASES = new Map([
  ["type", "type mismatch"],
  ["unknown-key", "undeclared key"],
  ["undeclared-key", "ran with an undeclared key"],
  ["copied-example", "copied an example"],
  ["parser-failed", "the server's parser failed"],
  ["calls-missing", "promised calls missing"],
  ["call-as-text", "call written as text"],
  ["tool-choice-ignored", "tool_choice ignored"],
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

/** Such as "/path: missing" or "no such tool: open_file". */
export function costlyFaultInWords({ kind, path, name }: CostlyFault): string {
  const place = name ? path.replace(/\/\*$/, "") : path;
  return [place, causeInWords(kind), name].filter(Boolean).join(": ");
}

/** Why a call bounced, as one value-free line such as "/limit: string for integer". */
export function faultsInWords(faults: readonly Fault[]): string {
  const phrases = faults.map(({ path, kind, expected, received }) => {
    const what = kind === "type" ? `${received} for ${expected}` : causeInWords(kind);
    return path ? `${path}: ${what}` : what;
  });
  // Sorted, so that one fingerprint has one line, in whatever order the model wrote its keys.
  return listed([...new Set(phrases)].sort(), NAMED_FAULTS);
}
