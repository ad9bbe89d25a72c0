import type { Verdict } from "../../core/index.js";
import type { Json } from "../json.js";
import type { ReplyContext } from "../protocol.js";
import { writeCall } from "./format.js";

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
