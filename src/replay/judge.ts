import type { CoachInternals } from "../conversation/internals.js";
import { createToolset } from "../repair/toolset.js";
import type { Judgement, JudgeOptions, RepairOptions, ToolCall, Toolset } from "../repair/types.js";
import { UnofferedOptions } from "../repair/unoffered-options.js";
import { createRuntime } from "../runtime.js";
import { extractCalls } from "../text/index.js";
import type { Traffic } from "./entry.js";

export interface Judged {
  readonly id: unknown;
  readonly call: ToolCall;
  readonly judgement: Judgement;
}

export type Judge = (traffic: Traffic) => Judged[] | Promise<Judged[]>;

function judgeAll(
  { said, finishReason }: Traffic,
  toolset: Toolset,
  judge: (call: ToolCall, options: JudgeOptions) => Judgement,
): Judged[] {
  // Results are written as JSON text, so a large integer keeps its digits.
  return said.flatMap((one): Judged[] =>
    "call" in one
      ? [{ id: one.id, call: one.call, judgement: judge(one.call, { wire: true }) }]
      : extractCalls(toolset, one.text, finishReason).calls.map((call) => ({
          id: undefined,
          call,
          judgement: judge(call, { wire: true, writtenAsText: true }),
        })),
  );
}

/** Judges with no store. */
export function plainJudge(options: RepairOptions): Judge {
  // Each record has its own toolset, so a broken schema would otherwise warn on every line.
  const onWarning = createRuntime(undefined, options.onWarning).warn;
  const quieted = { ...options, onWarning };
  const unoffered = new UnofferedOptions(onWarning);
  return (traffic) => {
    const toolset = createToolset(traffic.tools, quieted);
    unoffered.note(options.toolOptions, traffic.tools);
    return judgeAll(traffic, toolset, (call, judgeOptions) => toolset.judge(call, judgeOptions));
  };
}

/** Judges and counts. No call is settled, because a recording does not say how the repaired call would have ended. */
export function learningJudge(coach: CoachInternals): Judge {
  return async (traffic) => {
    const { model, tools, conversation } = traffic;
    const session = await coach.open({ model, tools, id: conversation, recorded: true });
    return judgeAll(
      traffic,
      session.toolset,
      (call, options) =>
        session.countCall(session.toolset.judge(call, { ...options, ...session.judgeOptions }), { sent: call })
          .judgement,
    );
  };
}
