import type { Judgement, Tool, ToolCall } from "../repair/types.js";
import type { RequestContext } from "./internals.js";

/** A call that was repaired, bounced, or held an undeclared key. Unlike an event, it has the model's values. */
export interface FaultyCall {
  readonly model: string;
  /** A hash, as in events. */
  readonly conversation: string;
  /** The tool that it names or, if it names none exactly, all that were offered. */
  readonly tools: readonly Tool[];
  readonly call: ToolCall;
}

/** Reports each faulty call when it is counted. Those in a history are judged again on every turn, but never counted. */
export function reportingFaultyCalls(
  context: RequestContext,
  report: (faulty: Pick<FaultyCall, "tools" | "call">) => void,
): RequestContext {
  const { toolset } = context;
  const calls = new WeakMap<Judgement, ToolCall>();
  return {
    ...context,
    toolset: {
      tools: toolset.tools,
      find: (name) => toolset.find(name),
      judge(call, options) {
        const judgement = toolset.judge(call, options);
        if (judgement.result.outcome !== "clean" || judgement.undeclaredKeys.length > 0) calls.set(judgement, call);
        return judgement;
      },
    },
    countCall(judgement, options) {
      const call = calls.get(judgement);
      const named = call && toolset.tools.find(({ name }) => name === call.name);
      if (call) report({ tools: named ? [named] : toolset.tools, call });
      return context.countCall(judgement, options);
    },
  };
}
