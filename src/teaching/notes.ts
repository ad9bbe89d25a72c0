import { render } from "../../prompts/index.js";
import { escapeMarkup } from "../../prompts/neutralise.js";
import type { KnownTool } from "../repair/types.js";
import type { CostlyFault } from "./faults.js";
import type { ToolOutcome } from "./recovery/guidance.js";
import { sentencesOn } from "./sentence.js";

/** More would bury the tool's result. Announcements of chosen values are not held to it. */
export const MAX_NOTES = 3;

/** `firing` counts from 1, for one subject on one tool in one conversation. */
export const isNoteDue = (firing: number, noteEvery: number): boolean => firing === 1 || firing % noteEvery === 0;

export const noteLine = (text: string): string => render("teaching.note", { text });

const done = () => `${render("teaching.done")} `;

/** The first says that the call is done, because a small model takes a bare note for a reason to make the call again. */
export const noteLines = (sentences: readonly string[]): string =>
  sentences.map((sentence, index) => noteLine(index === 0 ? done() + sentence : sentence)).join("\n");

/** Wider than `hasFailed`, since many failures carry no flag. */
const TROUBLE = [
  /^\s*E[A-Z]{4,12}:|"(?:ok|success)": ?false/,
  /(?:error|exception|\bfail(?:s|ed|ure)?)\b(?!": ?(?:null|false|0\b|""|\[\]))/i,
  /\b(?:(?:could|can|did|was) ?(?:not|n?'t)|unable|timed? ?out|retry|try again|too many)\b/i,
  /\b(?:denied|refused|rejected|unavailable|invalid|not found|no such)\b/i,
];
const TROUBLE_LENGTH = 200;

/** The lines for this outcome. A model that is told not to repeat a call does not try a failed one again either. */
export function notesBefore({ failed, text }: Omit<ToolOutcome, "arguments">, lines: string): string {
  const mayHaveFailed = () => failed || TROUBLE.some((sign) => sign.test(text.slice(0, TROUBLE_LENGTH)));
  return lines !== "" && mayHaveFailed() ? lines.replaceAll(done(), "") : lines;
}

/**
 * On the undeclared keys of a call that ran, and the faults of the attempts before it. It repeats no word of the model's,
 * and does not say that an attempt failed: a model that read so made the call a second time.
 */
export function toolNote(tool: KnownTool, own: readonly CostlyFault[], earlier: readonly CostlyFault[]): string {
  const sentence = sentencesOn(tool, [...own, ...earlier]);
  return own.length > 0 ? render("teaching.undeclaredKeyNote", { tool: escapeMarkup(tool.name), sentence }) : sentence;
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
