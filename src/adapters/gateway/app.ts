import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import type { Seam } from "../../coach/seam.js";
import { LIMITS } from "../../limits.js";
import { readBody } from "../fetch/body.js";
import { errorResponse, requestTooLarge, UpstreamError } from "../fetch/errors.js";
import { CONVERSATION_HEADER, carriesHistory, headersForRetry, type RelayOptions, relay } from "../fetch/relay.js";
import type { Relayed } from "../fetch/relay-stream.js";
import { createGuard } from "./guard.js";
import { endToEnd } from "./headers.js";
import { API_PREFIX, fetchWithin, targetOf } from "./upstream.js";

export interface GatewayOptions extends RelayOptions {
  readonly upstream: URL;
  /** Names besides loopback's by which clients reach the gateway. */
  readonly ownHosts: readonly string[];
  /** Undefined leaves a silent server to the limit of `fetch` itself. */
  readonly timeoutSeconds: number | undefined;
}

/** `fetch` chooses its own encodings, and decodes the answer. */
const DROPPED_FROM_REQUESTS = ["host", "origin", "expect", "accept-encoding", CONVERSATION_HEADER];
const DROPPED_FROM_ANSWERS = ["content-encoding"];
const HEADER_DELAY_MS = 100;

function writeHead({ status, headers }: Response, outgoing: ServerResponse): void {
  outgoing.writeHead(status, endToEnd(headers, DROPPED_FROM_ANSWERS).flat());
}

/** A body that breaks off breaks the client's connection too. Hono would also print the error. */
function passOn(answer: Response, outgoing: ServerResponse): void {
  writeHead(answer, outgoing);
  outgoing.flushHeaders();
  pipeline(answer.body ?? [], outgoing).catch(() => {});
}

/** The headers go with the first text, unless that is slow to come. A slow client slows the reading down. */
async function pump(relayed: Relayed, outgoing: ServerResponse, signal: AbortSignal): Promise<void> {
  const slow = setTimeout(() => outgoing.flushHeaders(), HEADER_DELAY_MS);
  let piece = await relayed.next().finally(() => clearTimeout(slow));
  for (; !piece.last; piece = await relayed.next()) {
    if (!outgoing.write(piece.text)) await once(outgoing, "drain", { signal });
  }
  outgoing.end(piece.text);
}

export function createGateway(seam: Seam, options: GatewayOptions): Hono<{ Bindings: HttpBindings }> {
  const refusalOf = createGuard(options.ownHosts);
  const fetchUpstream = options.timeoutSeconds === undefined ? fetch : fetchWithin(options.timeoutSeconds);
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.all("*", async ({ req, env: { incoming, outgoing } }) => {
    const refusal = refusalOf(incoming.headers.host, incoming.headers.origin);
    if (refusal !== undefined) return errorResponse(refusal, 403);
    const url = targetOf(options.upstream, new URL(req.url));
    if (!url) return errorResponse(`The API is served under ${API_PREFIX}.`, 404);

    if (Number(incoming.headers["content-length"]) > LIMITS.bodyBytes) return requestTooLarge();
    const body = await readBody(incoming.iterator({ destroyOnReturn: false }));
    if (!body) return requestTooLarge();

    const clientLeft = new AbortController();
    outgoing.once("close", () => outgoing.writableFinished || clientLeft.abort());
    const { signal } = clientLeft;
    const { method } = req;
    const headers = endToEnd(Object.entries(incoming.headers), DROPPED_FROM_REQUESTS);
    // A redirect is the client's to follow: the gateway speaks to one server only.
    const send = (sent: string | Buffer, again: boolean) =>
      fetchUpstream(url, {
        method,
        headers: again ? headersForRetry(headers) : headers,
        body: sent.length > 0 && method !== "GET" && method !== "HEAD" ? sent : null,
        redirect: "manual",
        signal,
      });

    const stream = (response: Response, relayed: Relayed) => {
      writeHead(response, outgoing);
      pump(relayed, outgoing, signal).catch(() => outgoing.destroy());
      return RESPONSE_ALREADY_SENT;
    };

    const conversationId = incoming.headers[CONVERSATION_HEADER]?.toString() || undefined;
    const answer = await (carriesHistory(method, url)
      ? relay(seam, { url, body, conversationId, signal, send, stream }, options)
      : send(body, false));
    if (answer !== RESPONSE_ALREADY_SENT) passOn(answer, outgoing);
    return RESPONSE_ALREADY_SENT;
  });

  // Hono's own handler would print the error, which may quote a header.
  app.onError((error) => {
    const { message, status } = UpstreamError.from(error);
    return errorResponse(message, status);
  });
  return app;
}
