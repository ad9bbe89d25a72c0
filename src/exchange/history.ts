import { isRecord } from "../../registry/index.js";
import { argumentsText } from "../repair/syntax/exact-json.js";
import { parseNatively } from "../repair/syntax/native.js";
import { failureOf, hasFailed, noteLine, notesBefore, type ToolOutcome } from "../teaching/index.js";
import type { CallPart, Message, Part, ResultPart } from "../wire/neutral.js";
import { isCall, isResult, partsOf, rawArguments, withParts } from "../wire/parts.js";
import type { Conversation } from "./conversation.js";
import type { HostRequest } from "./types.js";

// The host's history is the only one. No turn is added, removed or moved: calls are healed, and results get notes.

/** How validators say no, where the API has no error flag. Taking too much for a rejection only leaves a call as it is. */
const REJECTION =
  /^.{0,200}?\b(?:invalid|validation|(?:must|should) (?:be|have|match)|expected|wrong type|not of type|got (?:an? )?(?:str|string|number|object|array|null)|required|missing|unexpected|unrecogni[sz]ed|not (?:a )?valid|not allowed|(?:unknown|unavailable|no such) (?:tool|function)|(?:tool|function) \S+ not found|(?:failed|unable) to parse)\b/is;

/** Surer than `REJECTION` alone, whose words may stand in a file that the tool has read. */
const reportsFailure = (outcome: ToolOutcome) =>
  hasFailed(outcome) || REJECTION.test(outcome.text.trimStart().split("\n", 1).join(""));

interface PastCall {
  readonly call: CallPart | undefined;
  readonly result: ResultPart;
  readonly outcome: ToolOutcome;
}

/** Each result with the latest call of its id, since some servers give every turn's call the same one. */
export function pastCallsIn({ messages, agent }: HostRequest): PastCall[] {
  const calls = new Map<string, CallPart>();
  const past: PastCall[] = [];
  for (const result of partsOf(messages)) {
    if (isCall(result)) calls.set(result.id, result);
    if (!isResult(result)) continue;
    const call = calls.get(result.id);
    const sent = typeof call?.arguments === "string" ? parseNatively(call.arguments) : call?.arguments;
    const failed = agent?.failure.test(result.text) || result.failed;
    past.push({ call, result, outcome: { failed, text: result.text, arguments: sent } });
  }
  return past;
}

/** Counts how the calls that this process relayed have ended. */
export function countOutcomes(conversation: Conversation, past: readonly PastCall[]): void {
  for (const { result, outcome } of past) {
    const pending = conversation.takePending(result.id);
    if (!pending) continue;
    const rejected = pending.handed && reportsFailure(outcome);
    conversation.context.state.recordOutcome(pending, rejected ? { ...outcome, failed: true } : outcome);
  }
}

/** Some servers refuse a history in which a call's arguments are no JSON object. */
export function withObjectArguments<Given extends Part>(part: Given): Given {
  const isReadable = !isCall(part) || part.unchecked || isRecord(parseNatively(rawArguments(part.arguments)));
  return isReadable ? part : { ...part, arguments: "{}" };
}

/**
 * A model imitates its own old calls, so a malformed one that the host took is shown repaired. One that the host
 * rejected stays as it is, and gets our advice.
 */
function review({ context, request }: Conversation, call: CallPart, outcome: ToolOutcome) {
  if (call.unchecked || request.uncheckedTools.has(call.name)) return {};
  // Many hosts never set their API's error flag.
  const looksFailed = hasFailed({ text: outcome.text, failed: outcome.failed || undefined });
  const rejected = REJECTION.test(outcome.text) || (looksFailed && !call.validated);
  if (call.validated && !(rejected && outcome.failed)) return {};
  const sent = { name: call.name, arguments: rawArguments(call.arguments) };
  const judgement = context.toolset.judge(sent, { ...context.judgeOptions, wire: true });
  const { result } = judgement;
  if (rejected)
    return { advice: result.outcome === "bounced" && reportsFailure(outcome) ? noteLine(result.message) : undefined };
  if (result.outcome === "clean" || context.judgeOptions.repair === false) return {};
  const repaired = result.outcome === "repaired" && { ...call, name: result.name, arguments: argumentsText(judgement) };
  return { healed: repaired || withObjectArguments(call) };
}

/** The history as the model should see it. Only `notes` are remembered: the rest comes from the request itself. */
export function annotated(
  conversation: Conversation,
  past: readonly PastCall[],
  notes: ReadonlyMap<string, string | undefined>,
): Message[] {
  const { context, request } = conversation;
  const edits = new Map<Part, Part>();
  let previousFailure: string | undefined;
  for (const { call, result, outcome } of past) {
    const { healed, advice } = call ? review(conversation, call, outcome) : {};
    if (call && healed) edits.set(call, healed);
    const guidance = call?.unchecked ? "" : context.guidance(outcome, previousFailure);
    const lines = [notesBefore(outcome, notes.get(result.id) ?? ""), context.notes && advice, guidance].filter(Boolean);
    const name = result.name && healed ? healed.name : result.name;
    if (lines.length > 0 || name !== result.name)
      edits.set(result, { ...result, name, notes: lines.join("\n") || undefined });
    previousFailure = failureOf(outcome);
  }
  return request.messages.map((message) =>
    withParts(
      message,
      message.parts.map((part) => edits.get(part) ?? part),
    ),
  );
}
