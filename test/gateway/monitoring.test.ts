import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { expect, it, onTestFinished, vi } from "vitest";
import { CHAT_TOOLS, GOOD, HOPELESS, STRINGIFIED } from "../adapters/fixtures.js";
import { filesIn, temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";
import { scriptedServer, streamOf } from "../support/scripted-server.js";
import { wireReply } from "../support/wire-replies.js";
import { configFile, failWith, serving } from "./helpers.js";

const PROMTOOL = process.env.TOOLCOACH_TEST_PROMTOOL;
const reset = (response) => response.socket.resetAndDestroy();
const metricsOf = async ({ origin }) => (await fetch(`${origin}/metrics`)).text();

/** A gateway that has served one request of each kind. */
async function busyGateway() {
  const server = await scriptedServer([
    (response) => response.socket.end("nonsense"),
    { calls: [GOOD] },
    { calls: [STRINGIFIED] },
    { calls: [HOPELESS] },
    { calls: [GOOD] },
    failWith(429, "Slow down."),
    failWith(403, "No."),
    streamOf(wireReply("chat", { text: "Half a reply" }).events.slice(0, 2)),
  ]);
  const gateway = await serving(["--upstream", server.url]);
  for (const fields of [{}, {}, {}, {}, {}, { tools: undefined }, { stream: true }]) {
    await (await gateway.chat(fields)).text();
  }
  await gateway.chat({}, { headers: { origin: "http://elsewhere.test" } });
  return { server, gateway };
}

it("logs one line of JSON for each request that was changed, retried or failed", async () => {
  const { server, gateway } = await busyGateway();
  const { log, stderr } = await gateway.stop();
  const source = { api: "chat/completions", model: "m", upstream: server.origin };
  expect(log).toMatchObject([
    { ...source, level: "error", outcome: "failed", status: 502, error: expect.stringContaining("connection") },
    { ...source, outcome: "changed", status: 200, calls: [{ tool: "read_files", outcome: "repaired" }] },
    { outcome: "retried", retries: ["bounce"], calls: [{ tool: "remove", outcome: "bounced" }] },
    { ...source, outcome: "failed", status: 429 },
    { ...source, outcome: "failed", status: 403 },
    { outcome: "failed", status: 200, error: expect.any(String) },
    { outcome: "failed", status: 403, error: expect.stringContaining("origins") },
  ]);
  expect(Date.parse(log[0].time)).toBeGreaterThan(0);
  expect(stderr).toBe("");
});

it("tells a client that left from a server that broke off, and logs a request that only got a lesson", async () => {
  const left = new AbortController();
  const server = await scriptedServer([
    () => left.abort(),
    (response) => void response.write("begun", () => setTimeout(reset, 200, response)),
  ]);
  const config = configFile({ models: { m: { sentences: ["Be careful."] } } });
  const gateway = await serving(["--upstream", server.url, "--config", config]);
  await expect(gateway.chat({}, { signal: left.signal })).rejects.toThrow();
  await gateway.prints(/cancelled/);
  await expect(fetch(`${gateway.origin}/v1/files`).then((response) => response.text())).rejects.toThrow();
  await gateway.chat();
  expect((await gateway.stop()).log).toMatchObject([
    { outcome: "cancelled", status: 499 },
    { outcome: "failed", api: "other", error: expect.stringContaining("ECONNRESET") },
    { outcome: "changed", rewritten: true, calls: [] },
  ]);
});

it.runIf(process.platform === "linux")("logs for a person on a terminal, where a name cannot give orders", async () => {
  const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
  const env = { ...process.env, TOOLCOACH_UPSTREAM: server.url, TOOLCOACH_STORE: temporaryFolder() };
  const terminal = spawn("script", ["-qec", "exec node dist/cli.js serve --port 0", "/dev/null"], { env });
  onTestFinished(() => terminal.stdin.end("\x03") && once(terminal, "close"));
  let shown = "";
  terminal.stdout.on("data", (chunk) => (shown += chunk));
  await vi.waitUntil(() => shown.includes("\n"), 30_000);
  const body = JSON.stringify({ model: "m\x1b[2J\nx", messages: [{ role: "user", content: "Go" }], tools: CHAT_TOOLS });
  await fetch(`${/http\S+/.exec(shown)}/chat/completions`, { method: "POST", body });
  await vi.waitUntil(() => shown.split("\n").length > 2, 30_000);
  expect(shown.split("\r\n")[1]).toMatch(/^[\d:]{8} changed {3}200 \d+\.\ds m \[2J x {2}repaired read_files \(\w+\)$/);
});

it("goes on when the reader of its log has gone", async () => {
  const server = await scriptedServer(Array(3).fill(failWith(429, "")));
  const gateway = await serving(["--upstream", server.url]);
  await once(gateway.child.stdout.destroy(), "close");
  for (const status of [429, 429, 429, 200]) expect((await gateway.chat()).status).toBe(status);
});

it("answers /healthz under any name, without asking the upstream", async () => {
  const server = await scriptedServer();
  const gateway = await serving(["--upstream", server.url]);
  const [response] = await once(get(`${gateway.origin}/healthz`, { headers: { host: "pod.test" } }), "response");
  expect(response.resume().statusCode).toBe(200);
  expect([server.requests, (await gateway.stop()).log]).toEqual([[], []]);
});

it("counts requests, calls, repairs and retries", async () => {
  const { server, gateway } = await busyGateway();
  const source = `upstream="${server.origin}",model="m"`;
  expect((await metricsOf(gateway)).split("\n")).toEqual(
    expect.arrayContaining([
      `toolcoach_requests_total{${source},api="chat/completions",status="200",outcome="unchanged"} 1`,
      `toolcoach_requests_total{${source},api="chat/completions",status="429",outcome="failed"} 1`,
      `toolcoach_tool_calls_total{${source},outcome="clean"} 2`,
      `toolcoach_tool_calls_total{${source},outcome="bounced"} 1`,
      `toolcoach_retries_total{${source},way="bounce"} 1`,
      `toolcoach_request_duration_seconds_count{${source}} 6`,
      expect.stringMatching(/^toolcoach_repairs_total\{.+mode="\w+"\} 1$/),
    ]),
  );
});

it.runIf(PROMTOOL)("has metrics that promtool accepts, whatever a model is called", async () => {
  const { gateway } = await busyGateway();
  await gateway.chat({ model: 'a"b\\c\nd}\ud800' });
  const input = await metricsOf(gateway);
  const checked = spawnSync(PROMTOOL, ["check", "metrics"], { input, encoding: "utf8" });
  expect(checked).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

it("keeps a hundred models apart in its labels, and gives no place to a name that the server refuses", async () => {
  const server = await scriptedServer([failWith(404, "No such model.")]);
  const gateway = await serving(["--upstream", server.url]);
  const models = ["mistyped", ...Array.from({ length: 110 }, (_, index) => `${index}`.padEnd(1000, "x"))];
  for (const model of models) await (await gateway.chat({ model, tools: undefined })).text();
  const labels = new Set([...(await metricsOf(gateway)).matchAll(/model="([^"]*)"/g)].map(([, label]) => label));
  expect(labels.size).toBe(101);
  expect([...labels].filter((label) => !/^\d+x{150,160}…$/.test(label))).toEqual(["(other)"]);
});

it("puts no planted secret in its log, its metrics, its store or a report", async () => {
  const secret = (place) => `${place}-hunter2 planted`;
  const call = (name, args) => ({ calls: [{ name, arguments: JSON.stringify(args), id: "hunter2id" }] });
  const server = await scriptedServer([
    { text: secret("prose"), ...call("read_files", { paths: JSON.stringify([secret("repaired")]) }) },
    call("remove", { [secret("key")]: secret("bounced") }),
    call(secret("tool"), {}),
    { calls: [{ name: "remove", arguments: `{"path":"${secret("cut")}` }], cutOff: true },
    failWith(401, secret("error")),
    streamOf([{ error: { message: secret("event"), code: secret("code") } }]),
    (response) => response.socket.end(secret("garbage")),
  ]);
  const store = temporaryFolder();
  const upstreams = { "*": { url: `${server.origin}/hunter2/v1?key=hunter2`, keyVariable: "KEY" } };
  const env = { KEY: secret("upstream"), TOOLCOACH_STORE: store, DEBUG: "*", TOOLCOACH_DEBUG: "1" };
  const gateway = await serving(["--config", configFile({ gateway: { upstreams } })], env);
  const headers = { authorization: secret("client"), "x-toolcoach-conversation": secret("conversation") };
  const messages = [{ role: "user", content: secret("prompt") }];
  for (const stream of [false, false, false, true, false]) {
    await (await gateway.chat({ messages, stream }, { headers, path: "/v1/chat/completions?k=hunter2" })).text();
  }
  await gateway.chat({}, { path: "/hunter2" });
  await gateway.chat({}, { headers: { origin: "http://hunter2.test" } });

  const metrics = await metricsOf(gateway);
  const { log, stdout, stderr } = await gateway.stop();
  expect(log).toHaveLength(7);
  const reports = await Promise.all(
    [["health"], ["health", "--json"], ["rules"]].map((words) => startCommand([...words, "--store", store]).ended),
  );
  expect(reports[0].stdout).toContain("read_files");
  expect(JSON.stringify([metrics, stdout, stderr, reports, filesIn(store)])).not.toContain("hunter2");
});
