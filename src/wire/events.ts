import { createParser } from "eventsource-parser";
import { LIMITS } from "../limits.js";
import { splitLines } from "../lines.js";
import { writeExact } from "../repair/syntax/exact-json.js";
import type { Api } from "./api.js";
import { UpstreamError } from "./errors.js";
import { type Json, string } from "./json.js";

/** A server-sent event, or a line of NDJSON. */
export interface ServerEvent {
  readonly event?: string | undefined;
  readonly id?: string | undefined;
  readonly data: string;
}

/** Gives the events of each chunk together. */
export async function* readEvents(
  body: AsyncIterable<Uint8Array>,
  framing: Api["framing"],
  onComment: (text: string) => void,
): AsyncGenerator<ServerEvent[]> {
  if (framing === "ndjson") {
    for await (const line of splitLines(body, LIMITS.bodyBytes)) {
      if (!Buffer.isBuffer(line)) throw UpstreamError.tooLarge();
      yield [{ data: line.toString() }];
    }
    return;
  }
  const events: ServerEvent[] = [];
  const decoder = new TextDecoder();
  const parser = createParser({
    maxBufferSize: LIMITS.bodyBytes,
    onComment,
    onEvent: (event) => void events.push(event),
    onError: (error) => {
      if (error.type === "max-buffer-size-exceeded") throw UpstreamError.tooLarge();
    },
  });
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield events.splice(0);
  }
  // Some servers leave out the blank line after their last event.
  parser.feed("\n\n");
  yield events;
}

/** Collects the events for the client, so that each chunk from the server becomes at most one write. */
export class EventWriter {
  #text = "";

  constructor(private readonly framing: Api["framing"]) {}

  forward({ event, id, data }: ServerEvent): void {
    if (id !== undefined) this.#text += `id: ${id}\n`;
    if (event !== undefined) this.#text += `event: ${event}\n`;
    this.#text += this.framing === "sse" ? `data: ${data.replaceAll("\n", "\ndata: ")}\n\n` : `${data}\n`;
  }

  send(payload: Json, event?: string): void {
    this.forward({ event, data: writeExact(payload) });
  }

  /** For the APIs that name each event after its type. */
  sendNamed(payload: Json): void {
    this.send(payload, string(payload.type));
  }

  comment(text: string): void {
    if (this.framing === "sse") this.#text += `: ${text}\n\n`;
  }

  take(): string {
    const text = this.#text;
    this.#text = "";
    return text;
  }
}
