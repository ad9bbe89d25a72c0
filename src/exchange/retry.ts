import { render } from "../../prompts/index.js";
import { dayOf, rowsOf } from "../../store/index.js";
import type { Fault } from "../repair/types.js";
import type { LostTurn } from "../teaching/index.js";
import type { Message, ResultPart } from "../wire/neutral.js";
import { isCall, isServerOutput, isSigned, rawArguments, textMessage, textOf } from "../wire/parts.js";
import { type Attempt, callsOf, lostTurnIn } from "./attempt.js";
import type { Conversation } from "./conversation.js";
import { withoutEnvelope } from "./deliver.js";
import { withObjectArguments } from "./history.js";
import { bounceOf, isBounced, type JudgedCall, type JudgedReply } from "./judge.js";
import { mayBeSigned } from "./signatures.js";

/** How the model is asked again. `resend` is the same request, for where thinking is signed and nothing may be added. */
export interface Retry {
  readonly way: "bounce" | "constrained" | "resend" | LostTurn;
  /** The one tool that a constrained retry offers. */
  readonly forced?: string | undefined;
}

const WINDOW_DAYS = 30;
const FAIR_TRIAL = 10;
const LEAST_RECOVERED = 0.05;
/** Faults in the form of a value that the model did give. */
const CONSTRAINABLE = new Set(["type", "enum", "constraint", "ambiguous"]);
const CONTAINER = /object|array/;
const BLANK_VALUE = /"\s*"|\[\s*\]|\{\s*\}/;

/** False for a way that this model's server has lately refused, or that has had a fair trial and almost never worked. */
function works({ context, now }: Conversation, way: Retry["way"]): boolean {
  const rows = rowsOf(context.cache.profile, "retryDay").filter(
    ({ key }) => key[1] === way && Number(key[0]) > dayOf(now) - WINDOW_DAYS,
  );
  const sum = (cell: "tried" | "recovered" | "refused") =>
    rows.reduce((total, { cells }) => total + (cells[cell] ?? 0), 0);
  return sum("refused") === 0 && (sum("tried") < FAIR_TRIAL || sum("recovered") >= sum("tried") * LEAST_RECOVERED);
}

/** A model that is forced to call must fill every field, so it is forced only when it has given them all. */
function toolToForce({ request, context }: Conversation, [call, another]: readonly JudgedCall[]): string | undefined {
  const canForce = !request.cannotForce && !request.asksForThinking && context.textCalls.mode !== "protocol";
  if (!canForce || request.toolChoice.mode === "none" || another) return undefined;
  if (!call?.judgement || (call.native && !call.canHandOver)) return undefined;
  const { faults, tool } = call.judgement;
  const schema = request.tools.find(({ name }) => name === tool?.name)?.inputSchema;
  const hasInnerRequired = JSON.stringify({ ...schema, required: undefined }).includes('"required"');
  const lacksValue = ({ kind, expected, received }: Fault) =>
    !CONSTRAINABLE.has(kind) ||
    received === "null" ||
    (kind === "constraint" ? CONTAINER.test(received) : CONTAINER.test(expected) && hasInnerRequired);
  const gaveAll = !faults.some(lacksValue) && !BLANK_VALUE.test(rawArguments(call.part.arguments));
  return faults.length > 0 && gaveAll ? tool?.name : undefined;
}

/** Whether an attempt can be taken back. */
function canDiscard({ request }: Conversation, attempt: Attempt): boolean {
  const { answer, replies } = attempt;
  const reply = replies[0]?.reply;
  if (!reply || request.several || request.serverHistory || reply.finish === "stopped") return false;
  if (answer.streamed && reply.parts.some((part) => !isCall(part) && isSigned(part))) return false;
  // We could not write a result for a call that is no function's, nor tell the model to repeat one that we cannot read.
  return callsOf(attempt).every(
    (call) => !call.part.unchecked || (isBounced(call) && call.part.arguments !== undefined),
  );
}

/** Undefined when the turn ends with this attempt. */
export function retryAfter(conversation: Conversation, attempt: Attempt): Retry | undefined {
  const calls = callsOf(attempt);
  const lost = calls.length === 0 ? lostTurnIn(attempt) : undefined;
  if ((!lost && !calls.some(isBounced)) || !canDiscard(conversation, attempt)) return undefined;
  const ifItWorks = (retry: Retry) => (works(conversation, retry.way) ? retry : undefined);
  if (mayBeSigned(conversation, attempt)) {
    // The same request would make the server run its own tools a second time.
    const ranTools = attempt.replies.some(({ reply }) => reply.parts.some(isServerOutput));
    return ranTools ? undefined : ifItWorks({ way: "resend" });
  }
  if (lost) return ifItWorks({ way: lost });
  const isFirstBounce = attempt.retry === undefined || attempt.retry.way === "call-as-text";
  const forced = isFirstBounce ? toolToForce(conversation, calls) : undefined;
  return (forced && ifItWorks({ way: "constrained", forced })) || { way: "bounce" };
}

function resultOf(call: JudgedCall): ResultPart {
  const { part } = call;
  const text = bounceOf(call)?.message ?? render("adapter.siblingBounced");
  return { type: "result", id: part.id, name: part.name || "unknown", text, failed: true };
}

/** The failed attempt and our answer to it. They exist only in the further requests of this turn. */
export function turnsAfter(judged: JudgedReply, { way }: Retry): Message[] {
  const { reply, calls, bounce } = judged;
  if (way === "resend") return [];
  if (way !== "bounce" && way !== "constrained") {
    // Many chat templates refuse an empty turn, and a user's message straight after a result.
    const said = textOf(reply.parts).trim() || render("adapter.nothingSaid");
    return [textMessage("assistant", said), textMessage("user", render(`adapter.${way}`, { bounce }))];
  }
  const said = withoutEnvelope(judged).filter((part) => !isCall(part));
  const made = calls.map(({ part }) =>
    withObjectArguments({ ...part, name: part.name || "unknown", unchecked: false }),
  );
  return [
    { role: "assistant", parts: [...said, ...made] },
    { role: "tool", parts: calls.map(resultOf) },
  ];
}
