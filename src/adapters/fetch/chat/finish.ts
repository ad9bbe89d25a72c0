import type { Verdict } from "../../core/index.js";
import type { Json } from "../json.js";
import type { ReplyContext } from "../protocol.js";
import { writeCall } from "./format.js";

const CUT_OFF = new Set<unknown>(["length", "content_filter", "max_tokens", "model_length", "error"]);

export const isCutOff = (reason: unknown): boolean => CUT_OFF.has(reason);

export function finishReasonOf({ finish, calls }: Verdict, reason: unknown): unknown {
  if (finish === undefined) return reason ?? (calls.length > 0 ? "tool_calls" : "stop");
  return finish === "calls" ? "tool_calls" : "stop";
}

export function shownCalls({ calls }: Verdict, context: ReplyContext): Json[] {
  return calls.map((call) => ({
    ...writeCall({ ...call, foreign: call.sent?.foreign, source: call.sent?.source }),
    ...context.marker(call),
  }));
}
