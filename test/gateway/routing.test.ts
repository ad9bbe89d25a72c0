import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { STRINGIFIED } from "../adapters/fixtures.js";
import { scriptedServer } from "../support/scripted-server.js";
import { configFile, failWith, listing, serving, startServe } from "./helpers.js";

const withUpstreams = (upstreams) => ["--config", configFile({ gateway: { upstreams } })];
const modelsAsked = ({ requests }) => requests.map(({ body, path }) => body?.model ?? path);

it("sends a model to its own name's server, else the first pattern's, else --upstream", async () => {
  const [exact, first, second, rest, outranked] = await Promise.all([1, 2, 3, 4, 5].map(() => scriptedServer()));
  const upstreams = { "*": outranked.url, "qwen*": first.url, "*coder*": second.url, "qwen3-coder": exact.url };
  const gateway = await serving(["--upstream", rest.url, ...withUpstreams(upstreams)]);
  for (const model of ["Qwen3-Coder:latest", "qwen2-coder", "org/coder-7b", "llama"]) await gateway.chat({ model });
  await gateway.chat({ model: "qwen-embed", tools: undefined }, { path: "/v1/embeddings" });
  await fetch(`${gateway.origin}/v1/models/org%2Fcoder-7b`);
  await fetch(`${gateway.origin}/v1/files`);
  await gateway.chat({}, { body: gzipSync('{"model":"qwen3-coder"}'), headers: { "content-encoding": "gzip" } });
  expect([exact, first, second, rest, outranked].map(modelsAsked)).toEqual([
    ["Qwen3-Coder:latest", "/v1/chat/completions"],
    ["qwen2-coder", "qwen-embed"],
    ["org/coder-7b", "/v1/models/org%2Fcoder-7b"],
    ["llama", "/v1/files"],
    [],
  ]);
});

it("repairs a routed model's calls, and refuses a model that has no server", async () => {
  const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
  const gateway = await serving(withUpstreams({ small: server.url }));
  const { choices } = await (await gateway.chat({ model: "small" })).json();
  expect(JSON.parse(choices[0].message.tool_calls[0].function.arguments)).toEqual({ paths: ["é.md"] });
  const refused = await gateway.chat({ model: "large" });
  expect([refused.status, await refused.text()]).toEqual([404, expect.stringContaining("No upstream is configured")]);
  expect(server.requests).toHaveLength(1);
});

it("gives a server its own key in place of the client's, and no other server that key", async () => {
  const [hosted, local] = [await scriptedServer(), await scriptedServer()];
  const upstreams = { big: { url: hosted.url, keyVariable: "HOSTED_KEY" }, small: local.url };
  const gateway = await serving(withUpstreams(upstreams), { HOSTED_KEY: "hosted\r\n" });
  await gateway.chat({ model: "big" }, { headers: { authorization: "Bearer mine" } });
  await gateway.chat({ model: "big" });
  await gateway.chat({ model: "big", tools: undefined }, { path: "/v1/messages", headers: { "x-api-key": "mine" } });
  await gateway.chat({ model: "small" }, { headers: { authorization: "Bearer mine" } });
  const keys = ({ requests }) => requests.map(({ headers }) => [headers.authorization, headers["x-api-key"]].join());
  expect(keys(hosted)).toEqual(["Bearer hosted,", "Bearer hosted,", ",hosted"]);
  expect(keys(local)).toEqual(["Bearer mine,"]);
});

it("lists the models that each server would be sent, while any server answers", async () => {
  const one = await scriptedServer([listing("qwen3", "stray"), failWith(500, "")]);
  const other = await scriptedServer([listing("qwen2", "llama"), failWith(401, "")]);
  const broken = await scriptedServer([(response) => response.destroy(), (response) => response.destroy()]);
  const gateway = await serving(withUpstreams({ "qwen*": one.url, gone: broken.url, "*": other.url }));
  const list = () => fetch(`${gateway.origin}/v1/models`);
  expect(await (await list()).json()).toEqual({ object: "list", data: [{ id: "qwen3" }, { id: "llama" }] });
  expect((await list()).status).toBe(502);
});

it.each([
  [{ a: "127.0.0.1:1" }, 'gateway.upstreams["a"] must be an http or https URL'],
  [{ a: "http://me:hunter2@127.0.0.1:1" }, 'gateway.upstreams["a"] cannot hold a user name or password'],
  [{ a: { url: "http://127.0.0.1:1", keyVariable: "hunter2" } }, "keyVariable names is not set"],
  [{ a: { url: "http://127.0.0.1:1", key: "hunter2" } }, "gateway.upstreams.a must be a URL, or { url, keyVariable }"],
])("does not start with %j", async (upstreams, message) => {
  const { code, stderr } = await startServe(withUpstreams(upstreams)).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toContain("hunter2");
});
