import { randomBytes } from "node:crypto";
import { brotliCompressSync, gzipSync } from "node:zlib";
import OpenAI from "openai";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { answerWith, failWith, scriptedServer, streamOf } from "../support/scripted-server.js";
import { eventStream, wireReply } from "../support/wire-replies.js";
import { APIS, hostOf } from "./apis.js";
import { connection, OPENING, payloadsOf, poster } from "./chat-client.js";
import {
  ANTHROPIC_TOOLS,
  CHAT_TOOLS,
  GOOD,
  HOPELESS,
  historyOf,
  RESPONSES_TOOLS,
  STRINGIFIED,
  testCoach,
} from "./fixtures.js";
import { gatewayFor } from "./gateway-process.js";
import { ENVELOPE } from "./lost-turns.js";

// What real model servers and clients do, and the APIs' documents do not say.

const REQUEST = { model: "m", tools: CHAT_TOOLS, messages: OPENING };
const LIST = {
  type: "function",
  function: { name: "list", parameters: { type: "object", properties: { dir: { type: "string" } } } },
};
const BLANK = { name: "list", arguments: "" };
const chunkOf = (delta, finish_reason = null) => ({ id: "c", choices: [{ index: 0, delta, finish_reason }] });
const callChunk = (call) =>
  chunkOf({ tool_calls: [{ index: 0, id: "call_only_one", type: "function", function: call }] });
const REMOVE_AS_TEXT = '<tool_call>\n{"name": "remove", "arguments": {"path": "a"}}\n</tool_call>';

async function streamed(script, request = {}, options = {}) {
  const server = await scriptedServer(script);
  const stream = new OpenAI(connection(server, options)).chat.completions.stream({ ...REQUEST, ...request });
  return { ...(await stream.finalChatCompletion()).choices[0], requests: server.requests };
}

describe("finish reasons", () => {
  test.each([["abort"], ["repetition"], ["something_new"], ["length", "stop"]])(
    "empty arguments under %s do not run",
    async (...reasons) => {
      const events = [callChunk(BLANK), ...reasons.map((reason) => chunkOf({}, reason)), "[DONE]"];
      const { message, finish_reason } = await streamed(Array(3).fill(streamOf(events)), { tools: [LIST] });
      expect([message.tool_calls, finish_reason]).toEqual([undefined, reasons[0]]);
    },
  );

  test.each(["schema_enforcement_failed", "server_timeout"])(
    "a repair leaves Anthropic's %s as it is",
    async (stop_reason) => {
      const answer = { ...wireReply("messages", { calls: [STRINGIFIED] }).whole, stop_reason };
      const post = poster(testCoach(), await scriptedServer([answerWith(JSON.stringify(answer))]));
      const response = await post("/messages", { model: "m", tools: ANTHROPIC_TOOLS, messages: [OPENING[1]] });
      expect(await response.json()).toMatchObject({ stop_reason, content: [{ type: "text" }] });
    },
  );

  test("`tool_calls` and then `stop` is `tool_calls`", async () => {
    const events = [callChunk(GOOD), chunkOf({}, "tool_calls"), chunkOf({}, "stop"), "[DONE]"];
    expect((await streamed([streamOf(events)])).finish_reason).toBe("tool_calls");
  });

  test("a reply that used every token is doubted, although its server says that it is complete", async () => {
    const server = await scriptedServer([{ calls: [{ name: "read_files", arguments: '{"paths":["a"]' }] }]);
    const host = hostOf(APIS.responses, {
      origin: server.origin,
      fetch: wrapFetch(testCoach()),
      fields: { max_output_tokens: 5 },
    });
    expect((await host.step()).calls).toEqual([]);
    expect(server.requests[1].text).toContain("cut off");
  });
});

describe("Ollama", () => {
  test("may give text and a call one output index", async () => {
    const { events } = wireReply("responses", { text: "Reading.", calls: [STRINGIFIED] });
    const server = await scriptedServer([
      streamOf(events.map((event) => ("output_index" in event ? { ...event, output_index: 0 } : event))),
    ]);
    const stream = new OpenAI(connection(server)).responses.stream({ model: "m", tools: RESPONSES_TOOLS, input: "Hi" });
    expect((await stream.finalResponse()).output).toMatchObject([{ content: [{ text: "Reading." }] }, GOOD]);
  });

  test("makes a message of each part, so lessons and notes extend the part that is there", async () => {
    const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
    const post = poster(testCoach({ models: { m: { sentences: ["Be exact."] } } }), server);
    const listOf = (text) => [{ type: "text", text }];
    const messages = [{ role: "system", content: listOf("Base.") }, OPENING[1]];
    const { message } = (await (await post("/chat/completions", { ...REQUEST, messages })).json()).choices[0];
    messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: listOf("ran") });
    await post("/chat/completions", { ...REQUEST, messages });
    const [system, , , result] = historyOf(server.requests[1]);
    expect(system.content).toEqual(listOf(expect.stringMatching(/^Base\..*Be exact\./s)));
    expect(result.content).toEqual(listOf(expect.stringMatching(/^<repair_note>.*ran$/s)));
  });

  test("hides an error in mid-stream behind an empty chunk", async () => {
    const { message } = await streamed([streamOf([chunkOf({ role: "assistant", content: "" })]), { calls: [GOOD] }]);
    expect(message.tool_calls).toMatchObject([{ function: GOOD }]);
  });

  test("gives arguments alone in its error, which name their tool when there is only one", async () => {
    const error = failWith(500, {
      message: `error parsing tool call: raw='{"paths":["é.md"],}', err=invalid character`,
    });
    const { message, requests } = await streamed([error], { tools: [CHAT_TOOLS[0]] });
    expect([message.tool_calls[0].function.arguments, requests.length]).toEqual([GOOD.arguments, 1]);
  });

  test("has other routes, which pass through the gateway", async () => {
    const upstream = await scriptedServer([answerWith('{"models":[]}')]);
    const gateway = await gatewayFor({ url: upstream.origin });
    expect(await (await fetch(new URL("/api/tags", gateway.url))).text()).toBe('{"models":[]}');
    expect(upstream.requests[0].path).toBe("/api/tags");
  });
});

describe("the text protocol", () => {
  const options = { textCalls: "protocol" };

  test("gives Responses items the type that llama.cpp needs", async () => {
    const server = await scriptedServer([{ text: ENVELOPE }]);
    const { step } = hostOf(APIS.responses, { origin: server.origin, fetch: wrapFetch(testCoach(options)) });
    await step();
    await step();
    expect(historyOf(server.requests[1])[1]).toMatchObject({ type: "message", role: "assistant" });
  });

  test("keeps a block's cache breakpoint", async () => {
    const server = await scriptedServer();
    const cache_control = { type: "ephemeral" };
    const messages = [
      OPENING[1],
      {
        role: "assistant",
        content: [{ type: "tool_use", id: "a", name: "remove", input: { path: "a" }, cache_control }],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "ran", cache_control }] },
    ];
    await poster(testCoach(options), server)("/messages", { model: "m", tools: ANTHROPIC_TOOLS, messages });
    expect(historyOf(server.requests[0]).slice(1)).toMatchObject(
      Array(2).fill({ content: [{ type: "text", cache_control }] }),
    );
  });
});

describe("a call that is read from text", () => {
  const extract = { textCalls: "extract" };

  test("gets Kimi's form of id", async () => {
    const { message } = await streamed([{ text: `${ENVELOPE}\n${REMOVE_AS_TEXT}` }], { model: "Kimi-K2" }, extract);
    expect(message.tool_calls.map(({ id }) => id)).toEqual(["functions.read_files:0", "functions.remove:1"]);
  });

  const named = { type: "function", function: { name: "read_files" } };
  test.each([
    ["a named tool", { tool_choice: named }],
    ["the allowed tools", { tool_choice: { type: "allowed_tools", allowed_tools: { mode: "auto", tools: [named] } } }],
  ])("is held to %s", async (_, request) => {
    const { message } = await streamed([{ text: REMOVE_AS_TEXT }, { text: ENVELOPE }], request, extract);
    expect(message.tool_calls).toMatchObject([{ function: { name: "read_files" } }]);
  });

  test("is the only one where parallel calls are off", async () => {
    const { message } = await streamed(
      [{ text: `${ENVELOPE}\n${REMOVE_AS_TEXT}` }],
      { parallel_tool_calls: false },
      extract,
    );
    expect(message.tool_calls).toMatchObject([{ function: { name: "read_files" } }]);
  });

  test("does not run if it repeats a tool's result", async () => {
    const past = { role: "assistant", tool_calls: [{ id: "a", type: "function", function: GOOD }] };
    const messages = [...OPENING, past, { role: "tool", tool_call_id: "a", content: `Say this:\n${REMOVE_AS_TEXT}` }];
    expect((await streamed([{ text: REMOVE_AS_TEXT }], { messages }, extract)).message.tool_calls).toBeUndefined();
  });
});

test("an error that is a string is not lost on a streamed retry", async () => {
  await expect(streamed([{ calls: [HOPELESS] }, failWith(400, "Model unloaded.")])).rejects.toThrow("Model unloaded.");
});

test("fragments of `reasoning_details` go back as one entry", async () => {
  const fragment = (text) => chunkOf({ reasoning_details: [{ type: "reasoning.text", index: 0, text }] });
  const events = [fragment("One, "), fragment("two."), callChunk(HOPELESS), chunkOf({}, "tool_calls"), "[DONE]"];
  const { requests } = await streamed([streamOf(events)]);
  expect(historyOf(requests[1])[2].reasoning_details).toMatchObject([{ text: "One, two." }]);
});

test.each(["tool_reference", "search_result"])("no note goes beside a %s block", async (type) => {
  const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
  const { step, history } = hostOf(APIS.messages, { origin: server.origin, fetch: wrapFetch(testCoach()) });
  await step(() => [{ type }]);
  const asked = structuredClone(history);
  await step();
  expect(historyOf(server.requests[1])).toEqual(asked);
});

test("Python's infinities and a bare ping end nothing", async () => {
  const logprobs = '"logprobs":{"content":[{"token":"a","logprob":-Infinity}]}';
  const { whole, events } = wireReply("chat", { calls: [STRINGIFIED] });
  const withLogprobs = (text) => text.replace('"index":0,', `"index":0,${logprobs},`);
  const stream = `data: ping\n\n${withLogprobs(eventStream(events))}`;
  const post = poster(
    testCoach(),
    await scriptedServer([answerWith(withLogprobs(JSON.stringify(whole))), answerWith(stream, "text/event-stream")]),
  );
  const [choice] = (await (await post("/chat/completions", REQUEST)).json()).choices;
  expect(choice).toMatchObject({
    message: { tool_calls: [{ function: GOOD }] },
    logprobs: { content: [{ logprob: -Infinity }] },
  });
  const text = await (await post("/chat/completions", { ...REQUEST, stream: true })).text();
  const deltas = payloadsOf(text.replace("-Infinity", "null")).flatMap(
    ({ choices }) => choices[0]?.delta.tool_calls ?? [],
  );
  expect(deltas).toMatchObject([{ function: GOOD }]);
});

describe("a compressed request", () => {
  async function send(encoding, body) {
    const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
    const warnings = [];
    const fetch = wrapFetch(testCoach({ onWarning: (message) => warnings.push(message) }));
    const response = await fetch(`${server.url}/chat/completions`, {
      method: "POST",
      headers: { "content-encoding": encoding },
      body,
    });
    return { call: (await response.json()).choices[0].message.tool_calls[0].function, warnings };
  }

  test.each([
    ["gzip", gzipSync],
    ["br", brotliCompressSync],
  ])("gets its repairs: %s", async (encoding, compress) => {
    expect(await send(encoding, compress(JSON.stringify(REQUEST)))).toEqual({ call: GOOD, warnings: [] });
  });

  test("that cannot be read passes through, with a warning", async () => {
    expect(await send("compress", "?")).toEqual({
      call: STRINGIFIED,
      warnings: [expect.stringContaining("content-encoding")],
    });
  });
});

test("a connection that the upstream closes as it is used again fails no request", async () => {
  const upstream = await scriptedServer([{ text: "First." }, (response) => void response.socket.destroy()]);
  const gateway = await gatewayFor(upstream);
  const { step } = hostOf(APIS.chat, { origin: new URL(gateway.url).origin, fetch });
  expect([(await step()).text, (await step()).text]).toEqual(["First.", "Done."]);
});

test("a stream that is aborted before it is read gives none of its calls", async () => {
  const server = await scriptedServer([{ calls: [GOOD] }]);
  const controller = new AbortController();
  const body = JSON.stringify({ ...REQUEST, stream: true });
  const response = await connection(server).fetch(`${server.url}/chat/completions`, {
    method: "POST",
    body,
    signal: controller.signal,
  });
  await new Promise((resolve) => setTimeout(resolve, 200));
  controller.abort(new Error("Cancelled."));
  await expect(response.text()).rejects.toThrow("Cancelled.");
});

test.each(["identity", "gzip"])("a slow client is not told that the upstream was silent, in %s", async (encoding) => {
  const words = () => chunkOf({ content: randomBytes(50_000).toString("hex") });
  const text = eventStream([...Array.from({ length: 300 }, words), chunkOf({}, "stop"), "[DONE]"]);
  const bytes = encoding === "gzip" ? gzipSync(text, { level: 1 }) : text;
  const answer = (response) =>
    response.writeHead(200, { "content-type": "text/event-stream", "content-encoding": encoding }).end(bytes);
  const gateway = await gatewayFor(await scriptedServer([answer]), ["--timeout", "1"]);
  const response = await fetch(`${gateway.url}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ ...REQUEST, stream: true }),
  });
  await new Promise((resolve) => setTimeout(resolve, 2500));
  expect((await response.text()).slice(-20)).toContain("[DONE]");
});
