import { execFile } from "node:child_process";
import { once } from "node:events";
import { request, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import OpenAI from "openai";
import { describe, expect, test, vi } from "vitest";
import { temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";
import { scriptedServer } from "../support/scripted-server.js";
import { eventStream, wireReply } from "../support/wire-replies.js";
import { OPENING } from "./chat-client.js";
import { CLIENTS } from "./clients.js";
import { CHAT_TOOLS, GOOD, HOPELESS, resultsIn, STRINGIFIED } from "./fixtures.js";
import { gatewayFor } from "./gateway-process.js";

const REQUEST = { model: "m", tools: CHAT_TOOLS, messages: OPENING };
const SSE = { "content-type": "text/event-stream" };
const run = promisify(execFile);

async function setUp(script = [], flags = [], env = {}) {
  const upstream = await scriptedServer(script);
  const gateway = await gatewayFor(upstream, flags, env);
  const { completions } = new OpenAI({ baseURL: gateway.url, apiKey: "SECRET-key", maxRetries: 0 }).chat;
  return { upstream, gateway, completions };
}

/** `fetch` would not send a Host of our choosing, nor a path as it is typed. */
async function rawRequest(gateway, options, body = "") {
  const { hostname, port } = new URL(gateway.url);
  const [response] = await once(
    request({ hostname, port, path: "/v1/models", agent: false, ...options }).end(body),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

/** A stream that stops after its first prose until the test lets it finish. */
function pausedStream(reply) {
  const { events } = wireReply("chat", reply);
  const paused = {
    response: undefined,
    step(response) {
      paused.response = response;
      response.writeHead(200, SSE).write(eventStream(events.slice(0, 2)));
    },
    finish: () => paused.response.end(eventStream(events.slice(2))),
  };
  return paused;
}

test("it serves only its own name and origin, and only the upstream's API", async () => {
  const { upstream, gateway } = await setUp([], ["--allow-host", "Gateway.test:8787"]);
  const statusOf = async (options) => (await rawRequest(gateway, options)).status;
  expect(gateway.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/v1$/);
  for (const headers of [
    { host: "other.test" },
    { host: "localhost.other.test" },
    { origin: "https://other.test" },
    { origin: "null" },
  ]) {
    expect(await statusOf({ headers })).toBe(403);
  }
  for (const path of ["/admin", "/v1/../admin", "/v1/%2e%2e/admin", "/v1x"])
    expect(await statusOf({ path })).toBeOneOf([400, 404]);
  expect(await statusOf({ method: "POST", headers: { "content-length": 64 * 1024 * 1024 + 1 } })).toBe(413);
  expect(upstream.requests).toEqual([]);

  expect(await statusOf({ path: "/v1/models?after=a", headers: { host: "gateway.test:80" } })).toBe(200);
  expect(upstream.requests).toMatchObject([{ method: "GET", path: "/v1/models?after=a" }]);
  const host = new URL(upstream.url).host;
  expect(upstream.requests[0].headers).toEqual({ host, connection: "keep-alive", "accept-encoding": "gzip" });
});

test("errors, rate limits, redirects and credentials are relayed as they are", async () => {
  const refusal = '{ "error": { "message": "Slow down." } }';
  const limits = { "retry-after": "7", "x-ratelimit-remaining-requests": "0" };
  const whole = gzipSync(JSON.stringify(wireReply("chat", { calls: [STRINGIFIED] }).whole));
  const { upstream, gateway, completions } = await setUp([
    (response) => response.writeHead(429, limits).end(refusal),
    (response) => response.writeHead(307, { location: "/elsewhere" }).end(),
    (response) =>
      response.writeHead(200, { ...limits, "content-type": "application/json", "content-encoding": "gzip" }).end(whole),
  ]);
  const post = () => rawRequest(gateway, { method: "POST", path: "/v1/chat/completions" }, JSON.stringify(REQUEST));
  expect(await post()).toMatchObject({ status: 429, headers: limits, text: refusal });
  expect(await post()).toMatchObject({ status: 307, headers: { location: "/elsewhere" } });

  const { data, response } = await completions.create(REQUEST).withResponse();
  expect(data.choices[0].message.tool_calls[0].function).toEqual(GOOD);
  expect(response.headers.get("retry-after")).toBe("7");
  expect(upstream.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    undefined,
    "Bearer SECRET-key",
  ]);
  expect(JSON.stringify(await gateway.stop())).not.toContain("SECRET");
});

test("a client that pipelines requests and leaves cancels them all", async () => {
  const waiting = [];
  const { gateway } = await setUp(Array(12).fill((response) => void waiting.push(response)));
  const { host, hostname, port } = new URL(gateway.url);
  const socket = connect(Number(port), hostname);
  socket.write(`GET /v1/models HTTP/1.1\r\nHost: ${host}\r\n\r\n`.repeat(12));
  await vi.waitUntil(() => waiting.length === 12, 20_000);
  socket.destroy();
  await vi.waitUntil(() => waiting.every((response) => response.destroyed), 20_000);
  expect(await gateway.stop()).toMatchObject({ code: 0, stderr: "" });
});

test("a client that leaves cancels its upstream request, before the answer or during it", async () => {
  const paused = pausedStream({ text: "One moment." });
  let silent: ServerResponse;
  const keepSilent = (response) => {
    silent = response;
  };
  const { gateway, completions } = await setUp([paused.step, keepSilent]);
  for await (const _ of await completions.create({ ...REQUEST, stream: true })) break;
  await vi.waitUntil(() => paused.response.destroyed, 20_000);

  const leaving = new AbortController();
  const waiting = completions.create(REQUEST, { signal: leaving.signal });
  await vi.waitUntil(() => silent, 20_000);
  leaving.abort();
  await expect(waiting).rejects.toThrow("aborted");
  await vi.waitUntil(() => silent.destroyed, 20_000);
  expect(await gateway.stop()).toMatchObject({ code: 0, stderr: "" });
});

test("a client that does not read holds the upstream back, and loses nothing", async () => {
  const { events } = wireReply("chat", { text: "Hi" });
  const prose = eventStream([{ choices: [{ index: 0, delta: { content: "é".repeat(50_000) } }] }]);
  const total = 400;
  let written = 0;
  async function flood(response) {
    response.writeHead(200, SSE);
    for (; written < total; written++) if (!response.write(prose)) await once(response, "drain");
    response.end(eventStream(events.slice(2)));
  }
  const { gateway } = await setUp([flood]);
  const sent = request(`${gateway.url}/chat/completions`, { method: "POST" });
  const [response] = await once(sent.end(JSON.stringify({ ...REQUEST, stream: true })), "response");
  for (let before = -1; before !== written; await setTimeout(200)) before = written;
  expect(written).toBeLessThan(total);
  const reply = await text(response);
  expect(reply.length - reply.replaceAll("é", "").length).toBe(total * 50_000);
  expect(reply).toMatch(/\[DONE\]\n\n$/);
});

test("on SIGTERM it takes no more requests, finishes those under way and stores their counts", async () => {
  const paused = pausedStream({ text: "One moment.", calls: [STRINGIFIED] });
  const { gateway, completions } = await setUp([paused.step]);
  const stream = completions.stream(REQUEST);
  await stream.emitted("content");
  const stopped = gateway.stop();
  await vi.waitUntil(
    () =>
      rawRequest(gateway, { path: "/" }).then(
        () => false,
        () => true,
      ),
    20_000,
  );
  paused.finish();
  expect((await stream.finalChatCompletion()).choices[0].message.tool_calls[0].function).toMatchObject(GOOD);
  expect((await stopped).code).toBe(0);
  const { stdout } = await startCommand(["health", "--json", "--store", gateway.store]).ended;
  expect(JSON.parse(stdout).models).toMatchObject([{ model: "m", repaired: 1 }]);
});

describe("an upstream that misbehaves", () => {
  const begun = (response, then) =>
    response.writeHead(200, SSE).write(eventStream(wireReply("chat", { text: "Hi" }).events.slice(0, 2)), then);
  const ask = (completions, stream) =>
    stream ? completions.stream(REQUEST).finalChatCompletion() : completions.create(REQUEST);

  test("by resetting or sending garbage gives a clear error, and leaves another stream alone", async () => {
    const bystander = pausedStream({ text: "One moment.", calls: [GOOD] });
    const { upstream, completions } = await setUp([bystander.step]);
    const other = completions.stream(REQUEST);
    await other.emitted("content");
    for (const [stream, step, message] of [
      [
        false,
        (response) => response.socket.resetAndDestroy(),
        /502 toolcoach: The connection to the upstream server failed/,
      ],
      [false, (response) => response.socket.end("not HTTP\r\n\r\n"), /502 toolcoach: The connection/],
      [false, (response) => response.writeHead(101, { connection: "upgrade", upgrade: "x" }).end(), /502 toolcoach: /],
      [false, (response) => response.end("<html>"), /502 toolcoach: .* not a JSON object/],
      [true, (response) => begun(response, () => response.destroy()), /toolcoach: The connection/],
      [true, (response) => begun(response, () => response.end("data: {oops\n\n")), /toolcoach: .* not a JSON object/],
      [true, (response) => response.end(Buffer.from([0, 255, 254, 10, 10])), /toolcoach: .* ended before/],
    ]) {
      upstream.steps.push(step);
      await expect(ask(completions, stream)).rejects.toThrow(message);
    }
    bystander.finish();
    expect((await other.finalChatCompletion()).choices[0].message.tool_calls).toHaveLength(1);
  });

  test("in an answer that is only passed on breaks the client's connection, and prints no error", async () => {
    const { gateway, completions } = await setUp([(response) => begun(response, () => response.destroy())]);
    await expect(completions.stream({ model: "m", messages: OPENING }).finalChatCompletion()).rejects.toThrow();
    expect(await gateway.stop()).toMatchObject({ code: 0, stderr: "" });
  });

  test("by hanging times out, before its answer or during it", async () => {
    const hang = (response, { body }) => void (body.stream && begun(response));
    const { completions } = await setUp([hang, hang], ["--timeout", "1"]);
    await Promise.all([
      expect(ask(completions, false)).rejects.toThrow(/504 toolcoach: .* nothing for too long/),
      expect(ask(completions, true)).rejects.toThrow(/toolcoach: .* nothing for too long/),
    ]);
  });
});

test("the URL of an API's route stands for its base", async () => {
  const upstream = await scriptedServer();
  const flags = ["--upstream", `${upstream.url}/chat/completions/`, "--port", "0", "--store", temporaryFolder()];
  const [url] = await startCommand(["serve", ...flags]).prints(/http:\S+\/v1/);
  await rawRequest({ url }, {});
  expect(upstream.requests).toMatchObject([{ path: "/v1/models" }]);
});

test("mistakes on the command line are named", async () => {
  const { upstream, gateway } = await setUp();
  const serve = (...flags) => startCommand(["serve", "--store", gateway.store, ...flags]).ended;
  const refusal = (words) => ({ code: 1, stderr: expect.stringContaining(words) });
  expect(await serve("--upstream", "127.0.0.1/v1")).toMatchObject(refusal("must be an http or https URL"));
  expect(await serve("--upstream", upstream.url, "--port", new URL(gateway.url).port)).toMatchObject(
    refusal("it is in use"),
  );
});

test("each real client completes a tool loop, streaming and not", async () => {
  const { upstream, gateway } = await setUp();
  for (const [name, runLoop] of Object.entries(CLIENTS)) {
    for (const stream of [false, true]) {
      upstream.steps.push({ calls: [HOPELESS] }, { calls: [STRINGIFIED] });
      const execute = vi.fn(() => "ran");
      expect(await runLoop({ origin: new URL(gateway.url).origin, fetch, stream, execute }), name).toBe("Done.");
      expect(execute.mock.calls, name).toEqual([["read_files", { paths: ["é.md"] }]]);
      expect(resultsIn(upstream.requests.at(-1)), name).toHaveLength(1);
    }
  }
});

test.runIf(process.env.TOOLCOACH_TEST_PYTHON).each(["whole", "stream"])(
  "the Python client completes a tool loop: %s",
  async (mode) => {
    const { upstream, gateway } = await setUp([{ calls: [HOPELESS] }, { calls: [STRINGIFIED] }]);
    const script = fileURLToPath(new URL("tool_loop.py", import.meta.url));
    const { stdout } = await run(process.env.TOOLCOACH_TEST_PYTHON, [
      script,
      gateway.url,
      mode,
      JSON.stringify(REQUEST),
    ]);
    expect(JSON.parse(stdout)).toEqual({ ran: [{ paths: ["é.md"] }], text: "Done." });
    expect(resultsIn(upstream.requests[2]).map((result) => result.text)).toEqual([
      expect.stringMatching(/^<repair_note>.*\nran$/s),
    ]);
    expect(upstream.requests[2].text).not.toContain("toolcoach");
  },
);
