import { finished, type Readable } from "node:stream";
import { LIMITS } from "../../limits.js";
import type { Api, StreamReader } from "../../wire/api.js";
import { DONE } from "../../wire/chat/stream.js";
import { UpstreamError } from "../../wire/errors.js";
import { readEvents, type ServerEvent } from "../../wire/events.js";
import { errorIn, failureOf } from "../../wire/failure.js";
import { type Json, parsePayload } from "../../wire/json.js";
import type { Failure } from "../../wire/neutral.js";
import type { ClientStream } from "./client-stream.js";

/** How long a server may take to close a stream after its last event. Waiting lets the connection be used again. */
const LINGER_MS = 1000;

/** How a stream ended: whole, with an error that the server hid, or with this error event. */
type Ending = "over" | "swallowed" | { readonly event: ServerEvent; readonly payload: Json };

export function failureAt(ending: Ending): Failure | undefined {
  if (ending === "over") return undefined;
  return ending === "swallowed" ? { parser: {} } : failureOf(errorIn(ending.payload));
}

async function* chunksOf(body: Readable): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) throw UpstreamError.tooLarge();
    yield chunk;
  }
}

function endingAt(event: ServerEvent, reader: StreamReader): Ending | undefined {
  const data = event.data.trim();
  if (data === DONE) return reader.ifClosed() === "over" || reader.endsAtDone ? "over" : undefined;
  const payload = parsePayload(data) ?? (event.event === "error" ? { error: data } : undefined);
  // Some servers keep a stream alive with a bare word.
  if (!payload && /^[\w -]*$/.test(data)) return undefined;
  if (!payload) throw new UpstreamError("The upstream server sent an event that is not a JSON object.");
  const state = reader.read(event, payload);
  return state === "failed" ? { event, payload } : state;
}

/** Gives one of the server's streams to `reader`, and what that lets through to the client. */
export async function readStream(
  body: Readable,
  { framing }: Api,
  reader: StreamReader,
  client: ClientStream,
  signal: AbortSignal,
): Promise<Ending> {
  const cancel = () => void body.destroy();
  signal.addEventListener("abort", cancel);
  try {
    signal.throwIfAborted();
    for await (const events of readEvents(chunksOf(body), framing, (text) => client.out.comment(text))) {
      for (const event of events) {
        const ending = endingAt(event, reader);
        if (ending) return ending;
      }
      await client.flush();
    }
    const ending = reader.ifClosed();
    if (!ending) throw UpstreamError.endedEarly();
    return ending;
  } finally {
    signal.removeEventListener("abort", cancel);
    const timer = setTimeout(cancel, LINGER_MS).unref();
    finished(body.on("data", cancel).resume(), () => clearTimeout(timer));
  }
}
