import { LRUCache } from "lru-cache";
import { isRecord } from "../../registry/index.js";
import { shortHash } from "../repair/hash.js";
import type { ToolCall } from "../repair/types.js";

type Fields = Record<string, unknown>;

/** What a model said in one step: a native call, or text that may hold calls. */
export type Utterance = { readonly call: ToolCall; readonly id?: unknown } | { readonly text: string };

/** Enough for the conversations that are under way at one time in any log, and about 15 MB. */
const REMEMBERED = 100_000;
/** An id this long was made at random, unlike `call_0`, so it identifies a call even if the history was trimmed. */
const UNIQUE_ID_LENGTH = 20;

const records = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);
const itemsOf = (body: Fields): Fields[] => records(body.messages ?? body.input);

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return records(content)
    .map(({ text }) => (typeof text === "string" ? text : ""))
    .join("");
}

function utterance(id: unknown, call: unknown): Utterance[] {
  if (!isRecord(call) || typeof call.name !== "string") return [];
  return [{ id, call: { name: call.name, arguments: call.arguments ?? call.input } }];
}

function utterancesOf(item: Fields): Utterance[] {
  if (item.type === "function_call") return utterance(item.call_id, item);
  if (item.role !== "assistant") return [];
  const calls = [
    ...records(item.tool_calls).flatMap((call) => utterance(call.id, call.function)),
    ...utterance(undefined, item.function_call),
    ...records(item.content).flatMap((block) => (block.type === "tool_use" ? utterance(block.id, block) : [])),
  ];
  return calls.length > 0 ? calls : [{ text: textOf(item.content) }];
}

/** An OpenAI Chat, OpenAI Responses or Anthropic request body, alone or in the wrapper of a log or a batch file. */
export function requestBody(line: Fields): Fields | undefined {
  return [line, line.body, line.request, line.params]
    .filter(isRecord)
    .find(({ messages, input }) => Array.isArray(messages) || Array.isArray(input) || typeof input === "string");
}

/** Requests carry no conversation id, but those of one conversation begin alike. */
export function conversationOf(body: Fields): string {
  const opening = itemsOf(body).find(({ role }) => role === "user");
  return shortHash(textOf(opening?.content));
}

/** Every request repeats the history before it. The function that this returns gives only what is new. */
export function newUtterances(): (body: Fields, conversation: string) => Utterance[] {
  let seen: LRUCache<string, true> | undefined;
  return (body, conversation) => {
    seen ??= new LRUCache({ max: REMEMBERED });
    const fresh: Utterance[] = [];
    let history = conversation;
    for (const said of itemsOf(body).flatMap(utterancesOf)) {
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
