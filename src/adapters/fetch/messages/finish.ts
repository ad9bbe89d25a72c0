import type { ShownCall, Verdict } from "../../core/index.js";
import type { Json } from "../json.js";
import type { ReplyContext } from "../protocol.js";
import { writeCall } from "./format.js";

export function stopReasonOf({ finish }: Verdict, reason: unknown): unknown {
  return finish === undefined ? reason : finish === "calls" ? "tool_use" : "end_turn";
}

export function shownBlock(call: ShownCall, context: ReplyContext): Json {
  return { ...writeCall({ ...call, source: call.sent?.source }), ...context.marker(call) };
}
