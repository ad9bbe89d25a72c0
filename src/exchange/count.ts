import { dayOf, recordOf, revise, rowOf } from "../../store/index.js";
import type { CountOptions } from "../conversation/internals.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { afterParse } from "../teaching/index.js";
import { extractCalls } from "../text/index.js";
import { isSigned, partsOf, textOf } from "../wire/parts.js";
import { type Attempt, callsOf, lostTurnIn } from "./attempt.js";
import type { Conversation } from "./conversation.js";
import { isBounced, type JudgedCall, type JudgedReply } from "./judge.js";
import { extractOptionsOf } from "./prose.js";
import type { Sent } from "./send.js";
import { countSignature } from "./signatures.js";
import type { Answer, HostRequest, OtherAttempts } from "./types.js";

const CONFIRMATIONS_TO_LEARN = 3;
/** No tokeniser fits more of a prompt's characters in a token, so a server that reports fewer tokens has dropped some. */
const MOST_CHARACTERS_A_TOKEN = 8;
/** Servers that cut a prompt keep at least this much. A smaller figure counts only what was not cached. */
const LEAST_TOKENS_KEPT = 500;

function wasTruncated({ messages }: HostRequest, { usage }: Answer): boolean {
  const characters = partsOf(messages).reduce((sum, part) => sum + ("text" in part ? part.text.length : 0), 0);
  return usage.inputTokens >= LEAST_TOKENS_KEPT && usage.inputTokens * MOST_CHARACTERS_A_TOKEN < characters;
}

/** After a few, the profile says to extract at once, unless a probe or a person has had a say. */
function countConfirmation(cache: ProfileCache, at: number): void {
  cache.add("total", [], { textConfirmed: 1 });
  const isDue = (rowOf(cache.profile, "total").textConfirmed ?? 0) >= CONFIRMATIONS_TO_LEARN;
  if (!isDue || recordOf(cache.profile, "probe")) return;
  cache.revise(revise(cache.profile, "probe", "", { at, verdict: { calls: "extract" }, learnt: true }));
}

function countText(conversation: Conversation, { reply, text, calls, extracted }: JudgedReply, now: number): void {
  const { cache, toolset, textCalls } = conversation.context;
  if (extracted && text.calls.length > 0) {
    cache.add("total", [], text.unreadable > 0 ? { textParseFailure: 1 } : { textParsed: 1 });
    cache.revise(afterParse(cache.profile, text.unreadable === 0));
    if (textCalls.mode === "auto" && !calls.some(isBounced)) countConfirmation(cache, now);
  } else if (textCalls.mode === "off" && calls.length === 0 && conversation.request.toolChoice.mode !== "none") {
    const leaked = extractCalls(toolset, textOf(reply.parts), undefined, extractOptionsOf(conversation)).calls;
    if (leaked.length > 0) cache.add("total", [], { textLeak: 1 });
  }
}

export interface Counting extends Pick<CountOptions, "silent"> {
  readonly handsOver: boolean;
  readonly refused: Sent<unknown>["refused"];
  readonly now: number;
}

/** Counts an attempt, and gives it back with each call's notes. */
export function counted<Result>(
  conversation: Conversation,
  attempt: Attempt<Result>,
  counting: Counting,
): Attempt<Result> {
  const { context, request } = conversation;
  const { cache } = context;
  const { answer, retry } = attempt;
  const { silent, handsOver, refused, now } = counting;
  const day = String(dayOf(now));
  if (refused === "turns") context.refuseTurns();
  if (refused === "forced") cache.add("retryDay", [day, "constrained"], { refused: 1 });
  if (retry) cache.add("total", [], { retry: 1 });
  // The server's own trouble says nothing of the model, nor of the way in which it was asked.
  if (answer.failure && !answer.failure.parser) return attempt;

  const calls = callsOf(attempt);
  const recovered = calls.length > 0 ? !calls.some(isBounced) : retry?.way === "empty-reply" && !lostTurnIn(attempt);
  if (retry) cache.add("retryDay", [day, retry.way], { tried: 1, recovered: Number(recovered) });
  const replyTokens = answer.usage.inputTokens + answer.usage.outputTokens;
  if (replyTokens > 0) cache.add("total", [], { replies: 1, replyTokens });
  if (!retry && wasTruncated(request, answer)) cache.add("total", [], { promptTruncated: 1 });

  const replies = attempt.replies.map((judged) => {
    if (judged.lost) context.countLostTurn(judged.lost);
    if (!answer.failure) {
      countSignature(cache, request, judged.reply.parts.some(isSigned));
      countText(conversation, judged, now);
    }
    const options = { turn: Symbol(), silent, retried: retry !== undefined };
    const count = (call: JudgedCall) =>
      call.judgement &&
      context.countCall(call.judgement, { ...options, sent: call.part, handed: handsOver && call.canHandOver });
    return { ...judged, calls: judged.calls.map((call) => ({ ...call, counted: count(call) })) };
  });
  return { ...attempt, replies };
}

/** Counts, and gives, what the attempts that the host never got have cost. */
export function countOthers(cache: ProfileCache, others: readonly Attempt[]): OtherAttempts | undefined {
  if (others.length === 0) return undefined;
  const inputTokens = others.reduce((sum, { answer }) => sum + answer.usage.inputTokens, 0);
  const outputTokens = others.reduce((sum, { answer }) => sum + answer.usage.outputTokens, 0);
  cache.add("total", [], { retryInputTokens: inputTokens, retryOutputTokens: outputTokens });
  return { count: others.length, inputTokens, outputTokens };
}
