import { dayOf, recordOf, revise, rowOf } from "../../store/index.js";
import type { CountOptions } from "../conversation/state.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { afterParse } from "../teaching/index.js";
import { extractCalls } from "../text/index.js";
import { isCall, partsOf, rawArguments, textOf } from "../wire/parts.js";
import { type Attempt, callsOf, lostTurnIn } from "./attempt.js";
import type { Conversation } from "./conversation.js";
import { isBounced, type JudgedCall, type JudgedReply } from "./judge.js";
import { extractOptionsOf } from "./prose.js";
import { countSignature } from "./signatures.js";
import type { Answer, HostRequest, OtherAttempts } from "./types.js";

const CONFIRMATIONS_TO_LEARN = 3;
/** No tokeniser fits more of a prompt's characters in a token, so a server that reports fewer tokens has dropped some. */
const MOST_CHARACTERS_A_TOKEN = 8;
/** Servers that cut a prompt keep at least this much. A smaller figure counts only what was not cached. */
const LEAST_TOKENS_KEPT = 500;

function wasTruncated({ messages, tools }: HostRequest, { usage }: Answer): boolean {
  if (usage.inputTokens < LEAST_TOKENS_KEPT) return false;
  const texts = [
    ...tools.map(({ description = "", inputSchema }) => description + JSON.stringify(inputSchema)),
    ...partsOf(messages).map((part) => (isCall(part) ? rawArguments(part.arguments) : "text" in part ? part.text : "")),
  ];
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  return usage.inputTokens * MOST_CHARACTERS_A_TOKEN < characters;
}

/** After a few, the profile says to extract at once, unless a probe or a person has had a say. */
function countConfirmation(cache: ProfileCache, at: number): void {
  cache.add("total", [], { textConfirmed: 1 });
  const isDue = (rowOf(cache.profile, "total").textConfirmed ?? 0) >= CONFIRMATIONS_TO_LEARN;
  if (!isDue || recordOf(cache.profile, "probe")) return;
  cache.revise(revise(cache.profile, "probe", "", { at, verdict: { calls: "extract" }, learnt: true }));
}

function countText(conversation: Conversation, { reply, text, calls, extracted }: JudgedReply): void {
  const { cache, toolset, textCalls } = conversation.context;
  if (extracted && text.calls.length > 0) {
    cache.add("total", [], text.unreadable > 0 ? { textParseFailure: 1 } : { textParsed: 1 });
    cache.revise(afterParse(cache.profile, text.unreadable === 0));
    if (textCalls.mode === "auto" && !calls.some(isBounced)) countConfirmation(cache, conversation.now);
  } else if (textCalls.mode === "off" && calls.length === 0 && conversation.request.toolChoice.mode !== "none") {
    const leaked = extractCalls(toolset, textOf(reply.parts), undefined, extractOptionsOf(conversation)).calls;
    if (leaked.length > 0) cache.add("total", [], { textLeak: 1 });
  }
}

/** Counts an attempt, and gives it back with each call's notes. */
export function countAttempt<Result>(
  conversation: Conversation,
  attempt: Attempt<Result>,
  { silent, handed }: Pick<CountOptions, "silent" | "handed">,
): Attempt<Result> {
  const { context, request, now } = conversation;
  const { cache } = context;
  const { answer, retry } = attempt;
  if (retry) cache.add("total", [], { retry: 1 });
  // The server's own trouble says nothing of the model, nor of the way in which it was asked.
  if (answer.failure && !answer.failure.parser) return attempt;

  const calls = callsOf(attempt);
  const recovered = calls.length > 0 ? !calls.some(isBounced) : retry?.way === "empty-reply" && !lostTurnIn(attempt);
  if (retry) cache.add("retryDay", [String(dayOf(now)), retry.way], { tried: 1, recovered: Number(recovered) });
  const replyTokens = answer.usage.inputTokens + answer.usage.outputTokens;
  if (replyTokens > 0) cache.add("total", [], { replies: 1, replyTokens });
  if (!retry && wasTruncated(request, answer)) cache.add("total", [], { promptTruncated: 1 });

  const replies = attempt.replies.map((judged) => {
    if (judged.lost) context.state.countLostTurn(judged.lost);
    if (!answer.failure) {
      countSignature(conversation, judged.reply);
      countText(conversation, judged);
    }
    const options = { turn: Symbol(), silent, retried: retry !== undefined };
    const count = (call: JudgedCall): JudgedCall => {
      if (!call.judgement) return call;
      const counted = context.countCall(call.judgement, {
        ...options,
        sent: call.sent,
        handed: handed && call.canHandOver,
      });
      // The counted bounce says more when it is a repeat.
      return { ...call, counted, judgement: counted.judgement };
    };
    return { ...judged, calls: judged.calls.map(count) };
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
