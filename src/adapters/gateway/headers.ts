/** Headers that describe one connection, or one encoding of a body, and so stop at a proxy. */
const PER_HOP = [
  "connection",
  "content-length",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];

export function endToEnd(headers: Headers, alsoDropped: readonly string[]): Headers {
  const named =
    headers
      .get("connection")
      ?.toLowerCase()
      .split(/\s*,\s*/) ?? [];
  const kept = new Headers();
  for (const [name, value] of headers) {
    if (!PER_HOP.includes(name) && !alsoDropped.includes(name) && !named.includes(name)) kept.append(name, value);
  }
  return kept;
}
