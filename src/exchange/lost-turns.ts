import type { LostTurn } from "../teaching/index.js";
import { extractCalls } from "../text/index.js";
import { isStopped } from "../wire/finish.js";
import type { Reply } from "../wire/neutral.js";
import { isServerOutput, textOf } from "../wire/parts.js";
import type { Conversation } from "./conversation.js";
import { extractOptionsOf } from "./prose.js";

/** Thinking that the server left in the text. */
const THINK_BLOCK = /^\s*<think>(.*?)(?:<\/think>|$)/s;

/** A small model that is asked for a call again may write its result instead. */
const INVENTED_RESULT = /^\s*<(?:tool|function)_(?:response|result|output)s?>/;

export const saysNothing = ({ parts }: Reply): boolean => textOf(parts).replace(THINK_BLOCK, "").trim() === "";

/** Why a reply with no call should have had one. Undefined for an honest answer, and for one that was stopped. */
export function lostTurnOf(
  conversation: Conversation,
  reply: Reply,
  { endsInCall, isRetry }: { endsInCall: boolean; isRetry: boolean },
): LostTurn | undefined {
  const { parts, finish } = reply;
  const { toolChoice, messages } = conversation.request;
  if (toolChoice.mode === "none" || isStopped(finish)) return undefined;
  if (endsInCall) return "call-as-text";
  if (parts.some(isServerOutput)) return undefined;
  const text = textOf(parts);
  if (finish === "calls" || (isRetry && INVENTED_RESULT.test(text))) return "calls-missing";

  const thoughts = parts.flatMap((part) => (part.type === "other" && part.thinking) || []);
  const thinking = thoughts.join("") + (THINK_BLOCK.exec(text)?.[1] ?? "");
  const { toolset } = conversation.context;
  const { calls } = extractCalls(toolset, thinking, undefined, extractOptionsOf(conversation));
  if (calls.some(({ name }) => toolset.find(name))) return "call-in-reasoning";
  // A prefill may have been the whole answer.
  if (saysNothing(reply) && messages.at(-1)?.role !== "assistant") return "empty-reply";
  return toolChoice.mode === "required" ? "tool-choice-ignored" : undefined;
}
