import { finishOf } from "../finish.js";
import { type Json, number, record } from "../json.js";
import type { Delivery, Reply, Usage } from "../neutral.js";
import { isCall } from "../parts.js";
import { readReplyParts } from "./messages.js";

/** Answers of another kind than text or tool calls, which are the host's affair. */
export const OTHER_ANSWERS = ["refusal", "audio", "images", "function_call"];

/** `nativeReason` is the provider's own, which OpenRouter gives beside its finish reason. */
export function readReply(message: Json, reason: unknown, nativeReason: unknown): Reply {
  const parts = readReplyParts(message);
  if (parts.some(isCall)) return { parts, finish: finishOf(reason) };
  if (OTHER_ANSWERS.some((field) => message[field])) return { parts, finish: "stopped" };
  // Gemini withholds a call that it cannot parse.
  return { parts, finish: /MALFORMED_FUNCTION_CALL/i.test(`${reason} ${nativeReason}`) ? "calls" : finishOf(reason) };
}

export function readUsage(usage: unknown): Usage {
  const { prompt_tokens, completion_tokens } = record(usage);
  return { inputTokens: number(prompt_tokens), outputTokens: number(completion_tokens) };
}

export function finishReasonOf({ finish, parts }: Delivery, reason: unknown): unknown {
  if (finish === undefined && reason) return reason;
  return parts.some(isCall) ? "tool_calls" : "stop";
}
