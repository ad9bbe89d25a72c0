import type { Seam } from "../../coach/seam.js";
import { mayLoseDigits, writeExact } from "../../history/exact-json.js";
import { openExchange, sumUsage } from "../core/index.js";
import { readBody, withBody } from "./body.js";
import { chatCompletions } from "./chat/index.js";
import { errorResponse, UpstreamError } from "./errors.js";
import { parseRecord, record, string } from "./json.js";
import { markerOf, withoutMarkers } from "./marker.js";
import { anthropicMessages } from "./messages/index.js";
import type { Protocol, ReplyContext } from "./protocol.js";
import { type Relayed, relayStream } from "./relay-stream.js";
import { responses } from "./responses/index.js";
import { withWireTools } from "./tools.js";

export const CONVERSATION_HEADER = "x-toolcoach-conversation";

const PROTOCOLS: Readonly<Record<string, Protocol>> = {
  "chat/completions": chatCompletions,
  messages: anthropicMessages,
  responses,
};
/** The second group is a side route, such as `count_tokens`, that takes the same history but makes no reply. */
const MODEL_PATH = /\/(chat\/completions|messages|responses)(\/\w+)?\/?$/;

export interface RelayOptions {
  readonly retries: number;
  readonly marker: boolean;
}

/** A request whose body has been read. */
export interface Outgoing {
  readonly url: URL;
  readonly body: string | Buffer;
  readonly conversationId: string | undefined;
  readonly signal: AbortSignal | null | undefined;
  /** Sends the request with this body. `again` is true for a retry. */
  send(body: string | Buffer, again: boolean): Promise<Response>;
  /** Answers the client with the status and headers of `response`, and `relayed` for its body. */
  stream(response: Response, relayed: Relayed): Response;
}

export function carriesHistory(method: string, url: URL): boolean {
  return method.toUpperCase() === "POST" && MODEL_PATH.test(url.pathname);
}

function isEventStream(response: Response, asked: boolean): boolean {
  const type = response.headers.get("content-type") ?? "";
  return type.includes("text/event-stream") || (asked && !type.includes("json"));
}

async function relayWhole(
  first: Response,
  protocol: Protocol,
  context: ReplyContext,
  retry: () => Promise<Response>,
): Promise<Response> {
  let spent: unknown;
  for (let response = first; ; response = await retry()) {
    if (!response.ok) return response;
    const bytes = await readBody(response.body);
    if (!bytes) return errorResponse(UpstreamError.tooLarge().message, 502);
    const answer = parseRecord(new TextDecoder().decode(bytes));
    if (!answer) return errorResponse("The upstream server's answer is not a JSON object.", 502);
    const result = await protocol.whole(answer, context);
    if (result === answer && response === first) return withBody(response, bytes);
    spent = sumUsage(spent, answer.usage);
    if (result) return withBody(response, writeExact({ ...result, usage: spent }));
  }
}

/** Answers a request for which `carriesHistory` holds. What needs no change is sent on byte for byte. */
export async function relay(seam: Seam, outgoing: Outgoing, options: RelayOptions): Promise<Response> {
  const [, route = "", sideRoute] = MODEL_PATH.exec(outgoing.url.pathname) ?? [];
  const protocol = sideRoute === undefined ? PROTOCOLS[route] : undefined;
  const received = outgoing.body.toString();
  const text = withoutMarkers(received);
  const unchanged = text === received ? outgoing.body : text;

  const body = protocol && seam.enabled ? parseRecord(text) : undefined;
  const reading = body?.tools ? protocol?.read(body) : undefined;
  if (!protocol || !body || !reading) return outgoing.send(unchanged, false);

  // A validator needs a schema's bounds as plain numbers.
  const { known, foreign } = protocol.tools(mayLoseDigits(body.tools) ? record(JSON.parse(text)) : body);
  const streaming = body.stream === true;
  const exchange = await openExchange(
    seam,
    protocol.format,
    {
      ...reading,
      id: reading.id ?? outgoing.conversationId,
      model: string(body.model) || "unknown",
      endpoint: outgoing.url.origin,
      tools: known,
      foreignTools: foreign,
      streaming,
    },
    { retries: reading.several ? 0 : options.retries },
  );
  if (!exchange) return outgoing.send(unchanged, false);

  const continued = exchange.previous === undefined ? undefined : protocol.withPrevious?.(body, exchange.previous);
  const base = withWireTools(continued ?? body, exchange);
  const send = (again: boolean) => {
    const messages = exchange.messages();
    const next = messages === reading.messages ? base : protocol.withMessages(base, messages);
    return outgoing.send(next === body ? unchanged : writeExact(next), again);
  };
  const response = await send(false);
  if (!response.ok || !response.body) return response;

  const context = { exchange, marker: options.marker ? markerOf : () => ({}) };
  const retry = () => send(true);
  if (!isEventStream(response, streaming)) return relayWhole(response, protocol, context, retry);
  return outgoing.stream(response, relayStream(response.body, { protocol, context, signal: outgoing.signal, retry }));
}

/** A retry is another request: with the first one's key, a server would only repeat its first answer. */
export function headersForRetry(headers: Headers | [string, string][]): Headers {
  const copy = new Headers(headers);
  copy.delete("idempotency-key");
  return copy;
}
