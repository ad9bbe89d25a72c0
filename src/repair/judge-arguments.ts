import { type Fields, isRecord, lenientPass, textCallExtract } from "../../registry/index.js";
import { invalid, type Refusal, unjudged, unreadable } from "./bounce.js";
import type { CompiledTool } from "./compiled-tool.js";
import { type Dispatch, dispatchOf } from "./dispatch.js";
import type { Change, Findings } from "./findings.js";
import { Place } from "./place.js";
import { hitTokenLimit, readArguments } from "./read-arguments.js";
import { writeJson } from "./syntax/write.js";
import type { Fix, Judgement, JudgeOptions, ToolCall } from "./types.js";
import { OverBudget, walk } from "./walk.js";

export interface Hearing {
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

const wholeCall = (mode: string, sent: string, ran: string): Change => ({ mode, place: Place.root, sent, ran });

const fixOf = ({ mode, place, sent, ran, chosen }: Change): Fix => ({
  mode,
  path: place.pointer("masked"),
  sent,
  ran,
  chosen,
});

function refused(tool: CompiledTool, { result, faults }: Refusal, changes: readonly Change[]): Judgement {
  // Nothing ran, so no value was chosen.
  return { result, tool, fixes: changes.filter(({ chosen }) => !chosen).map(fixOf), faults, exactNumbers: undefined };
}

function runs(tool: CompiledTool, value: unknown, changes: readonly Change[], found?: Findings): Judgement {
  const repairs = changes.map(({ mode, place }) => ({ mode, path: place.pointer("exact") }));
  const numbers = found?.exactNumbers ?? [];
  return {
    result: {
      outcome: repairs.length > 0 ? "repaired" : "clean",
      name: tool.name,
      arguments: value as Fields,
      repairs,
    },
    tool,
    fixes: changes.map(fixOf),
    faults: [],
    exactNumbers:
      numbers.length > 0 ? new Map(numbers.map(([place, digits]) => [place.pointer("exact"), digits])) : undefined,
  };
}

/** The slow path: reads, repairs and checks arguments that the screen could not pass. */
export function judgeArguments({ call, parsed, tool, nameModes, dispatch, options }: Hearing): Judgement {
  const { arguments: sent } = call;
  const mayRepair = options.repair !== false;
  const changes = nameModes.map((mode) => wholeCall(mode, "name", "name"));
  if (options.writtenAsText) changes.push(wholeCall(textCallExtract.name, "text", "call"));

  let reading = readArguments(sent, parsed, hitTokenLimit(call.finishReason), tool.root.properties.size > 0);
  // A repeated key makes no valid call invalid.
  if (!reading.ok && "doubt" in reading && reading.doubt && parsed !== undefined && tool.root.accepts(parsed)) {
    reading = readArguments(parsed, undefined, false, false);
  }
  if (!reading.ok) return refused(tool, unreadable(tool, sent, reading), changes);
  const { value, quirks } = reading;
  const named = changes.length;
  for (const quirk of quirks) changes.push(wholeCall(quirk, "text", "object"));
  if (!mayRepair && changes.length > named) {
    return refused(tool, unreadable(tool, sent, { ok: false, reason: "unparsable", at: 0 }), changes);
  }

  const fromText = typeof sent === "string";
  const size = () => (fromText ? sent : writeJson(value)).length;
  const settings = {
    tool,
    dispatch: mayRepair && !tool.failure ? dispatch : NO_MODES,
    fromText,
    wire: options.wire === true,
    size,
  };

  try {
    const { result, found } = walk(value, tool.root, settings);
    const all = changes.concat(found.changes);
    // The walk has checked each part. The validator has the last word on the whole.
    if (found.problems.length === 0 && !(tool.root.screen(result, 0) || tool.root.accepts(result))) {
      found.problems.push({ kind: "constraint", place: Place.root, node: tool.root, value: result });
    }
    if (found.problems.length === 0) {
      if (tool.root === tool.strict || tool.strict.accepts(result)) return runs(tool, result, all, found);
      if (mayRepair)
        return runs(
          tool,
          result,
          [...all, { ...wholeCall(lenientPass.name, "object", "object"), chosen: "as sent" }],
          found,
        );
      found.problems.push({ kind: "constraint", place: Place.root, node: tool.strict, value: result });
    }
    // The host's validator may be looser, but it cannot see a rounded number or a swallowed key.
    const isHostsCase = found.problems.every(({ kind }) => kind !== "rounded" && kind !== "too-deep");
    if (tool.options.hostValidates && isHostsCase && isRecord(value) && !tool.root.accepts(value)) {
      const asSent = walk(value, tool.root.anything, { ...settings, dispatch: NO_MODES });
      if (asSent.found.problems.length === 0) return runs(tool, asSent.result, changes, asSent.found);
    }
    return refused(tool, invalid(tool, found.problems), all);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    const plain = fromText ? parsed : value;
    if (isRecord(plain) && tool.strict.accepts(plain)) return runs(tool, plain, changes);
    return refused(tool, unjudged(tool.name), changes);
  }
}
