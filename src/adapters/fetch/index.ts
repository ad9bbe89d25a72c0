import { type Coach, internalsOf } from "../../coach/create-coach.js";
import { checkOptions } from "../../exchange/index.js";
import { exceedsBytes, LIMITS } from "../../limits.js";
import { errorResponse, REQUEST_TOO_LARGE } from "../../wire/errors.js";
import { routeOf } from "../../wire/index.js";
import { parseBody, readBody } from "./body.js";
import { type Incoming, type RelayOptions, relay } from "./relay.js";
import { fetchResponseOf } from "./response.js";

export interface FetchOptions extends RelayOptions {
  /** The `fetch` that reaches the server. Default: the global one. */
  readonly fetch?: typeof fetch | undefined;
}

/**
 * A `fetch` that repairs the tool calls in OpenAI Chat Completions, OpenAI Responses, Anthropic Messages and Ollama
 * traffic, and teaches the model. Every other request passes through untouched.
 *
 * @example
 * const client = new OpenAI({ fetch: wrapFetch(createCoach()) });
 */
export function wrapFetch(coach: Coach, options: FetchOptions = {}): typeof fetch {
  const internals = internalsOf(coach);
  checkOptions(options);

  return async function coachedFetch(input, init) {
    const next = options.fetch ?? fetch;
    const request = input instanceof Request ? input : undefined;
    const address = request?.url ?? String(input);
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const route = url && routeOf(init?.method ?? request?.method ?? "GET", url);
    // A form's boundary belongs to whoever encodes it.
    if (!url || !route || init?.body instanceof FormData) return next(input, init);

    const given = init?.body;
    const bytes =
      typeof given === "string" ? given : await readBody(given ? new Response(given).body : (request?.body ?? null));
    if (bytes === undefined || (typeof bytes === "string" && exceedsBytes(bytes, LIMITS.bodyBytes)))
      return errorResponse(REQUEST_TOO_LARGE, 413, route.api);

    const send: Incoming["send"] = (body, headers, signal) =>
      next(input, { ...init, headers, body, signal: signal ?? null });
    const headers = new Headers(init?.headers ?? request?.headers);
    const body = await parseBody(bytes, headers);
    const signal = init?.signal ?? request?.signal;
    return fetchResponseOf(await relay(internals, { route, url, headers, body, signal, send }, options));
  };
}
