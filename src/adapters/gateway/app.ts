import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import type { CoachInternals } from "../../conversation/internals.js";
import { LIMITS } from "../../limits.js";
import { errorResponse, requestTooLarge, UpstreamError } from "../../wire/errors.js";
import { routeOf } from "../../wire/index.js";
import { readBody } from "../fetch/body.js";
import { CONVERSATION_HEADER } from "../fetch/caller.js";
import { type Incoming, type RelayOptions, relay } from "../fetch/relay.js";
import { createGuard } from "./guard.js";
import { endToEnd } from "./headers.js";
import { sendUpstream } from "./send.js";
import { API_PREFIX, OLLAMA_PREFIX, targetOf } from "./upstream.js";

export interface GatewayOptions extends RelayOptions {
  readonly upstream: URL;
  /** Names besides loopback's by which clients reach the gateway. */
  readonly ownHosts: readonly string[];
  readonly timeoutSeconds: number;
}

const DROPPED_FROM_REQUESTS = ["host", "origin", "expect"];

/** A body that breaks off breaks the client's connection too, where Hono would add the error's text to it. */
async function deliver({ status, headers, body }: Response, outgoing: ServerResponse): Promise<void> {
  outgoing.writeHead(status, [...headers].flat()).flushHeaders();
  await pipeline(body ?? [], outgoing).catch(() => outgoing.destroy());
}

export function createGateway(internals: CoachInternals, options: GatewayOptions): Hono<{ Bindings: HttpBindings }> {
  const refusalOf = createGuard(options.ownHosts);
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.all("*", async ({ req, env: { incoming, outgoing } }) => {
    const refusal = refusalOf(incoming.headers.host, incoming.headers.origin);
    if (refusal !== undefined) return errorResponse(refusal, 403);
    const url = targetOf(options.upstream, new URL(req.url));
    if (!url) return errorResponse(`The API is served under ${API_PREFIX}, and Ollama's under ${OLLAMA_PREFIX}.`, 404);

    const { method } = req;
    const route = routeOf(method, url);
    if (Number(incoming.headers["content-length"]) > LIMITS.bodyBytes) return requestTooLarge(route?.api);
    const body = await readBody(incoming.iterator({ destroyOnReturn: false }));
    if (!body) return requestTooLarge(route?.api);

    // Not the response's own events, which a pipelined request lacks until its turn comes.
    const left = new AbortController();
    const onClose = () => left.abort();
    if (incoming.socket.setMaxListeners(0).once("close", onClose).destroyed) onClose();
    outgoing.once("finish", () => incoming.socket.off("close", onClose));

    const { signal } = left;
    const timeoutMs = options.timeoutSeconds * 1000;
    const send: Incoming["send"] = (body, headers, signal) =>
      sendUpstream(url, { method, headers, body, signal, timeoutMs });
    const headers = endToEnd(incoming, route ? DROPPED_FROM_REQUESTS : [...DROPPED_FROM_REQUESTS, CONVERSATION_HEADER]);
    const response = route
      ? relay(internals, { route, url, headers, body, signal, send }, options)
      : send(body, headers, signal);
    void deliver(await response, outgoing);
    return RESPONSE_ALREADY_SENT;
  });

  // Hono's own handler would print the error, which may quote a header.
  app.onError((error) => {
    const { message, status } = UpstreamError.from(error);
    return errorResponse(message, status);
  });
  return app;
}
