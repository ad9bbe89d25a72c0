import { dayOf } from "../../store/index.js";
import { isCall, partsOf, textOf } from "../wire/parts.js";
import type { Conversation } from "./conversation.js";
import type { Variant } from "./prompt.js";
import type { Answer } from "./types.js";

/** The request with one thing less that the server may have refused. Undefined when the failure is not of our making. */
function plainer(variant: Variant, { failure, replies }: Answer): Variant | undefined {
  const parts = partsOf(replies);
  if (!failure?.refusal || parts.some(isCall) || textOf(parts) !== "") return undefined;
  if (variant.forced) return { ...variant, forced: undefined };
  if (variant.brokenJson) return { ...variant, brokenJson: false };
  return variant.turns && failure.refusal === "yes" ? { ...variant, turns: false } : undefined;
}

function rememberRefusal({ context, now }: Conversation, refused: Variant, taken: Variant): void {
  if (refused.forced) context.cache.add("retryDay", [String(dayOf(now)), "constrained"], { refused: 1 });
  else if (refused.turns !== taken.turns) context.state.shown.refuseTurns();
}

/** Sends a request, and again in a plainer form if the server refuses it. Gives the last answer, and its variant. */
export async function send<Result>(
  conversation: Conversation,
  variant: Variant,
  ask: (variant: Variant) => Promise<Answer<Result>>,
): Promise<{ answer: Answer<Result>; variant: Variant }> {
  const answer = await ask(variant);
  const next = plainer(variant, answer);
  if (!next) return { answer, variant };
  const sent = await send(conversation, next, ask);
  const passedWithout = sent.variant === next && !sent.answer.failure;
  if (passedWithout && !answer.failure?.tooLong) rememberRefusal(conversation, variant, next);
  return sent;
}
