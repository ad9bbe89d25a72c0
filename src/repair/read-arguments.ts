import { meansNothing, type SyntaxFault } from "../../registry/index.js";
import { exceedsBytes, LIMITS } from "../limits.js";
import { isFaithful } from "./syntax/native.js";
import { readText } from "./syntax/read.js";
import type { ScanFailure } from "./syntax/scan.js";

export interface Reading {
  readonly ok: true;
  readonly value: unknown;
  readonly syntaxFaults: Iterable<SyntaxFault>;
}

export type Unreadable = ScanFailure | { readonly ok: false; readonly reason: "too-large"; readonly at: 0 };

export const CUT_OFF: Unreadable = { ok: false, reason: "cut-off", at: 0 };

/** Stands for the arguments of a call in a reply's text that could not be read. It is JSON to no host. */
export const UNREADABLE_TEXT_CALL = "{?}";

const isNothing = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  (typeof value === "string" && meansNothing(value)) ||
  (Array.isArray(value) && value.length === 0);

function readRaw(text: string, parsed: unknown): Reading | Unreadable {
  if (exceedsBytes(text, LIMITS.argumentBytes)) return { ok: false, reason: "too-large", at: 0 };
  return parsed !== undefined && isFaithful(text, parsed)
    ? { ok: true, value: parsed, syntaxFaults: [] }
    : readText(text, true);
}

/** The value that arguments hold. `parsed` is what `JSON.parse` made of them, if they are text that it could read. */
export function readArguments(sent: unknown, parsed: unknown, isInterrupted: boolean): Reading | Unreadable {
  const isText = typeof sent === "string";
  // A host that parses may have closed the text itself, so nothing shows whether it was complete.
  if (!isText && isInterrupted) return CUT_OFF;
  if (!isText && nestsTooDeep(sent)) return { ok: false, reason: "too-deep", at: 0 };
  const reading: Reading | Unreadable = isText ? readRaw(sent, parsed) : { ok: true, value: sent, syntaxFaults: [] };
  if (!reading.ok)
    return isInterrupted && reading.reason === "unparsable"
      ? { ok: false, reason: "cut-off", at: reading.at }
      : reading;

  if (!isNothing(reading.value)) return reading;
  return isInterrupted ? CUT_OFF : { ok: true, value: {}, syntaxFaults: ["emptyArgumentsFill"] };
}

function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= LIMITS.nesting || Object.values(value).some((item) => nestsTooDeep(item, depth + 1));
}
