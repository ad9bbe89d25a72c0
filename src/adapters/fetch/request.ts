import type { Seam } from "../../coach/seam.js";
import { mayLoseDigits, writeExact } from "../../history/exact-json.js";
import { type Exchange, openExchange } from "../core/index.js";
import { type Json, parseRecord, record, string } from "./json.js";
import { withoutMarkers } from "./marker.js";
import { type PiecedBody, readPieces } from "./pieces/read.js";
import { writePieces } from "./pieces/write.js";
import type { Protocol } from "./protocol.js";
import { withWireTools } from "./tools.js";

/** A request whose body has been read. */
export interface Incoming {
  readonly url: URL;
  readonly body: string | Buffer;
  readonly conversationId: string | undefined;
  /** A `readPieces` that remembers earlier bodies. */
  readonly parse?: (bytes: Buffer) => PiecedBody | undefined;
}

/** Only the body's text outlives this step: a parsed history for every open stream would burden the collector. */
export interface Rewritten {
  readonly body: string | Buffer;
  /** Absent when the answer passes through untouched. */
  readonly exchange?: Exchange<Json>;
  readonly streaming?: boolean;
}

function unmarked(body: string | Buffer): string | Buffer {
  const received = body.toString();
  const text = withoutMarkers(received);
  return text === received ? body : text;
}

/** With no `protocol`, only the markers are removed. What needs no change stays as it is, byte for byte. */
export async function rewrite(
  seam: Seam,
  protocol: Protocol | undefined,
  incoming: Incoming,
  retries: number,
): Promise<Rewritten> {
  const { body: given, parse = readPieces } = incoming;
  const pieced = protocol && seam.enabled ? parse(typeof given === "string" ? Buffer.from(given) : given) : undefined;
  const unchanged = () => (pieced?.pieces.some(({ marked }) => marked) === false ? given : unmarked(given));

  const body = pieced?.json;
  const reading = body?.tools ? protocol?.read(body) : undefined;
  if (!protocol || !pieced || !body || !reading) return { body: unchanged() };

  // A validator needs a schema's bounds as plain numbers.
  const { known, foreign } = protocol.tools(mayLoseDigits(body.tools) ? record(JSON.parse(given.toString())) : body);
  const streaming = body.stream === true;
  const request = {
    model: string(body.model) || "unknown",
    endpoint: incoming.url.origin,
    id: reading.id ?? incoming.conversationId,
    tools: known,
    foreignTools: foreign,
    streaming,
    proseOnly: reading.proseOnly,
    held: reading.held,
    reusesMessages: incoming.parse !== undefined,
  };
  const opened = await openExchange(seam, protocol.format, request, reading.messages, {
    retries: reading.several ? 0 : retries,
  });
  if (!opened) return { body: unchanged() };

  const { exchange, messages } = opened;
  const continued = exchange.previous === undefined ? undefined : protocol.withPrevious?.(body, exchange.previous);
  const base = withWireTools(continued ?? body, exchange);
  const sent = messages === reading.messages ? base : protocol.withMessages(base, messages);
  if (sent === body) return { body: unchanged(), exchange, streaming };
  const written = writePieces(pieced, sent);
  // A `fetch` further down may expect the text that its client sends.
  return { body: typeof given === "string" ? written.toString() : written, exchange, streaming };
}

/** The body of the first request, with the attempts so far and their bounces after its messages. */
export function furtherBody(protocol: Protocol, first: string | Buffer, exchange: Exchange<Json>): string {
  const body = record(parseRecord(first.toString()));
  return writeExact(protocol.withMessages(body, exchange.further(protocol.read(body)?.messages ?? [])));
}
