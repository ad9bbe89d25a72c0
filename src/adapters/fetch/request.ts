import type { Seam } from "../../coach/seam.js";
import { mayLoseDigits, writeExact } from "../../history/exact-json.js";
import { type Exchange, openExchange } from "../core/index.js";
import { type Json, parseRecord, record, string } from "./json.js";
import { withoutMarkers } from "./marker.js";
import type { Protocol } from "./protocol.js";
import { withWireTools } from "./tools.js";

/** A request whose body has been read. */
export interface Incoming {
  readonly url: URL;
  readonly body: string | Buffer;
  readonly conversationId: string | undefined;
}

/** Only the body's text outlives this step: a parsed history for every open stream would burden the collector. */
export interface Rewritten {
  readonly body: string | Buffer;
  /** Absent when the answer passes through untouched. */
  readonly exchange?: Exchange<Json>;
  readonly streaming?: boolean;
}

/** With no `protocol`, only the markers are removed. What needs no change stays as it is, byte for byte. */
export async function rewrite(
  seam: Seam,
  protocol: Protocol | undefined,
  incoming: Incoming,
  retries: number,
): Promise<Rewritten> {
  const received = incoming.body.toString();
  const text = withoutMarkers(received);
  const unchanged = text === received ? incoming.body : text;

  const body = protocol && seam.enabled ? parseRecord(text) : undefined;
  const reading = body?.tools ? protocol?.read(body) : undefined;
  if (!protocol || !body || !reading) return { body: unchanged };

  // A validator needs a schema's bounds as plain numbers.
  const { known, foreign } = protocol.tools(mayLoseDigits(body.tools) ? record(JSON.parse(text)) : body);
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
  };
  const opened = await openExchange(seam, protocol.format, request, reading.messages, {
    retries: reading.several ? 0 : retries,
  });
  if (!opened) return { body: unchanged };

  const { exchange, messages } = opened;
  const continued = exchange.previous === undefined ? undefined : protocol.withPrevious?.(body, exchange.previous);
  const base = withWireTools(continued ?? body, exchange);
  const sent = messages === reading.messages ? base : protocol.withMessages(base, messages);
  return { body: sent === body ? unchanged : writeExact(sent), exchange, streaming };
}

/** The body of the first request, with the attempts so far and their bounces after its messages. */
export function furtherBody(protocol: Protocol, first: string | Buffer, exchange: Exchange<Json>): string {
  const body = record(parseRecord(first.toString()));
  return writeExact(protocol.withMessages(body, exchange.further(protocol.read(body)?.messages ?? [])));
}
