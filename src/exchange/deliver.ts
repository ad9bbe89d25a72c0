import { render } from "../../prompts/index.js";
import { neutralise } from "../../prompts/neutralise.js";
import { argumentsText } from "../repair/syntax/exact-json.js";
import { isStopped } from "../wire/finish.js";
import type { CallPart, Delivery, Part } from "../wire/neutral.js";
import { isCall, isPositionalId, rawArguments, textOf } from "../wire/parts.js";
import { type Attempt, callsOf, lostTurnIn } from "./attempt.js";
import { bounceOf, isBounced, type JudgedCall, type JudgedReply } from "./judge.js";
import { saysNothing } from "./lost-turns.js";

export const goesToHost = (call: JudgedCall, handsOver: boolean): boolean =>
  !isBounced(call) || (handsOver && call.canHandOver);

/** What the host may be given, from worst to best. */
const WORTH = [
  "nothing",
  "explanation",
  "error",
  "original",
  "answer",
  "original text",
  "some calls",
  "all calls",
] as const;

function worthOf(attempt: Attempt, handsOver: boolean): (typeof WORTH)[number] {
  const calls = callsOf(attempt);
  if (calls.length > 0 && !calls.some(isBounced)) return "all calls";
  if (calls.some((call) => goesToHost(call, handsOver))) return "some calls";
  if (!lostTurnIn(attempt)) return attempt.answer.failure ? "error" : calls.length > 0 ? "explanation" : "answer";
  // When a lost turn is not recovered, the host gets what it would have got without us.
  if (attempt.retry) return "nothing";
  const hasText = attempt.replies.some(({ reply }) => !saysNothing(reply));
  return hasText && !attempt.answer.failure ? "original text" : "original";
}

const rankOf = (attempt: Attempt, handsOver: boolean) => WORTH.indexOf(worthOf(attempt, handsOver));

/** The attempt that the host gets: of two that are as good, the later. */
export const bestOf = <Given extends Attempt>(attempts: readonly Given[], handsOver: boolean): Given =>
  attempts.reduce((best, attempt) => (rankOf(attempt, handsOver) >= rankOf(best, handsOver) ? attempt : best));

/** Whether a further answer in words would be passed over for one of these attempts. */
export const outranksAnswer = (attempts: readonly Attempt[], handsOver: boolean): boolean =>
  attempts.some((attempt) => rankOf(attempt, handsOver) > WORTH.indexOf("answer"));

/** The reply's parts, less the end of its text that calls were read from. */
export function withoutEnvelope({ reply, text, extracted }: JudgedReply): readonly Part[] {
  let left = textOf(reply.parts).length - (extracted ? text.envelope.length : 0);
  return reply.parts.map((part) => {
    if (part.type !== "text") return part;
    const kept = part.text.slice(0, Math.max(0, left));
    left -= part.text.length;
    return kept === part.text ? part : { ...part, text: kept };
  });
}

export function asDelivered({ part, judgement }: JudgedCall): CallPart {
  if (!judgement || judgement.result.outcome === "bounced") return part;
  const { outcome, name, repairs } = judgement.result;
  const isAsSent = outcome === "clean" && rawArguments(part.arguments).trim() !== "";
  return isAsSent ? part : { ...part, name, arguments: argumentsText(judgement), repairs };
}

function isSame(given: Part, written: Part | undefined): boolean {
  if (!isCall(given) || written?.type !== "call") return given === written;
  const hasItsId = given.id === written.id || isPositionalId(given.id);
  return hasItsId && given.name === written.name && given.arguments === written.arguments;
}

/** The prose of a reply that the host does not have yet, if it was streamed, and else all of it. */
export const heldProseOf = ({ text, extracted }: JudgedReply): string => text.held + (extracted ? "" : text.envelope);

/** The text that names the calls of a reply which the host does not get. */
export function explanationOf({ calls }: JudgedReply, handsOver: boolean): string {
  const bounces = calls.flatMap((call) => (goesToHost(call, handsOver) ? [] : (bounceOf(call) ?? [])));
  return render("adapter.notRun", {
    bounces: bounces.map(({ name, message }) => ({ name: neutralise(name), message })),
  });
}

/** One reply as the host gets it, with these of its calls, and `text` after its prose. */
export function deliveryOf(judged: JudgedReply, calls: readonly JudgedCall[], text: string): Delivery {
  const { reply } = judged;
  const parts = [
    ...withoutEnvelope(judged).flatMap((part): Part | Part[] =>
      isCall(part) ? calls.filter(({ native }) => native === part).map(asDelivered) : part,
    ),
    ...calls.filter(({ native }) => !native).map(asDelivered),
  ];
  const changed = parts.length !== reply.parts.length || parts.some((part, index) => !isSame(part, reply.parts[index]));
  // A reply that was stopped stays so: the host must hear of it.
  const keepsFinish = !changed || isStopped(reply.finish);
  return { parts, text, changed, finish: keepsFinish ? undefined : calls.length > 0 ? "calls" : "stop" };
}
