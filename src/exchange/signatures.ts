import { type Profile, rowOf } from "../../store/index.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import type { ModelRequest } from "../wire/neutral.js";

/** Whether the reply may be signed. A server that is asked for thinking is taken to sign it until it has not. */
export function expectsSignature(profile: Profile, { asksForThinking }: ModelRequest): boolean {
  const { signedAsked, signedUnasked, unsignedAsked } = rowOf(profile, "total");
  return Boolean(signedUnasked || (asksForThinking && (signedAsked || !unsignedAsked)));
}

export function countSignature(cache: ProfileCache, { asksForThinking }: ModelRequest, signed: boolean): void {
  if (asksForThinking) cache.add("total", [], signed ? { signedAsked: 1 } : { unsignedAsked: 1 });
  else if (signed) cache.add("total", [], { signedUnasked: 1 });
}
