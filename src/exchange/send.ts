import type { Failure } from "../wire/neutral.js";
import type { Variant } from "./prompt.js";
import type { Answer } from "./types.js";

const isRefusal = ({ status, parser }: Failure) => !parser && (status === 400 || status === 422);

/** The request with one thing less that the server may have refused. Undefined when the failure is not of our making. */
function plainer(variant: Variant, failure: Failure): Variant | undefined {
  // llama.cpp answers 500 to a schema that it cannot make a grammar of, and to arguments that its template cannot read.
  const mayBeRefusal = isRefusal(failure) || (!failure.parser && failure.status === 500);
  if (variant.forced && mayBeRefusal) return { ...variant, forced: undefined };
  if (variant.brokenJson && mayBeRefusal) return { ...variant, brokenJson: false };
  return variant.turns && isRefusal(failure) ? { ...variant, turns: false } : undefined;
}

export interface Sent<Result> {
  readonly answer: Answer<Result>;
  /** The variant that it answers. */
  readonly variant: Variant;
  /** What the server is now known to refuse: the request failed with it, and passed without. */
  readonly refused?: "forced" | "turns" | undefined;
}

/** Sends a request, and again in a plainer form if the server refuses it. */
export async function send<Result>(
  variant: Variant,
  ask: (variant: Variant) => Promise<Answer<Result>>,
): Promise<Sent<Result>> {
  const answer = await ask(variant);
  const next = answer.failure && plainer(variant, answer.failure);
  if (!next) return { answer, variant };
  const sent = await send(next, ask);
  if (sent.variant !== next || sent.answer.failure || answer.failure?.tooLong) return sent;
  return { ...sent, refused: variant.forced ? "forced" : variant.turns === next.turns ? undefined : "turns" };
}
