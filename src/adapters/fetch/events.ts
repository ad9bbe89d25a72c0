import { LIMITS } from "../../limits.js";
import { writeExact } from "../../repair/syntax/exact-json.js";
import { UpstreamError } from "./errors.js";
import { type Json, parseRecord, string } from "./json.js";

export interface ServerEvent {
  readonly event?: string | undefined;
  readonly id?: string | undefined;
  readonly data: string;
}

export function payloadOf({ data }: ServerEvent): Json {
  const payload = parseRecord(data);
  if (payload) return payload;
  throw new UpstreamError("The upstream server sent an event that is not a JSON object.");
}

/** Collects the events for the client, so that each chunk from the server becomes at most one write. */
export class EventWriter {
  #text = "";
  #retained = 0;

  forward({ event, id, data }: ServerEvent): void {
    if (id !== undefined) this.#text += `id: ${id}\n`;
    if (event !== undefined) this.#text += `event: ${event}\n`;
    this.#text += `data: ${data.includes("\n") ? data.replaceAll("\n", "\ndata: ") : data}\n\n`;
  }

  send(payload: Json, event?: string): void {
    this.forward({ event, data: writeExact(payload) });
  }

  /** For the APIs that name each event after its type. */
  sendNamed(payload: Json): void {
    this.send(payload, string(payload.type));
  }

  comment(text: string): void {
    this.#text += `: ${text}\n\n`;
  }

  /** Accounts for text that stays in memory until the reply ends. */
  retain(text: string): string {
    this.#retained += text.length;
    if (this.#retained > LIMITS.bodyBytes) throw UpstreamError.tooLarge();
    return text;
  }

  take(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }
}
