import { withBody } from "../fetch/body.js";
import { UpstreamError } from "../fetch/errors.js";

export const API_PREFIX = "/v1";

/** The API's base URL, which `/v1` on the gateway stands for. */
export function parseUpstream(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Error("--upstream must be an http or https URL, such as http://127.0.0.1:8080/v1.");
  }
  if (url.username !== "" || url.password !== "") {
    throw new Error("--upstream cannot hold a user name or password. Credentials belong in the Authorization header.");
  }
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "") || API_PREFIX;
  return url;
}

/** Only the path and query come from the client, and its URL has had its dot segments resolved. */
export function targetOf(upstream: URL, requested: URL): URL | undefined {
  const { pathname, search } = requested;
  if (pathname !== API_PREFIX && !pathname.startsWith(`${API_PREFIX}/`)) return undefined;
  const query =
    upstream.search !== "" && search !== "" ? `${upstream.search}&${search.slice(1)}` : upstream.search + search;
  return new URL(upstream.origin + upstream.pathname + pathname.slice(API_PREFIX.length) + query);
}

/** A `fetch` that fails when the server is silent for `seconds`, before its answer or within it. */
export function fetchWithin(
  seconds: number,
): (url: URL, init: RequestInit & { signal: AbortSignal }) => Promise<Response> {
  return async (url, init) => {
    const silence = new AbortController();
    const within = async <T>(pending: Promise<T>): Promise<T> => {
      const timer = setTimeout(() => silence.abort(UpstreamError.silent()), seconds * 1000);
      try {
        return await pending;
      } finally {
        clearTimeout(timer);
      }
    };
    init.signal.addEventListener("abort", () => silence.abort(init.signal.reason), { once: true });
    init.signal.throwIfAborted();
    const response = await within(fetch(url, { ...init, signal: silence.signal }));
    const reader = response.body?.getReader();
    if (!reader) return response;
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await within(reader.read());
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return withBody(response, body);
  };
}
