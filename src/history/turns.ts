import { randomInt } from "node:crypto";
import { digitsOf, type Hashing, hashOn, shortHash } from "../repair/hash.js";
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

/** `messages` begins with a reply. */
export function splitTurns(messages: readonly Message[]): Turn[] {
  const turns: { said: Message[]; answers: Message[] }[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role !== "assistant") last?.answers.push(message);
    else if (last?.answers.length === 0) last.said.push(message);
    else turns.push({ said: [message], answers: [] });
  }
  return turns;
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
  /** Of the digest and of what was added since, if anything was. */
  #hashing: Hashing | undefined;

  /** The same for two trails that have read the same. */
  get state(): string {
    return this.#hashing ? digitsOf(this.#hashing) : this.#digest;
  }

  copy(): Trail {
    const copy = new Trail();
    copy.#digest = this.#digest;
    copy.#hashing = this.#hashing;
    return copy;
  }

  add(messages: readonly Message[]): void {
    for (const { parts } of messages) {
      this.#hashing ??= hashOn(this.#digest);
      for (const part of parts) {
        if (part.type === "text") this.#hashing = hashOn(part.text, this.#hashing);
        else if (part.type === "result") this.#hashing = hashOn(sample(part.text), this.#hashing);
      }
    }
  }

  anchor(reply: readonly Part[]): Anchor {
    // The least id, because some hosts reorder parallel calls.
    let id: string | undefined;
    for (const part of reply) if (part.type === "call" && (id === undefined || part.id < id)) id = part.id;
    if (id !== undefined && !isCountedId(id)) return { key: id, unique: true };
    return this.anchorOfCounted(id ?? shortHash(textOf(reply).trim()));
  }

  anchorOfCounted(id: string): Anchor {
    this.#digest = this.state;
    this.#hashing = undefined;
    return { key: `${this.#digest} ${id}`, unique: false };
  }
}
