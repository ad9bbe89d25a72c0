import { LRUCache } from "lru-cache";
import { isRecord } from "../../registry/index.js";
import { shortHash } from "../repair/hash.js";
import type { ToolCall } from "../repair/types.js";
import { apiOfBody } from "../wire/index.js";
import { type Json, record } from "../wire/json.js";
import type { Message } from "../wire/neutral.js";
import { isCall, textOf } from "../wire/parts.js";

/** What a model said in one step: a native call, or text that may hold calls. */
export type Utterance = { readonly call: ToolCall; readonly id?: unknown } | { readonly text: string };

/** Enough for the conversations that are under way at one time in any log, and about 15 MB. */
const REMEMBERED = 100_000;
/** An id this long was made at random, unlike `call_0`, so it identifies a call even if the history was trimmed. */
const UNIQUE_ID_LENGTH = 20;

export const messagesIn = (body: Json): readonly Message[] => apiOfBody(body).readRequest(body)?.messages ?? [];

function utterancesOf({ role, parts, source }: Message): Utterance[] {
  if (role !== "assistant") return [];
  const calls: Utterance[] = parts
    .filter(isCall)
    .filter((call) => !call.unchecked)
    .map(({ id, name, arguments: sent }) => ({ id: id || undefined, call: { name, arguments: sent } }));
  // Old logs have the `functions` form of Chat Completions, which is not coached on the wire.
  const { name, arguments: sent } = record(record(source).function_call);
  if (typeof name === "string") calls.push({ call: { name, arguments: sent } });
  return calls.length > 0 ? calls : [{ text: textOf(parts) }];
}

/** An OpenAI Chat, OpenAI Responses or Anthropic request body, alone or in the wrapper of a log or a batch file. */
export function requestBody(line: Json): Json | undefined {
  return [line, line.body, line.request, line.params]
    .filter(isRecord)
    .find(({ messages, input }) => Array.isArray(messages) || Array.isArray(input) || typeof input === "string");
}

/** Requests carry no conversation id, but those of one conversation begin alike. */
export function conversationOf(messages: readonly Message[]): string {
  return shortHash(textOf(messages.find(({ role }) => role === "user")?.parts ?? []));
}

/** Every request repeats the history before it. The function that this returns gives only what is new. */
export function newUtterances(): (messages: readonly Message[], conversation: string) => Utterance[] {
  let seen: LRUCache<string, true> | undefined;
  return (messages, conversation) => {
    seen ??= new LRUCache({ max: REMEMBERED });
    const fresh: Utterance[] = [];
    let history = conversation;
    for (const said of messages.flatMap(utterancesOf)) {
      const content = JSON.stringify(said);
      history = shortHash(history + content);
      const key = "call" in said && String(said.id).length >= UNIQUE_ID_LENGTH ? shortHash(content) : history;
      if (seen.get(key)) continue;
      seen.set(key, true);
      fresh.push(said);
    }
    return fresh;
  };
}
