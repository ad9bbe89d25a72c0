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

export function endToEnd(headers: Iterable<[string, unknown]>, alsoDropped: readonly string[]): [string, string][] {
  const pairs = [...headers].map(([name, value]): [string, string] => [name, String(value)]);
  const named =
    pairs
      .find(([name]) => name === "connection")?.[1]
      .toLowerCase()
      .split(/\s*,\s*/) ?? [];
  return pairs.filter(([name]) => !PER_HOP.includes(name) && !alsoDropped.includes(name) && !named.includes(name));
}
