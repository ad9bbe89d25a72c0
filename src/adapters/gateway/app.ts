import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import type { CoachInternals } from "../../conversation/internals.js";
import { LIMITS } from "../../limits.js";
import { readBody } from "../fetch/body.js";
import { errorResponse, requestTooLarge, UpstreamError } from "../fetch/errors.js";
import {
  CONVERSATION_HEADER,
  carriesHistory,
  IDEMPOTENCY_HEADER,
  type Outcome,
  type RelayOptions,
  relay,
} from "../fetch/relay.js";
import type { Relayed } from "../fetch/relay-stream.js";
import { nextBatch } from "./batch.js";
import { createGuard } from "./guard.js";
import { endToEnd } from "./headers.js";
import { createBodyParser } from "./recent-bodies.js";
import { type Received, sendUpstream } from "./send.js";
import { API_PREFIX, targetOf } from "./upstream.js";

export interface GatewayOptions extends RelayOptions {
  readonly upstream: URL;
  /** Names besides loopback's by which clients reach the gateway. */
  readonly ownHosts: readonly string[];
  readonly timeoutSeconds: number;
}

const DROPPED_FROM_REQUESTS = ["host", "origin", "expect", CONVERSATION_HEADER];
const HEADER_DELAY_MS = 100;

/** The headers go with the first text, unless that is slow to come. A slow client slows the reading down. */
async function pump(relayed: Relayed, outgoing: ServerResponse): Promise<void> {
  const slow = setTimeout(() => outgoing.flushHeaders(), HEADER_DELAY_MS);
  let piece = await relayed.next().finally(() => clearTimeout(slow));
  for (; !piece.last; piece = await relayed.next()) {
    // If the client leaves instead, this waits for ever and is collected: the upstream request has been cancelled.
    if (!outgoing.write(piece.text)) await once(outgoing, "drain");
  }
  outgoing.end(piece.text);
}

async function deliver({ answer, whole, stream }: Outcome<Received>, outgoing: ServerResponse) {
  outgoing.writeHead(answer.status, endToEnd(answer.headers));
  if (stream) await pump(stream, outgoing);
  else if (whole !== undefined) outgoing.end(whole);
  else {
    outgoing.flushHeaders();
    await pipeline(answer.body, outgoing);
  }
}

export function createGateway(internals: CoachInternals, options: GatewayOptions): Hono<{ Bindings: HttpBindings }> {
  const refusalOf = createGuard(options.ownHosts);
  const parse = createBodyParser();
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.all("*", async ({ req, env: { incoming, outgoing } }) => {
    const refusal = refusalOf(incoming.headers.host, incoming.headers.origin);
    if (refusal !== undefined) return errorResponse(refusal, 403);
    const url = targetOf(options.upstream, new URL(req.url));
    if (!url) return errorResponse(`The API is served under ${API_PREFIX}.`, 404);

    if (Number(incoming.headers["content-length"]) > LIMITS.bodyBytes) return requestTooLarge();
    const body = await readBody(incoming.iterator({ destroyOnReturn: false }));
    if (!body) return requestTooLarge();

    await nextBatch();
    const { method } = req;
    const headers = endToEnd(incoming.headers, DROPPED_FROM_REQUESTS);
    const send = (sent: string | Buffer, again: boolean) => {
      if (again) delete headers[IDEMPOTENCY_HEADER];
      return sendUpstream(
        url,
        { method, headers, timeout: options.timeoutSeconds * 1000 },
        typeof sent === "string" ? Buffer.from(sent) : sent,
        outgoing,
      );
    };

    const conversationId = incoming.headers[CONVERSATION_HEADER]?.toString() || undefined;
    const outcome = carriesHistory(method, url)
      ? await relay(
          internals,
          { url, body, conversationId, parse, aborted: () => incoming.socket.destroyed, send },
          options,
        )
      : { answer: await send(body, false) };
    // A body that breaks off breaks the client's connection too.
    deliver(outcome, outgoing).catch(() => outgoing.destroy());
    return RESPONSE_ALREADY_SENT;
  });

  // Hono's own handler would print the error, which may quote a header.
  app.onError((error) => {
    const { message, status } = UpstreamError.from(error);
    return errorResponse(message, status);
  });
  return app;
}
