import { render } from "../../prompts/index.js";
import type { Counted } from "../conversation/state.js";
import { shortHash } from "../repair/hash.js";
import type { Bounce, Judgement, ToolCall } from "../repair/types.js";
import type { LostTurn } from "../teaching/index.js";
import { extractCalls } from "../text/index.js";
import { isStopped } from "../wire/finish.js";
import type { CallPart, Failure, Reply } from "../wire/neutral.js";
import { isCall, rawArguments } from "../wire/parts.js";
import type { Conversation } from "./conversation.js";
import { callIds } from "./ids.js";
import { lostTurnOf } from "./lost-turns.js";
import { extractOptionsOf, type ReplyText, textsFrom } from "./prose.js";
import type { WireNames } from "./wire-names.js";

export interface JudgedCall {
  /** The call as the model wrote it, under the host's name for the tool and with an id of its own. */
  readonly part: CallPart;
  /** The part of the reply that it came from. Absent for a call that was read from text. */
  readonly native?: CallPart | undefined;
  /** What was judged, and how. Both are absent for a call that is passed on unchecked. */
  readonly sent?: ToolCall | undefined;
  readonly judgement?: Judgement | undefined;
  /** It is a native call and surely whole, so the host's own validator could be left to judge it. */
  readonly canHandOver: boolean;
  readonly counted?: Counted | undefined;
}

export interface JudgedReply {
  readonly reply: Reply;
  readonly text: ReplyText;
  readonly calls: readonly JudgedCall[];
  /** The calls in its text were judged, so their envelope is no prose. */
  readonly extracted: boolean;
  readonly lost?: LostTurn | undefined;
  /** What is wrong with a call in text that is still to be confirmed, so that one retry can settle both. */
  readonly bounce?: string | undefined;
}

export interface JudgingContext {
  readonly conversation: Conversation;
  readonly names: WireNames;
  /** The tools that the model was asked about, after it had called them in text. */
  readonly askedAbout: ReadonlySet<string>;
  /** The model has just been told that a call of this turn did not run. */
  readonly isRetry: boolean;
}

export const bounceOf = ({ judgement }: Pick<JudgedCall, "judgement">): Bounce | undefined =>
  judgement?.result.outcome === "bounced" ? judgement.result : undefined;
export const isBounced = (call: JudgedCall): boolean => bounceOf(call) !== undefined;

/** A call in text did not pass through the server, which would have held it to the host's `tool_choice`. */
function heldToChoice(judgement: Judgement, allowed: readonly string[] | undefined): Judgement {
  const { name } = judgement.tool ?? judgement.result;
  if (!allowed || allowed.includes(name)) return judgement;
  const message = render("adapter.notAllowed", { allowed: allowed.map((each) => JSON.stringify(each)).join(", ") });
  const result = {
    outcome: "bounced",
    name,
    reason: "unknown-tool",
    message,
    fingerprint: shortHash(message),
  } as const;
  return { ...judgement, result, fixes: [], faults: [] };
}

/** The calls in the text that a server's parser gave up on. Only its closing bracket shows that the last one is whole. */
function callsInError(conversation: Conversation, text: string): ToolCall[] {
  const { context, request } = conversation;
  if (context.textCalls.mode === "off") return [];
  const { calls } = extractCalls(context.toolset, text, undefined, extractOptionsOf(conversation));
  const [only, another] = request.tools;
  const areArguments =
    calls.length === 0 && only && !another && request.uncheckedTools.size === 0 && /^\s*\{/.test(text);
  return (areArguments ? [{ name: only.name, arguments: text }] : calls).map((call) => ({
    ...call,
    finishReason: "length",
  }));
}

interface ReadReply extends Pick<JudgedReply, "reply" | "text"> {
  readonly failure: Failure | undefined;
  /** Some servers report a routine finish even then. */
  readonly usedAllTokens: boolean;
}

/** Judges every call of one reply. Nothing is counted. */
export function judgeReply({ conversation, names, askedAbout, isRetry }: JudgingContext, read: ReadReply): JudgedReply {
  const { reply, text, failure, usedAllTokens } = read;
  const { context, request } = conversation;
  const { toolset, textCalls } = context;
  const { mode, allowed, single } = request.toolChoice;
  const idFor = callIds(request);
  const seen = request.serverHistory ? undefined : textsFrom(request.messages, "system", "user", "tool");
  const wasStopped = isStopped(reply.finish);
  const toolOf = (name: string) => toolset.find(names.back(name))?.name;

  function judge(call: ToolCall, writtenAsText = false): Judgement {
    const options = { ...context.judgeOptions, wire: !request.roundsNumbers, writtenAsText };
    return context.refuseCopy(toolset.judge(call, options), call.arguments, seen);
  }

  function judgeNative(native: CallPart, isLast: boolean): JudgedCall {
    const name = names.back(native.name);
    const unchecked = native.unchecked || request.uncheckedTools.has(name) || request.tools.length === 0;
    const part = { ...native, name, unchecked, id: unchecked ? native.id : idFor(native.id, name) };
    if (unchecked) {
      // With no schema to go by, nothing shows that a call at the very end of a stopped reply is whole.
      const cut = (wasStopped || usedAllTokens) && native === reply.parts.at(-1);
      const sent = cut ? { name, arguments: "", finishReason: "length" } : undefined;
      return { part, native, sent, judgement: sent && toolset.judge(sent, { keepName: true }), canHandOver: false };
    }
    const doubted = isLast && (wasStopped || reply.finish === "unstated" || usedAllTokens);
    // Arguments that arrive parsed show no sign of having been cut off.
    const written = isLast && wasStopped && typeof native.arguments !== "string" ? "" : rawArguments(native.arguments);
    const sent = { name, arguments: written, finishReason: doubted ? "length" : undefined };
    const judgement = judge(sent);
    const reason = bounceOf({ judgement })?.reason;
    const mayBeCut = reason === "cut-off" || (doubted && (wasStopped || reason !== "invalid"));
    return { part, native, sent, judgement, canHandOver: !mayBeCut && reason !== "copied-example" };
  }

  function judgeWritten(call: ToolCall): JudgedCall {
    const name = names.back(call.name);
    const sent = { ...call, name };
    const part = { type: "call", id: idFor("", name), name, arguments: call.arguments } as const;
    const judgement = heldToChoice(judge(sent, !failure && textCalls.mode !== "protocol"), allowed);
    return { part, sent, judgement, canHandOver: false };
  }

  const native = reply.parts.filter(isCall);
  if (failure) {
    const parser = mode === "none" ? undefined : failure.parser;
    // After an earlier call, the error's text is only a part of what the model meant.
    const isAll = native.length === 0 && text.calls.length === 0;
    const written = parser?.text && isAll ? callsInError(conversation, parser.text) : [];
    const calls = written.slice(0, single ? 1 : undefined).map(judgeWritten);
    return { reply, text, calls, extracted: true, lost: parser && "parser-failed" };
  }

  const isConfirmed = native.length === 0 && text.calls.every(({ name }) => askedAbout.has(name));
  const extracted = text.calls.length > 0 && (textCalls.mode !== "auto" || isConfirmed);
  // A server that parses an envelope and also leaves it in the text must not make the call run twice.
  const isNew = ({ name }: ToolCall) =>
    !native.some((call) => (toolOf(call.name) ?? call.name) === (toolOf(name) ?? name));
  const written = extracted
    ? text.calls.filter(isNew).slice(0, single ? Math.max(0, 1 - native.length) : undefined)
    : [];
  const calls = [...native.map((call) => judgeNative(call, call === native.at(-1))), ...written.map(judgeWritten)];
  if (calls.length > 0) return { reply, text, calls, extracted };

  const unconfirmed = text.calls.filter(({ name }) => toolOf(name)).map(judgeWritten);
  const lost = usedAllTokens
    ? undefined
    : lostTurnOf(conversation, reply, { endsInCall: unconfirmed.length > 0, isRetry });
  return { reply, text, calls, extracted, lost, bounce: unconfirmed.map(bounceOf).find(Boolean)?.message };
}
