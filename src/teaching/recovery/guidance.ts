import { render } from "../../../prompts/index.js";
import { isRecord } from "../../../registry/index.js";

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
export const HEAD_LENGTH = 1000;

/** For results that carry no error flag. */
export const looksFailed = (text: string): boolean =>
  /^\s{0,9}(?:\w{0,40}(?:Error|Exception):|error:|ERROR:|E[A-Z]{4,12}:|Error (?:executing|calling|invoking)|An error occurred)/.test(
    text,
  );

export function guidanceOnFailure(text: string, custom: readonly FailureKind[]): string | undefined {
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

export function guidanceOnNoOp(args: unknown): string | undefined {
  const edits = isRecord(args) && Array.isArray(args.edits) ? args.edits : [];
  return changesNothing(args) || edits.some(changesNothing) ? render("recovery.editChangesNothing") : undefined;
}

export const guidanceOnRepeat = (): string => render("recovery.repeatedFailure");
