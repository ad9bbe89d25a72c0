import { isEmptyRecord, isRecord, lenientPass, textCallExtract } from "../../registry/index.js";
import { OverBudget, withBudget } from "../schema/budget.js";
import { invalid, unjudged, unreadable } from "./bounce.js";
import type { CompiledTool } from "./compiled-tool.js";
import { type Dispatch, dispatchOf } from "./dispatch.js";
import { mayBeCutOff } from "./finish-reason.js";
import { refused, runnable } from "./judgement.js";
import { CUT_OFF, readArguments } from "./read-arguments.js";
import { findSuspects } from "./suspects.js";
import type { Judgement, JudgeOptions, ToolCall } from "./types.js";
import { ArgumentPath } from "./walk/argument-path.js";
import type { FoundFix } from "./walk/findings.js";
import { walk } from "./walk/index.js";

export interface RepairInput {
  readonly call: ToolCall;
  /** What `JSON.parse` made of raw text, if anything. */
  readonly parsed: unknown;
  readonly tool: CompiledTool;
  /** The modes that it took to find the tool. */
  readonly nameModes: readonly string[];
  readonly dispatch: Dispatch;
  readonly options: JudgeOptions;
}

const NO_MODES = dispatchOf([]);

const wholeCall = (mode: string, sent: string, ran: string, chosen?: string): FoundFix => ({
  mode,
  path: ArgumentPath.root,
  sent,
  ran,
  chosen,
});

/** A choice by the tool's options, or a call's being written as text, says nothing of how well the model knows the tool. */
const showsMisreading = ({ mode, chosen }: FoundFix): boolean => chosen === undefined && mode !== textCallExtract.name;

const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

const plainOf = ({ call, parsed }: RepairInput): unknown =>
  typeof call.arguments === "string" ? parsed : call.arguments;

function judgeValue(value: unknown, earlier: readonly FoundFix[], input: RepairInput): Judgement {
  const { call, tool, dispatch, options } = input;
  const mayRepair = options.repair !== false && !tool.failure;
  const text = typeof call.arguments === "string" ? call.arguments : undefined;
  const settings = {
    tool,
    dispatch: mayRepair ? dispatch : NO_MODES,
    text,
    wire: options.wire === true,
    plain: plainOf(input),
  };
  const root = mayRepair ? tool.root : tool.strict;
  const { result, found } = walk(value, root, settings);
  const fixes = earlier.length > 0 ? earlier.concat(found.fixes) : found.fixes;
  // Some providers send `{}` first, or in place of arguments that never arrived.
  if (mayBeCutOff(call.finishReason) && root.properties.size > 0 && isEmptyRecord(result)) {
    return refused(tool, unreadable(tool, call.arguments, CUT_OFF), earlier);
  }
  const origin = fixes.some(showsMisreading) ? "repaired" : options.writtenAsText ? "text" : "valid";
  if (mayRepair && found.faults.length === 0) findSuspects(result, root, tool, origin, found);
  if (found.faults.length === 0) {
    if (root !== tool.strict && !tool.strict.accepts(result))
      fixes.push(wholeCall(lenientPass.name, "object", "object", "as sent"));
    return runnable(tool, result, fixes, found);
  }

  // The host's validator may be looser, but it cannot see a rounded number, or a fault in a call that is valid.
  const isForHost =
    tool.options.hostValidates && isRecord(value) && found.faults.every(({ kind }) => kind !== "rounded");
  if (isForHost && !root.accepts(value)) {
    const asSent = walk(value, root.anything, { ...settings, dispatch: NO_MODES });
    if (asSent.found.faults.length === 0)
      return runnable(tool, asSent.result, earlier, { ...found, exactNumbers: asSent.found.exactNumbers });
  }
  return refused(tool, invalid(tool, found.faults), fixes, found);
}

/** The slow path: reads, repairs and checks arguments that the fast check could not pass. */
export function judgeArguments(input: RepairInput): Judgement {
  const { call, parsed, tool, nameModes, options } = input;
  const { arguments: sent } = call;
  const fixes = nameModes.map((mode) => wholeCall(mode, "name", "name"));
  if (options.writtenAsText) fixes.push(wholeCall(textCallExtract.name, "text", "call"));

  let reading = readArguments(sent, parsed, mayBeCutOff(call.finishReason));
  // Where calls are only validated, a repeated key is read as any host would read it.
  const onlyValidates = options.repair === false || tool.failure !== undefined;
  if (onlyValidates && !reading.ok && "doubt" in reading && reading.doubt && parsed !== undefined) {
    reading = readArguments(parsed, undefined, false);
  }
  if (!reading.ok) return refused(tool, unreadable(tool, sent, reading), fixes);
  // Where a field takes a list, `[]` may be its value, and no items is not the same as no filter.
  if (isEmptyList(plainOf(input)) && [...tool.root.properties.values()].some((field) => field.kinds?.has("array"))) {
    reading = { ok: true, value: [], syntaxFaults: [] };
  }
  const named = fixes.length;
  for (const fault of reading.syntaxFaults) fixes.push(wholeCall(fault, "text", "object"));
  if (options.repair === false && fixes.length > named) {
    return refused(tool, unreadable(tool, sent, { ok: false, reason: "unparsable", at: 0 }), fixes);
  }

  try {
    return judgeValue(reading.value, fixes, input);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    const plain = plainOf(input);
    const isValid = withBudget(() => tool.strict.accepts(plain));
    return isValid ? runnable(tool, plain, fixes) : refused(tool, unjudged(tool.name), fixes);
  }
}
