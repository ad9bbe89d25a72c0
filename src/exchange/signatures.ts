import { type Profile, rowOf } from "../../store/index.js";
import type { ModelRequest, Reply } from "../wire/neutral.js";
import { isSigned, partsOf } from "../wire/parts.js";
import type { Attempt } from "./attempt.js";
import type { Conversation } from "./conversation.js";

/** Whether the reply may be signed. A server that is asked for thinking is taken to sign it until it has not. */
export function expectsSignature(profile: Profile, { asksForThinking }: ModelRequest): boolean {
  const { signedAsked, signedUnasked, unsignedAsked } = rowOf(profile, "total");
  return Boolean(signedUnasked || (asksForThinking && (signedAsked || !unsignedAsked)));
}

/** The same for what follows an attempt. Thinking that came unsigned shows that the server signs nothing. */
export function mayBeSigned(conversation: Conversation, { replies }: Attempt): boolean {
  const parts = partsOf(replies.map(({ reply }) => reply));
  if (conversation.isSigned || parts.some(isSigned)) return true;
  return conversation.isUntaught && !parts.some((part) => part.type === "other" && part.thinking);
}

export function countSignature(conversation: Conversation, { parts }: Reply): void {
  const { cache } = conversation.context;
  const { asksForThinking } = conversation.request;
  if (parts.some(isSigned)) cache.add("total", [], asksForThinking ? { signedAsked: 1 } : { signedUnasked: 1 });
  // A model that signs its thinking need not think in every turn.
  else if (asksForThinking && !conversation.isSigned) cache.add("total", [], { unsignedAsked: 1 });
}
