import { render } from "../../prompts/index.js";
import { escapeMarkup } from "../../prompts/neutralise.js";
import type { KnownTool } from "../repair/types.js";
import type { CostlyFault } from "./faults.js";
import { sentencesOn } from "./sentence.js";

/** More would bury the tool's result. Announcements of chosen values are not held to it. */
export const MAX_NOTES = 3;

/** `firing` counts from 1, for one subject on one tool in one conversation. */
export const isNoteDue = (firing: number, noteEvery: number): boolean => firing === 1 || firing % noteEvery === 0;

export const noteLine = (text: string): string => render("teaching.note", { text });

/**
 * On the undeclared keys of a call that ran, and the faults of the attempts before it. It repeats no word of the model's,
 * and does not say that an attempt failed: a model that read so made the call a second time.
 */
export function toolNote(tool: KnownTool, own: readonly CostlyFault[], earlier: readonly CostlyFault[]): string {
  const facts = { tool: escapeMarkup(tool.name), sentence: sentencesOn(tool, [...own, ...earlier]) };
  return render(own.length > 0 ? "teaching.undeclaredKeyNote" : "teaching.retryNote", facts);
}

const MARKUP_AT_END =
  /(?:<\/(?:[\w｜|]{1,12}[:｜|])?(?:parameter|invoke|function|tool_call|arg_value)>|<\|\w{1,30}\|>)\s*$/;
const TAIL_LENGTH = 80;

/** On the first top-level value that ends in tool-call markup. */
export function leakedMarkupNote(args: Record<string, unknown>): string | undefined {
  const isLeaky = (value: unknown) => typeof value === "string" && MARKUP_AT_END.test(value.slice(-TAIL_LENGTH));
  const field = Object.keys(args).find((key) => isLeaky(args[key]));
  return field && render("recovery.leakedMarkup", { field: escapeMarkup(field) });
}
