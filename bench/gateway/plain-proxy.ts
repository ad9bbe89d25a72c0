import { Hono } from "hono";
import { proxy } from "hono/proxy";
import { listen } from "../../src/adapters/gateway/listen.js";

// The baseline: the gateway's server and HTTP client, with nothing read or changed on the way.
const upstream = new URL(process.argv[2] ?? "");
const app = new Hono().all("*", ({ req }) => {
  const { pathname, search } = new URL(req.url);
  return proxy(upstream.origin + pathname + search, { raw: req.raw });
});
const { origin } = await listen(app.fetch, "127.0.0.1", 0);
console.log(`${origin}/v1`);
