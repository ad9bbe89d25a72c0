import { isEmptyRecord, isRecord, lenientPass, textCallExtract } from "../../registry/index.js";
import { invalid, unjudged, unreadable } from "./bounce.js";
import type { CompiledTool } from "./compiled-tool.js";
import { type Dispatch, dispatchOf } from "./dispatch.js";
import { refused, runnable } from "./judgement.js";
import { holdsMangledPath } from "./mangled-path.js";
import { CUT_OFF, hitTokenLimit, readArguments } from "./read-arguments.js";
import type { Judgement, JudgeOptions, ToolCall } from "./types.js";
import type { Change } from "./walk/findings.js";
import { walk } from "./walk/index.js";
import { Place } from "./walk/place.js";
import { OverBudget } from "./walk/walker.js";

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

const wholeCall = (mode: string, sent: string, ran: string, chosen?: string): Change => ({
  mode,
  place: Place.root,
  sent,
  ran,
  chosen,
});

const plainOf = ({ call, parsed }: RepairInput): unknown =>
  typeof call.arguments === "string" ? parsed : call.arguments;

function judgeValue(value: unknown, earlier: readonly Change[], input: RepairInput): Judgement {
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
  const changes = earlier.length > 0 ? earlier.concat(found.changes) : found.changes;
  // Some providers send `{}` first, or in place of arguments that never arrived.
  if (hitTokenLimit(call.finishReason) && root.properties.size > 0 && isEmptyRecord(result)) {
    return refused(tool, unreadable(tool, call.arguments, CUT_OFF), earlier);
  }
  if (found.problems.length === 0) {
    if (changes.length > 0 && holdsMangledPath(result)) {
      const at = Math.max(0, text?.search(/[A-Za-z]:\\/) ?? 0);
      return refused(
        tool,
        unreadable(tool, text, { ok: false, reason: "unparsable", at, doubt: "backslash" }),
        changes,
      );
    }
    if (root !== tool.strict && !tool.strict.accepts(result))
      changes.push(wholeCall(lenientPass.name, "object", "object", "as sent"));
    return runnable(tool, result, changes, found.exactNumbers);
  }

  // The host's validator may be looser, but it cannot see a rounded number, or a fault in a call that is valid.
  const isForHost =
    tool.options.hostValidates && isRecord(value) && found.problems.every(({ kind }) => kind !== "rounded");
  if (isForHost && !root.accepts(value)) {
    const asSent = walk(value, root.anything, { ...settings, dispatch: NO_MODES });
    if (asSent.found.problems.length === 0) return runnable(tool, asSent.result, earlier, asSent.found.exactNumbers);
  }
  return refused(tool, invalid(tool, found.problems), changes);
}

/** The slow path: reads, repairs and checks arguments that the screen could not pass. */
export function judgeArguments(input: RepairInput): Judgement {
  const { call, parsed, tool, nameModes, options } = input;
  const { arguments: sent } = call;
  const changes = nameModes.map((mode) => wholeCall(mode, "name", "name"));
  if (options.writtenAsText) changes.push(wholeCall(textCallExtract.name, "text", "call"));

  let reading = readArguments(sent, parsed, hitTokenLimit(call.finishReason));
  // A repeated key makes no valid call invalid.
  if (!reading.ok && "doubt" in reading && reading.doubt && parsed !== undefined && tool.root.accepts(parsed)) {
    reading = readArguments(parsed, undefined, false);
  }
  if (!reading.ok) return refused(tool, unreadable(tool, sent, reading), changes);
  const named = changes.length;
  for (const quirk of reading.quirks) changes.push(wholeCall(quirk, "text", "object"));
  if (options.repair === false && changes.length > named) {
    return refused(tool, unreadable(tool, sent, { ok: false, reason: "unparsable", at: 0 }), changes);
  }

  try {
    return judgeValue(reading.value, changes, input);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    const plain = plainOf(input);
    return tool.strict.accepts(plain) ? runnable(tool, plain, changes) : refused(tool, unjudged(tool.name), changes);
  }
}
