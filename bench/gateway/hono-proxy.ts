import { Hono } from "hono";
import { proxy } from "hono/proxy";
import { listen } from "../../src/adapters/gateway/listen.js";

// A pass-through proxy as Hono's manual writes it. Its helper reaches the upstream with `fetch`.
const upstream = new URL(process.argv[2] ?? "");
const app = new Hono().all("*", ({ req }) => {
  const { pathname, search } = new URL(req.url);
  return proxy(upstream.origin + pathname + search, { raw: req.raw });
});
const { origin } = await listen(app.fetch, "127.0.0.1", 0);
console.log(`${origin}/v1`);
