import { type Coach, internalsOf } from "../../coach/create-coach.js";
import { exceedsBytes, LIMITS } from "../../limits.js";
import { retriesOf } from "../core/index.js";
import { type Answer, readBody } from "./body.js";
import { errorResponse, requestTooLarge, UpstreamError } from "./errors.js";
import { parseWhole } from "./parsed-body.js";
import { CONVERSATION_HEADER, carriesHistory, IDEMPOTENCY_HEADER, type Outcome, relay } from "./relay.js";
import type { Relayed } from "./relay-stream.js";

export interface FetchOptions {
  /** The `fetch` that reaches the server. Default: the global one. */
  readonly fetch?: typeof fetch | undefined;
  /** Further requests that one turn may make when every call in a reply bounced. Default 2; 0 makes none. */
  readonly retries?: number | undefined;
  /** Whether a repaired call carries `toolcoach: { repairs }`. Default true. */
  readonly marker?: boolean | undefined;
}

interface Fetched extends Answer {
  readonly response: Response;
}

function fetched(response: Response): Fetched {
  const { status, headers, body } = response;
  const reader = () => (body ?? new Blob([]).stream()).getReader();
  return { status, contentType: headers.get("content-type") ?? "", body, reader, response };
}

function webStream(relayed: Relayed): ReadableStream<Uint8Array> {
  return new ReadableStream({
    // Once the stream is cancelled, what this throws is ignored.
    async pull(controller) {
      const { text, last } = await relayed.next();
      if (text !== "") controller.enqueue(Buffer.from(text));
      if (last) controller.close();
    },
    cancel: () => relayed.cancel(),
  });
}

function responseOf({ answer: { response }, whole, stream }: Outcome<Fetched>): Response {
  const body = stream ? webStream(stream) : whole;
  if (body === undefined) return response;
  // `fetch` has decoded the body, so its length and encoding no longer hold.
  const headers = new Headers(response.headers);
  headers.delete("content-length");
  headers.delete("content-encoding");
  return new Response(body, { status: response.status, statusText: response.statusText, headers });
}

/**
 * A `fetch` that repairs the tool calls in OpenAI Chat Completions, OpenAI Responses and Anthropic Messages traffic,
 * and teaches the model. Every other request passes through untouched.
 *
 * @example
 * const client = new OpenAI({ fetch: wrapFetch(createCoach()) });
 */
export function wrapFetch(coach: Coach, options: FetchOptions = {}): typeof fetch {
  const internals = internalsOf(coach);
  const settings = { retries: retriesOf(options), marker: options.marker ?? true };

  return async function coachedFetch(input, init) {
    const next = options.fetch ?? fetch;
    const request = input instanceof Request ? input : undefined;
    const address = request?.url ?? String(input);
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !carriesHistory(init?.method ?? request?.method ?? "GET", url)) return next(input, init);
    // A form's boundary belongs to whoever encodes it.
    if (init?.body instanceof FormData) return next(input, init);

    const given = init?.body;
    const body =
      typeof given === "string" ? given : await readBody(given ? new Response(given).body : (request?.body ?? null));
    if (body === undefined || (typeof body === "string" && exceedsBytes(body, LIMITS.bodyBytes)))
      return requestTooLarge();

    const headers = new Headers(init?.headers ?? request?.headers);
    const conversationId = headers.get(CONVERSATION_HEADER) || undefined;
    headers.delete(CONVERSATION_HEADER);
    headers.delete("content-length");
    const send = async (sent: string | Buffer, again: boolean) => {
      if (again) headers.delete(IDEMPOTENCY_HEADER);
      return fetched(await next(input, { ...init, headers: new Headers(headers), body: sent }));
    };
    const aborted = () => (init?.signal ?? request?.signal)?.aborted === true;
    try {
      return responseOf(
        await relay(internals, { url, body, conversationId, parse: parseWhole, aborted, send }, settings),
      );
    } catch (error) {
      if (error instanceof UpstreamError) return errorResponse(error.message, error.status);
      throw error;
    }
  };
}
