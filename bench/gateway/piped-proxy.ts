import { request } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { Hono } from "hono";
import { listen } from "../../src/adapters/gateway/listen.js";

// The stricter baseline: the gateway's own server and HTTP client, with bytes piped both ways and never read.
const upstream = new URL(process.argv[2] ?? "");
const app = new Hono<{ Bindings: HttpBindings }>().all("*", ({ env: { incoming, outgoing } }) => {
  const { method, url, headers } = incoming;
  const sent = request(upstream.origin + url, { method, headers }, (answer) => {
    answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
  });
  incoming.pipe(sent);
  return RESPONSE_ALREADY_SENT;
});
const { origin } = await listen(app.fetch, "127.0.0.1", 0);
console.log(`${origin}/v1`);
