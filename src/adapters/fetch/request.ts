import type { CoachInternals } from "../../conversation/internals.js";
import { type Exchange, openExchange } from "../core/index.js";
import { type Json, record, string } from "./json.js";
import { type BodyParser, type ParsedBody, unmarked } from "./parsed-body.js";
import type { Protocol } from "./protocol.js";
import { withWireTools } from "./tools.js";

/** A request whose body has been read. */
export interface Incoming {
  readonly url: URL;
  readonly body: string | Buffer;
  readonly conversationId: string | undefined;
  readonly parse: BodyParser;
}

/** It holds no parsed history, since one for every open stream would burden the collector. */
export interface Rewritten {
  readonly body: string | Buffer;
  /** Absent when the answer passes through untouched. */
  readonly exchange?: Exchange<Json>;
  readonly streaming?: boolean;
}

/** With no `protocol`, only the markers are removed. What needs no change stays as it is, byte for byte. */
export async function rewrite(
  internals: CoachInternals,
  protocol: Protocol | undefined,
  incoming: Incoming,
  retries: number,
): Promise<Rewritten> {
  if (!protocol || !internals.enabled) return { body: unmarked(incoming.body) };
  const { json: body, reused, write } = incoming.parse(incoming.body, false);
  const reading = body?.tools ? protocol.read(body) : undefined;
  if (!body || !reading) return { body: write(body) };

  const { known, foreign } = protocol.tools(body);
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
    reusesMessages: reused,
  };
  const opened = await openExchange(internals, protocol.format, request, reading.messages, {
    retries: reading.several ? 0 : retries,
  });
  if (!opened) return { body: write(body) };

  const { exchange, messages } = opened;
  const continued = exchange.previous === undefined ? undefined : protocol.withPrevious?.(body, exchange.previous);
  const base = withWireTools(continued ?? body, exchange);
  const sent = messages === reading.messages ? base : protocol.withMessages(base, messages);
  return { body: write(sent), exchange, streaming };
}

/** The body of the first request, with the attempts so far and their bounces after its messages. */
export function furtherBody(protocol: Protocol, first: ParsedBody, exchange: Exchange<Json>): string | Buffer {
  const body = record(first.json);
  return first.write(protocol.withMessages(body, exchange.further(protocol.read(body)?.messages ?? [])));
}
