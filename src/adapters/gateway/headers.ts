import type { IncomingMessage } from "node:http";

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

export function endToEnd(message: IncomingMessage, alsoDropped: readonly string[] = []): Headers {
  const dropped = [...PER_HOP, ...alsoDropped, ...(message.headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [])];
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(message.headersDistinct)) {
    for (const value of dropped.includes(name) ? [] : values) headers.append(name, value);
  }
  return headers;
}
