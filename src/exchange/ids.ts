import { randomInt } from "node:crypto";
import { digest } from "../counters/profile-key.js";
import { parseRecord } from "../wire/json.js";
import type { CallPart, Message, ModelRequest, Part } from "../wire/neutral.js";
import { isCall, isPositionalId, partsOf, positionalId, rawArguments, textOf } from "../wire/parts.js";

const COUNTER = /(?<=[_:.-])\d{1,6}$/;
const SHORTEST_UNIQUE_ID = 8;
const ID_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/** Hosts move their cache breakpoints from turn to turn. */
const CACHE_FIELDS = new Set(["cache_control", "providerOptions"]);

/** An id such as `call_0`, which other conversations have too. */
export const isCountedId = (id: string): boolean => id.length < SHORTEST_UNIQUE_ID || COUNTER.test(id);

/** A counted id keeps its form, since Kimi reads its ids back. Nine letters and digits is the one form that Mistral takes. */
export function freshId(like: string): string {
  if (COUNTER.test(like)) return like.replace(COUNTER, String(randomInt(1e8, 1e9)));
  return Array.from({ length: 9 }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join("");
}

/** The id that Kimi would have given the call at this index of a conversation. */
export const kimiId = (model: string, name: string, index: number): string | undefined =>
  /kimi|moonshot/i.test(model) ? `functions.${name}:${index}` : undefined;

/** Gives the function that settles the id of each call of one reply: its own, unless that is missing or was used before. */
export function callIds({ model, messages, positionalIds }: ModelRequest): (id: string, name: string) => string {
  const earlier = partsOf(messages).filter(isCall);
  const used = new Set(earlier.map(({ id }) => id));
  let next = earlier.length;
  return (id, name) => {
    const index = next++;
    if (positionalIds) return positionalId(index);
    const wanted = id || (kimiId(model, name, index) ?? "");
    const given = wanted === "" || used.has(wanted) ? freshId(wanted) : wanted;
    used.add(given);
    return given;
  };
}

function contentOf(part: Part): string {
  if ("text" in part) return part.text;
  return JSON.stringify(part.source, (key, value) => (CACHE_FIELDS.has(key) ? undefined : value));
}

const isReply = ({ role }: Message) => role === "assistant";

/** A hash of all that comes before the first reply, less the system prompt, which may hold a clock. */
export function openingOf(messages: readonly Message[]): string {
  const end = messages.findIndex(isReply);
  const opening = messages.slice(0, end === -1 ? undefined : end).filter(({ role }) => role !== "system");
  return digest(JSON.stringify(partsOf(opening).map(contentOf)));
}

/** Undefined until the host has answered a reply. In Responses, one reply is several messages. */
export function firstReplyIn(messages: readonly Message[]): Part[] | undefined {
  const start = messages.findIndex(isReply);
  const end = messages.findIndex((message, index) => index > start && !isReply(message));
  return start === -1 || end === -1 ? undefined : partsOf(messages.slice(start, end));
}

/** Hosts reorder and rewrite calls, but keep their ids. Where there are none, the arguments must tell calls apart. */
function markOf({ id, name, arguments: sent }: CallPart): string {
  return isPositionalId(id)
    ? name +
        JSON.stringify(
          Object.entries(parseRecord(rawArguments(sent)) ?? {})
            .map((entry) => JSON.stringify(entry))
            .sort(),
        )
    : id;
}

/** Names a conversation that its host does not name. */
export function conversationIdOf(opening: string, firstReply: readonly Part[]): string {
  const [least] = firstReply.filter(isCall).map(markOf).sort();
  return digest(`${opening} ${least ?? textOf(firstReply).trim()}`);
}
