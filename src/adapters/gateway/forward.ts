import type { CoachInternals } from "../../conversation/internals.js";
import { UpstreamError } from "../../wire/errors.js";
import type { Route } from "../../wire/index.js";
import { parseBody } from "../fetch/body.js";
import { type Incoming, type RelayOptions, relay } from "../fetch/relay.js";
import type { HttpResponse } from "../fetch/response.js";
import { LIST_TIMEOUT_MS, mergedModelList } from "./model-list.js";
import { Refusal } from "./refusal.js";
import type { Trace } from "./report.js";
import { modelOf, type Upstream, upstreamFor, withKey } from "./routing.js";
import { sendUpstream } from "./send.js";
import { API_PREFIX, OLLAMA_PREFIX, targetOf } from "./upstream.js";

export interface ForwardOptions extends RelayOptions {
  readonly upstreams: readonly Upstream[];
  readonly timeoutSeconds: number;
}

export interface ClientRequest {
  readonly method: string;
  /** On the gateway. */
  readonly url: URL;
  readonly route: Route | undefined;
  readonly headers: Headers;
  readonly bytes: Buffer;
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal;
}

function targetAt(upstream: Upstream, { url }: ClientRequest): URL {
  const target = targetOf(upstream.url, url);
  if (!target) throw new Refusal(`The API is served under ${API_PREFIX}, and Ollama's under ${OLLAMA_PREFIX}.`, 404);
  return target;
}

function senderTo(upstream: Upstream, request: ClientRequest, timeoutMs: number): Incoming["send"] {
  const { start, key } = upstream;
  const url = targetAt(upstream, request);
  return (body, headers, signal) =>
    sendUpstream(url, { start, method: request.method, headers: withKey(headers, key), body, signal, timeoutMs });
}

/** Answers a request from the upstream of its model. */
export async function forward(
  coach: CoachInternals,
  request: ClientRequest,
  options: ForwardOptions,
  trace: Trace,
): Promise<HttpResponse> {
  const { method, url, route, headers, bytes, signal } = request;
  const { upstreams } = options;
  if (method === "GET" && upstreams.some(({ models }) => models !== "*")) {
    const ask = (each: Upstream) => senderTo(each, request, LIST_TIMEOUT_MS)(bytes, headers, signal);
    const list = await mergedModelList(url.pathname, upstreams, ask);
    if (list) return list;
  }

  const body = await parseBody(bytes, headers);
  trace.model = modelOf(url, body.json);
  const upstream = upstreamFor(trace.model, upstreams);
  if (!upstream) throw new Refusal("No upstream is configured for this request's model.", 404);
  trace.upstream = upstream.url.origin;

  const sendOn = senderTo(upstream, request, options.timeoutSeconds * 1000);
  if (!route) return sendOn(bytes, headers, signal);
  const send: Incoming["send"] = (sent, ...rest) => {
    trace.rewritten ??= sent !== bytes;
    return sendOn(sent, ...rest).catch((error) => {
      if (!signal.aborted) trace.error = UpstreamError.from(error).message;
      throw error;
    });
  };
  const onEnd: Incoming["onEnd"] = (attempts) => {
    trace.attempts = attempts;
  };
  return relay(coach, { route, url: targetAt(upstream, request), headers, body, signal, send, onEnd }, options);
}
