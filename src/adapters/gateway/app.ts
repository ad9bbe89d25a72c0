import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import type { CoachInternals } from "../../conversation/internals.js";
import { LIMITS } from "../../limits.js";
import { errorResponse, REQUEST_TOO_LARGE, UpstreamError } from "../../wire/errors.js";
import { routeOf } from "../../wire/index.js";
import { readBody } from "../fetch/body.js";
import { CONVERSATION_HEADER } from "../fetch/caller.js";
import type { HttpResponse } from "../fetch/response.js";
import { type ForwardOptions, forward } from "./forward.js";
import { createGuard } from "./guard.js";
import { endToEnd } from "./headers.js";
import { createMetrics } from "./metrics.js";
import { Refusal } from "./refusal.js";
import { type RequestReport, reportOf, type Trace } from "./report.js";

export interface GatewayOptions extends ForwardOptions {
  /** Names besides loopback's by which clients reach the gateway. */
  readonly ownHosts: readonly string[];
  readonly onReport: (report: RequestReport) => void;
}

const DROPPED_FROM_REQUESTS = ["host", "origin", "expect"];

async function bodyOf({ incoming }: HttpBindings): Promise<Buffer> {
  const isTooLarge = Number(incoming.headers["content-length"]) > LIMITS.bodyBytes;
  const body = isTooLarge ? undefined : await readBody(incoming.iterator({ destroyOnReturn: false }));
  if (!body) throw new Refusal(REQUEST_TOO_LARGE, 413);
  return body;
}

/** Not the response's own events, which a pipelined request lacks until its turn comes. */
function whenClientLeaves({ incoming: { socket }, outgoing }: HttpBindings): AbortSignal {
  const left = new AbortController();
  const onClose = () => left.abort();
  if (socket.setMaxListeners(0).once("close", onClose).destroyed) onClose();
  outgoing.once("finish", () => socket.off("close", onClose));
  return left.signal;
}

async function deliver({ status, headers, body }: HttpResponse, outgoing: ServerResponse, signal: AbortSignal) {
  outgoing.writeHead(status, [...headers].flat()).flushHeaders();
  for await (const chunk of body ?? []) if (!outgoing.write(chunk)) await once(outgoing, "drain", { signal });
  outgoing.end();
}

export function createGateway(internals: CoachInternals, options: GatewayOptions): Hono<{ Bindings: HttpBindings }> {
  const refusalOf = createGuard(options.ownHosts);
  const metrics = createMetrics();
  const app = new Hono<{ Bindings: HttpBindings }>();
  let lastTurn = Promise.resolve();

  /** One request begins in each turn of the event loop, or a burst would stall every stream until all were prepared. */
  function nextTurn(): Promise<void> {
    lastTurn = lastTurn.then(() => setImmediate());
    return lastTurn;
  }

  /** The trace is reported as it stands when the response is over. */
  function traceOf(outgoing: ServerResponse): Trace {
    const trace: Trace = {};
    const began = performance.now();
    outgoing.once("close", () => {
      const status = outgoing.headersSent ? outgoing.statusCode : undefined;
      const report = reportOf(trace, { status, finished: outgoing.writableEnded, ms: performance.now() - began });
      metrics.observe(report);
      options.onReport(report);
    });
    return trace;
  }

  // Under any Host: an orchestrator asks by address, and the answer tells a web page nothing.
  app.get("/healthz", (context) => context.text("ok\n"));
  app.get("/metrics", ({ req }, next) =>
    refusalOf(req.header("host"), req.header("origin")) ? next() : metrics.page(),
  );

  app.all("*", async ({ req, env }) => {
    const { incoming, outgoing } = env;
    const { method } = req;
    const url = new URL(req.url);
    const route = routeOf(method, url);
    const trace = traceOf(outgoing);
    if (route?.purpose === "reply") trace.api = route.name;
    const signal = whenClientLeaves(env);
    function fail(error: unknown): Refusal {
      const failure = error instanceof Refusal ? error : UpstreamError.from(error);
      if (!signal.aborted) trace.error = failure.message;
      return failure;
    }

    try {
      const refusal = refusalOf(incoming.headers.host, incoming.headers.origin);
      if (refusal !== undefined) throw new Refusal(refusal, 403);
      const headers = endToEnd(
        incoming,
        route ? DROPPED_FROM_REQUESTS : [...DROPPED_FROM_REQUESTS, CONVERSATION_HEADER],
      );
      const request = { method, url, route, headers, bytes: await bodyOf(env), signal };
      await nextTurn();
      await deliver(await forward(internals, request, options, trace), outgoing, signal);
    } catch (error) {
      // Hono's own handler would print the error, which may quote a header.
      const { message, status } = fail(error);
      if (!outgoing.headersSent) return errorResponse(message, status, route?.api);
      // A body that breaks off breaks the client's connection too.
      outgoing.destroy();
    }
    return RESPONSE_ALREADY_SENT;
  });
  return app;
}
