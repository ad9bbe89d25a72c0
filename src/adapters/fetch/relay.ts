import type { CoachInternals } from "../../conversation/internals.js";
import { type Attempt, Exchange, type ExchangeOptions, type HostRequest } from "../../exchange/index.js";
import { writeExact } from "../../repair/syntax/exact-json.js";
import type { Route } from "../../wire/index.js";
import type { Json } from "../../wire/json.js";
import { withoutMarkers } from "../../wire/marker.js";
import type { Outgoing } from "../../wire/neutral.js";
import type { RequestBody } from "./body.js";
import { CONVERSATION_HEADER, withCaller } from "./caller.js";
import type { HttpResponse } from "./response.js";
import { Transport } from "./transport.js";

export interface RelayOptions extends ExchangeOptions {
  /** Whether a repaired call carries `toolcoach: { repairs }`. Default false. */
  readonly marker?: boolean | undefined;
}

/** A request that carries a history, from whichever HTTP server or client. */
export interface Incoming {
  readonly route: Route;
  readonly url: URL;
  readonly headers: Headers;
  readonly body: RequestBody;
  readonly signal: AbortSignal | undefined;
  send(body: string | Buffer, headers: Headers, signal: AbortSignal | undefined): Promise<HttpResponse>;
  /** Told when a request that toolcoach took part in is over. */
  readonly onEnd?: ((attempts: readonly Attempt[]) => void) | undefined;
}

function isAsAsked({ messages: asked }: HostRequest, { messages, tools, previous }: Outgoing): boolean {
  const editsTools = tools.withheld || tools.forced || tools.names?.size || tools.descriptions?.size;
  return (
    !editsTools &&
    !previous &&
    messages.length === asked.length &&
    messages.every((each, index) => each === asked[index])
  );
}

export async function relay(coach: CoachInternals, incoming: Incoming, options: RelayOptions): Promise<HttpResponse> {
  const { route, url, signal } = incoming;
  const { api, purpose } = route;
  const { bytes, json: given, decoded } = incoming.body;
  if (!decoded) coach.warn("A request was passed on unchanged: its content-encoding could not be decoded.");
  const body = withoutMarkers(given);

  let sent = 0;
  /** A request that needs no change keeps its bytes. */
  function send(json: Json | undefined, abort = signal): Promise<HttpResponse> {
    const isOriginal = !json || json === given;
    const headers = new Headers(incoming.headers);
    for (const name of [CONVERSATION_HEADER, "content-length"]) headers.delete(name);
    if (!isOriginal) headers.delete("content-encoding");
    // With the first request's key, a server would repeat its first answer.
    if (sent++ > 0) headers.delete("idempotency-key");
    return incoming.send(isOriginal ? bytes : writeExact(json), headers, abort);
  }

  const read = body?.tools && purpose !== "other" ? api.readRequest(body) : undefined;
  const request = read && withCaller(read, url, incoming.headers);
  const exchange = request && (await Exchange.open<void>(coach, request, options, purpose === "count"));
  if (!body || !request || !exchange) return send(body);
  const written = (outgoing: Outgoing) => (isAsAsked(request, outgoing) ? body : api.writeRequest(body, outgoing));
  if (purpose === "count") return send(written(exchange.preview()));

  // A stream's response is ready long before the exchange is over.
  return new Promise((respond, reject) => {
    const client = { api, model: request.model, wantsStream: api.streams(body), marker: options.marker ?? false };
    const transport = new Transport({ ...client, signal, respond });
    exchange
      .run((outgoing, show) => transport.answer(() => send(written(outgoing), transport.signal), show))
      .catch((error) => transport.fail(error))
      .catch(reject)
      .finally(() => incoming.onEnd?.(exchange.attempts));
  });
}
