import type { IncomingHttpHeaders } from "node:http";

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

export function endToEnd(headers: IncomingHttpHeaders, alsoDropped: readonly string[] = []): IncomingHttpHeaders {
  const named = headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  const stays = (name: string) => !PER_HOP.includes(name) && !alsoDropped.includes(name) && !named.includes(name);
  return Object.fromEntries(Object.entries(headers).filter(([name]) => stays(name)));
}
