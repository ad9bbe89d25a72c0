import { randomInt } from "node:crypto";
import { shortHash } from "../repair/hash.js";
import { type Message, type Part, textOf } from "./messages.js";

/** One reply of the model, and everything that came before its next one. */
export interface Turn {
  readonly said: readonly Message[];
  readonly answers: readonly Message[];
}

/** What a reply is recognised by when the host sends it back. */
export interface Anchor {
  readonly key: string;
  /** False when another conversation could well have the same: prose alone, or an id such as `call_0`. */
  readonly unique: boolean;
}

const COUNTER = /(?<=[_:.-])\d{1,6}$/;
const SHORTEST_UNIQUE_ID = 8;
const SAMPLE_LENGTH = 32;

const ID_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

export const isCountedId = (id: string): boolean => id.length < SHORTEST_UNIQUE_ID || COUNTER.test(id);

/**
 * An id that no other call has. A counted one keeps its form, since Kimi reads its ids back. Any other becomes nine
 * letters and digits: the only form that Mistral takes, and one that every other server does.
 */
export function freshId(like: string): string {
  if (COUNTER.test(like)) return like.replace(COUNTER, String(randomInt(1e8, 1e9)));
  return Array.from({ length: 9 }, () => ID_CHARACTERS[randomInt(ID_CHARACTERS.length)]).join("");
}

export function splitTurns(messages: readonly Message[]): { opening: Message[]; turns: Turn[] } {
  const opening: Message[] = [];
  const turns: { said: Message[]; answers: Message[] }[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role !== "assistant") (last?.answers ?? opening).push(message);
    else if (last?.answers.length === 0) last.said.push(message);
    else turns.push({ said: [message], answers: [] });
  }
  return { opening, turns };
}

export function partsOf(messages: readonly Message[]): readonly Part[] {
  return messages.length === 1 && messages[0] ? messages[0].parts : messages.flatMap((message) => message.parts);
}

function sample(text: string): string {
  if (text.length <= 2 * SAMPLE_LENGTH) return text;
  return text.length + text.slice(0, SAMPLE_LENGTH) + text.slice(-SAMPLE_LENGTH);
}

/**
 * Anchors the replies of one conversation, in order. A reply that is not unique by itself is told apart by a digest
 * of all that the model had read.
 */
export class Trail {
  #digest = "";
  readonly #unread: Message[] = [];

  add(messages: readonly Message[]): void {
    for (const message of messages) this.#unread.push(message);
  }

  anchor(reply: readonly Part[]): Anchor {
    // The least id, because some hosts reorder parallel calls.
    let id: string | undefined;
    for (const part of reply) if (part.type === "call" && (id === undefined || part.id < id)) id = part.id;
    if (id !== undefined && !isCountedId(id)) return { key: id, unique: true };
    return this.anchorOfCounted(id ?? shortHash(textOf(reply).trim()));
  }

  anchorOfCounted(id: string): Anchor {
    this.digest();
    return { key: `${this.#digest} ${id}`, unique: false };
  }

  /** Takes in the messages that were added, and lets go of them. */
  digest(): void {
    if (this.#unread.length === 0) return;
    let read = this.#digest;
    for (const { parts } of this.#unread.splice(0)) {
      for (const part of parts) {
        if (part.type === "text") read += part.text;
        else if (part.type === "result") read += sample(part.text);
      }
    }
    this.#digest = shortHash(read);
  }
}
