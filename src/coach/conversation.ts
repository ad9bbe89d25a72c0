import { isRecord } from "../../registry/index.js";
import type { RepairResult, ToolCall, Toolset } from "../repair/types.js";
import { AwaitingRun } from "./awaiting-run.js";
import type { Context } from "./context.js";
import type { Dialogue } from "./dialogue.js";
import { addNotesToError, endingOfError, endingOfResult, resultWithNotes } from "./results.js";

export interface CallInfo {
  /** The provider's id for the call. The executor gets it back in its third argument. */
  readonly id?: string | undefined;
  /** Why the model's reply ended. With "length", a call that may be incomplete bounces. */
  readonly finishReason?: string | null | undefined;
}

/** Resolves to the tool's result, with any notes before it, or to a bounce's message. */
export interface Execute<Result> {
  (name: string, rawArguments?: unknown, info?: CallInfo): Promise<Result | string>;
  /** Runs exactly what `prepare` returned, without judging or counting it again. */
  (prepared: RepairResult): Promise<Result | string>;
}

export interface Conversation {
  /** `base` followed by this model's rules, or `base` itself when there are none. The same all through the conversation. */
  systemPrompt(base: string): string;
  /** Repairs and counts a call without running it, for hosts with an approval step. */
  prepare(call: ToolCall): RepairResult;
  /** Puts repair, notes and counting around the function that runs tools. */
  wrap<Result, Name extends string = string, Args extends object = Record<string, unknown>>(
    executor: (name: Name, args: Args, info?: CallInfo) => Result,
  ): Execute<Awaited<Result>>;
}

const VALIDATE_ONLY = { repair: false };

/** With everything off, a call only has to be an object, as it would without toolcoach. */
function untouched(call: ToolCall): RepairResult | undefined {
  try {
    const args: unknown = typeof call.arguments === "string" ? JSON.parse(call.arguments) : call.arguments;
    return isRecord(args) ? { outcome: "clean", name: call.name, arguments: args, repairs: [] } : undefined;
  } catch {
    return undefined;
  }
}

const joinLines = (...lines: string[]) => lines.filter(Boolean).join("\n");

export function createConversation(context: Context, dialogue: Dialogue, toolset: Toolset): Conversation {
  const judgeOptions = context.settings.repair ? undefined : VALIDATE_ONLY;
  /** Notes that a result could not carry. The next one brings them. */
  let owed = "";

  function prepareCounted(call: ToolCall): RepairResult {
    const judgement = toolset.judge(call, judgeOptions);
    if (dialogue.countIfRoutine(judgement)) return judgement.result;
    const counted = dialogue.count(judgement);
    const { result } = counted.judgement;
    if (result.outcome === "repaired" || counted.notes !== "") AwaitingRun.attach(result, counted);
    return result;
  }

  const prepare = context.settings.enabled
    ? prepareCounted
    : (call: ToolCall) => untouched(call) ?? toolset.judge(call, judgeOptions).result;

  async function run(prepared: RepairResult, execute: (name: string, args: object) => unknown): Promise<unknown> {
    if (prepared.outcome === "bounced") return prepared.message;
    const { name, arguments: args } = prepared;
    const pending = AwaitingRun.take(prepared) ?? { tool: name, modes: [], handle: "", notes: "" };

    let result: unknown;
    try {
      result = await execute(name, args);
    } catch (error) {
      const notes = joinLines(pending.notes, dialogue.settle(pending, endingOfError(error, args)));
      if (!addNotesToError(error, notes)) owed = pending.notes || owed;
      throw error;
    }
    const ending = context.safely(() => endingOfResult(result, args));
    const notes = joinLines(owed, pending.notes, ending ? dialogue.settle(pending, ending) : "");
    if (notes === "") return result;
    const carrying = context.safely(() => resultWithNotes(result, notes));
    owed = carrying === undefined ? pending.notes || owed : "";
    return carrying ?? result;
  }

  function wrap<Result, Name extends string, Args extends object>(
    executor: (name: Name, args: Args, info?: CallInfo) => Result,
  ): Execute<Awaited<Result>> {
    return async (
      first: string | RepairResult,
      rawArguments?: unknown,
      info?: CallInfo,
    ): Promise<Awaited<Result> | string> => {
      const call =
        typeof first === "object" && first !== null
          ? first
          : { name: first, arguments: rawArguments, finishReason: info?.finishReason };
      // A bare call object from plain JavaScript has not been judged, so it must not run as if it had.
      const prepared = "outcome" in call ? call : prepare(call);
      const extra: [CallInfo?] = info ? [info] : [];
      // The name is one of the tools', and the arguments have passed its schema.
      const result = await run(prepared, (name, args) => executor(name as Name, args as Args, ...extra));
      return result as Awaited<Result> | string;
    };
  }

  return { systemPrompt: (base) => dialogue.systemPrompt(base), prepare, wrap };
}
