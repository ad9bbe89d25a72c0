import { isRecord } from "../../registry/index.js";
import type { RepairResult, Tool, ToolCall } from "../repair/types.js";
import { notesBefore, type Teaching, withLessons } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { Opened } from "./conversations.js";
import type { Executor } from "./executor.js";
import type { Turn } from "./recovery.js";
import { addNotesToError, outcomeOfError, outcomeOfResult, resultWithNotes } from "./results.js";
import type { Counted } from "./state.js";

export interface CallInfo {
  /** The provider's id for the call. The executor gets it back in its third argument. */
  readonly id?: string | undefined;
  /** Why the model's reply ended. With "length", a call that may be incomplete bounces. */
  readonly finishReason?: string | null | undefined;
  /** Any label that the calls of one reply share, so that parallel bounces do not count as repeats. */
  readonly turn?: string | number | undefined;
  /** True when your code made the call, not the model: it is validated, and never repaired, noted or counted. */
  readonly programmatic?: boolean | undefined;
}

/** Resolves to the tool's result, with any notes before it, or to a bounce's message. */
export interface Execute<Result> {
  (name: string, rawArguments?: unknown, info?: CallInfo): Promise<Result | string>;
  /** Runs exactly what `prepare` returned, without judging or counting it again. */
  (prepared: RepairResult): Promise<Result | string>;
}

export interface Conversation<Offered extends Tool = Tool> {
  /** `base` followed by this model's lessons, or `base` itself when there are none. The same all through the conversation. */
  systemPrompt(base: string): string;
  /** The same in two parts, which teaches better: show each example, then `noCall`, as turns before the first message, on every request. */
  prompt(base: string): Pick<Teaching, "system" | "examples" | "noCall">;
  /** Repairs and counts a call without running it, for hosts with an approval step. */
  prepare(call: ToolCall & Pick<CallInfo, "turn">): RepairResult;
  /** Puts repair, notes and counting around the function that runs tools. */
  wrap<Result, Run = unknown>(executor: Executor<Offered, CallInfo, Result, Run>): Execute<Awaited<Result>>;
}

type LabelledCall = ToolCall & { readonly turn?: Turn };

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

/** The notes of calls that have been prepared and have not run yet. */
const awaitingRun = new WeakMap<RepairResult, Counted>();

let burst: symbol | undefined;

/** Calls that are started together, with nothing awaited in between, can only have come from one reply. */
function currentBurst(): symbol {
  if (burst === undefined) {
    burst = Symbol();
    void Promise.resolve().then(() => {
      burst = undefined;
    });
  }
  return burst;
}

const joinLines = (...lines: string[]) => lines.filter(Boolean).join("\n");

export function createConversation<Offered extends Tool>(
  context: Context,
  { state, toolset, lessons }: Opened,
): Conversation<Offered> {
  const judgeOptions = context.settings.repair ? undefined : VALIDATE_ONLY;
  /** Notes that a result could not carry. The next one brings them. */
  let owed = "";

  function prepareCounted(call: LabelledCall): RepairResult {
    const judgement = state.shown.refuseCopy(lessons, toolset.judge(call, judgeOptions), call.arguments);
    if (state.countIfRoutine(judgement)) return judgement.result;
    const counted = state.count(toolset, judgement, { turn: call.turn, sent: call });
    awaitingRun.set(counted.judgement.result, counted);
    return counted.judgement.result;
  }

  const { enabled } = context.settings;
  const validate = (call: ToolCall) =>
    (enabled ? undefined : untouched(call)) ?? toolset.judge(call, VALIDATE_ONLY).result;
  const prepare = enabled ? prepareCounted : validate;

  async function run(prepared: RepairResult, execute: (name: string, args: object) => unknown): Promise<unknown> {
    if (prepared.outcome === "bounced") return prepared.message;
    const { name, arguments: args } = prepared;
    const pending = awaitingRun.get(prepared) ?? { tool: name, modes: [], handle: "", notes: "" };
    // A call that runs twice is neither noted nor counted twice.
    awaitingRun.delete(prepared);

    let result: unknown;
    try {
      result = await execute(name, args);
    } catch (error) {
      const outcome = outcomeOfError(error, args);
      const notes = joinLines(notesBefore(outcome, pending.notes), state.recordOutcome(pending, outcome));
      if (!addNotesToError(error, notes)) owed = pending.notes || owed;
      throw error;
    }
    const outcome = context.safely(() => outcomeOfResult(result, args));
    const given = joinLines(owed, pending.notes);
    const notes = outcome ? joinLines(notesBefore(outcome, given), state.recordOutcome(pending, outcome)) : given;
    if (notes === "") return result;
    const carrying = context.safely(() => resultWithNotes(result, notes));
    owed = carrying === undefined ? pending.notes || owed : "";
    return carrying ?? result;
  }

  function wrap<Result>(executor: object): Execute<Result> {
    return async (first: string | RepairResult, rawArguments?: unknown, info?: CallInfo): Promise<Result | string> => {
      const extra: [CallInfo?] = info ? [info] : [];
      const execute = (name: string, args: object) => (executor as CallableFunction)(name, args, ...extra);
      const call =
        typeof first === "object" && first !== null
          ? first
          : {
              name: first,
              arguments: rawArguments,
              finishReason: info?.finishReason,
              turn: info?.turn ?? currentBurst(),
            };
      if (info?.programmatic) {
        const checked = validate(call);
        return checked.outcome === "bounced" ? checked.message : await execute(checked.name, checked.arguments);
      }
      // A bare call object from plain JavaScript has not been judged, so it must not run as if it had.
      const result = await run("outcome" in call ? call : prepare(call), execute);
      return result as Result | string;
    };
  }

  function promptOf(base: string, turns: boolean) {
    const { system, examples, noCall } = state.shown.give(lessons, { turns, descriptions: false });
    return { system: withLessons(base, system), examples, ...(noCall && { noCall }) };
  }

  return {
    systemPrompt: (base) => promptOf(base, false).system,
    prompt: (base) => promptOf(base, true),
    prepare,
    wrap,
  };
}
