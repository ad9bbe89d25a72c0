export const API_PREFIX = "/v1";
export const OLLAMA_PREFIX = "/api";

/** The API's base URL, which `/v1` on the gateway stands for. */
export function parseUpstream(text: string, setting = "--upstream"): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Error(`${setting} must be an http or https URL, such as http://127.0.0.1:8080/v1.`);
  }
  if (url.username !== "" || url.password !== "") {
    throw new Error(`${setting} cannot hold a user name or password. Credentials belong in the Authorization header.`);
  }
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "") || API_PREFIX;
  return url;
}

/** Only the path and query come from the client, and its URL has had its dot segments resolved. */
export function targetOf(upstream: URL, requested: URL): URL | undefined {
  const { pathname, search } = requested;
  const isUnder = (prefix: string) => `${pathname}/`.startsWith(`${prefix}/`);
  // Ollama's own API stands beside its /v1.
  const isOllamas = isUnder(OLLAMA_PREFIX) && upstream.pathname.endsWith(API_PREFIX);
  if (!isUnder(API_PREFIX) && !isOllamas) return undefined;
  const path = isOllamas
    ? upstream.pathname.slice(0, -API_PREFIX.length) + pathname
    : upstream.pathname + pathname.slice(API_PREFIX.length);
  const query =
    upstream.search !== "" && search !== "" ? `${upstream.search}&${search.slice(1)}` : upstream.search + search;
  return new URL(upstream.origin + path + query);
}
