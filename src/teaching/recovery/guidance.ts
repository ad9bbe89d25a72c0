import { render } from "../../../prompts/index.js";
import { isRecord } from "../../../registry/index.js";
import { shortHash } from "../../repair/hash.js";
import { noteLine } from "../notes.js";

export interface ToolOutcome {
  /** Undefined where the protocol has no error flag. */
  readonly failed: boolean | undefined;
  /** The tool's output or error message. */
  readonly text: string;
  /** The arguments that ran, for spotting a repeated failure or an edit that changes nothing. */
  readonly arguments: unknown;
}

/** A kind of execution failure, known by its message. */
export interface FailureKind {
  readonly pattern: RegExp;
  /** One sentence for the model. */
  readonly guidance: string;
}

/** In order: an edit's "text not found in file" must not be taken for a missing file. */
const BUILT_IN = [
  [
    "recovery.editTextNotUnique",
    /\b(?:found|has) (?:[2-9]|\d{2,9}|multiple) (?:matches|occurrences)|multiple occurrences|(?:text|string|old_?str\w{0,3}|match)\b.{0,40}(?:not unique|must be unique|(?:appears|occurs|found) (?:[2-9]|\d{2,9}|multiple) times|more than once)/i,
  ],
  [
    "recovery.editTextNotFound",
    /could not find (?:an? |the )?(?:exact (?:match|text)|old_?str|(?:string|text) to replace)|\b(?:old_?(?:str|string|text)|(?:string|text) to replace|(?:search|edit) (?:text|string|block))\b.{0,80}(?:not found|did not appear|does not match)|\b(?:text|string) not found|no match found for replacement/i,
  ],
  [
    "recovery.fileNotFound",
    /\bENOENT\b|FileNotFoundError|no such file|\b(?:file|path|directory|folder) (?:\S{1,300} )?(?:was )?(?:not found|does not exist)|cannot find the (?:file|path)/i,
  ],
  ["recovery.isDirectory", /\bEISDIR\b|\bis a directory/i],
  ["recovery.permissionDenied", /\bEACCES\b|\bEPERM\b|permission denied|access (?:is )?denied/i],
] as const;

/** An error says what it is at once. Reading further would find errors that a tool merely printed. */
const HEAD_LENGTH = 1000;

/** For results that carry no error flag. */
const looksFailed = (text: string): boolean =>
  /^\s{0,9}(?:\w{0,40}(?:Error|Exception):|error:|ERROR:|E[A-Z]{4,12}:|Error (?:executing|calling|invoking)|An error occurred)/.test(
    text,
  );

function guidanceOnFailure(text: string, custom: readonly FailureKind[]): string | undefined {
  const head = text.slice(0, HEAD_LENGTH);
  // `search` ignores the position that a global pattern remembers.
  const own = custom.find(({ pattern }) => head.search(pattern) >= 0);
  if (own) return own.guidance.replace(/\s+/g, " ");
  const builtIn = BUILT_IN.find(([, pattern]) => pattern.test(head));
  return builtIn && render(builtIn[0]);
}

const EDIT_FIELDS = [
  ["old_str", "new_str"],
  ["old_string", "new_string"],
  ["old_text", "new_text"],
  ["oldStr", "newStr"],
  ["oldString", "newString"],
  ["oldText", "newText"],
  ["search", "replace"],
] as const;

const changesNothing = (edit: unknown) =>
  isRecord(edit) && EDIT_FIELDS.some(([from, to]) => typeof edit[from] === "string" && edit[from] === edit[to]);

function guidanceOnNoOp(args: unknown): string | undefined {
  const edits = isRecord(args) && Array.isArray(args.edits) ? args.edits : [];
  return changesNothing(args) || edits.some(changesNothing) ? render("recovery.editChangesNothing") : undefined;
}

export const hasFailed = ({ failed, text }: Omit<ToolOutcome, "arguments">): boolean => failed ?? looksFailed(text);

/** The same for two calls that failed alike, and undefined for one that did not fail. */
export const failureOf = (outcome: ToolOutcome): string | undefined =>
  hasFailed(outcome)
    ? shortHash(`${outcome.text.slice(0, HEAD_LENGTH)}\n${JSON.stringify(outcome.arguments)}`)
    : undefined;

/** One note line on how a call ended, or "". `previous` is `failureOf` the call before it. */
export function guidanceOn(outcome: ToolOutcome, previous: string | undefined, custom: readonly FailureKind[]): string {
  const sentence =
    previous !== undefined && previous === failureOf(outcome)
      ? render("recovery.repeatedFailure")
      : (guidanceOnNoOp(outcome.arguments) ??
        (hasFailed(outcome) ? guidanceOnFailure(outcome.text, custom) : undefined));
  return sentence === undefined ? "" : noteLine(sentence);
}
