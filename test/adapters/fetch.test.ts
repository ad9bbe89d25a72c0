import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { answerWith, scriptedServer, streamOf } from "../support/scripted-server.js";
import { eventStream, TOKENS, wireReply } from "../support/wire-replies.js";
import { chat, connection, OPENING, payloadsOf, poster } from "./chat-client.js";
import {
  ANTHROPIC_TOOLS,
  CHAT_TOOLS,
  GOOD,
  HOPELESS,
  RESPONSES_TOOLS,
  resultsIn,
  STRINGIFIED,
  testCoach,
} from "./fixtures.js";

const REQUEST = { model: "m", tools: CHAT_TOOLS, messages: OPENING };
const BIG = "12345678901234567891";

describe("what needs no change", () => {
  test("goes both ways byte for byte", async () => {
    const answer = JSON.stringify({ ...wireReply("chat", { calls: [GOOD] }).whole, novel: true }, null, 3);
    const server = await scriptedServer([answerWith(answer)]);
    const sent = JSON.stringify({ ...REQUEST, novel: true }, null, 3);
    expect(await (await poster(testCoach(), server)("/chat/completions", sent)).text()).toBe(answer);
    expect(server.requests[0].text).toBe(sent);
  });

  test.each([
    ["another route", "/embeddings", JSON.stringify(REQUEST), {}],
    ["a request with no tools", "/chat/completions", '{"messages": []}', {}],
    ["a body that is not JSON", "/chat/completions", '{"tools": [', {}],
    ["the kill switch", "/chat/completions", JSON.stringify(REQUEST), { enabled: false }],
    [
      "two tools of one name",
      "/chat/completions",
      JSON.stringify({ ...REQUEST, tools: [CHAT_TOOLS[0], CHAT_TOOLS[0]] }),
      { onWarning() {} },
    ],
  ])("%s passes through", async (_, path, body, options) => {
    const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
    const { choices } = await (await poster(testCoach(options), server)(path, body)).json();
    expect(server.requests[0].text).toBe(body);
    expect(choices[0].message.tool_calls[0].function).toEqual(STRINGIFIED);
  });

  test("a call to a provider's own tool is not judged", async () => {
    const server = await scriptedServer([{ calls: [{ name: "bash", arguments: '{"command":"ls"}' }, HOPELESS] }]);
    const client = new Anthropic({ ...connection(server), baseURL: server.origin });
    const tools = [...ANTHROPIC_TOOLS, { type: "bash_20250124", name: "bash" }];
    const { content } = await client.messages
      .stream({ model: "m", max_tokens: 9, tools, messages: [OPENING[1]] })
      .finalMessage();
    expect(content).toMatchObject([
      { text: expect.stringContaining("`remove` was not run") },
      { name: "bash", input: { command: "ls" } },
    ]);
    expect(server.requests).toHaveLength(1);
  });
});

test("large integers and unknown fields survive a rewrite in both directions", async () => {
  const answer = `{"type":"message","novel":${BIG},"stop_reason":"tool_use","content":[{"type":"tool_use","id":"toolu_first","name":"read_files","input":{"paths":"a","limit":${BIG}},"caller":"x"}]}`;
  const server = await scriptedServer([answerWith(answer)]);
  const post = poster(testCoach(), server);
  const request = (rest) =>
    `{"model":"m","seed":${BIG},"tools":${JSON.stringify(ANTHROPIC_TOOLS)},"messages":[{"role":"user","content":"Hi"}${rest}]}`;
  const repaired = await (await post("/messages", request(""))).text();
  expect(repaired).toContain(`"novel":${BIG}`);
  expect(repaired).toContain(`"input":{"paths":["a"],"limit":${BIG}},"caller":"x"`);

  const said = repaired.slice(repaired.indexOf('"content"'));
  const result = '{"type":"tool_result","tool_use_id":"toolu_first","content":[{"type":"image"}],"cache_control":{}}';
  await post("/messages", request(`,{"role":"assistant",${said},{"role":"user","content":[${result}]}`));
  const { text, body } = server.requests[1];
  expect(text.split(BIG)).toHaveLength(3);
  expect(body.messages[2].content).toMatchObject([
    { cache_control: {}, content: [{ text: expect.stringContaining("<repair_note>") }, { type: "image" }] },
  ]);
});

test("on request a repaired call carries a marker, which no later request takes to the server", async () => {
  const server = await scriptedServer([{ calls: [STRINGIFIED] }, { calls: [STRINGIFIED] }]);
  const coach = testCoach();
  const marked = (await chat(coach, server, { marker: true }).step()).choices[0].message;
  const unmarked = (await chat(coach, server).step()).choices[0].message;
  expect(marked.tool_calls[0].toolcoach).toEqual({ repairs: [{ mode: "jsonStringParse", path: "/paths" }] });
  expect(unmarked.tool_calls[0]).not.toHaveProperty("toolcoach");

  const quoting = { role: "user", content: JSON.stringify(marked) };
  const { toolcoach, ...call } = marked.tool_calls[0];
  const messages = [marked, { tool_calls: [{ toolcoach, ...call }] }, quoting];
  await poster(coach, server)("/chat/completions", JSON.stringify({ messages }, null, 1));
  expect(server.requests[2].body.messages).toEqual([
    { ...marked, tool_calls: [call] },
    { tool_calls: [call] },
    quoting,
  ]);
});

test("a `toolcoach` key in a tool's own input is no marker", async () => {
  const server = await scriptedServer();
  const input = { toolcoach: { repairs: [] } };
  const messages = [{ role: "assistant", content: [{ type: "tool_use", id: "a", name: "note", input }] }];
  await poster(testCoach(), server)("/messages", { messages });
  expect(server.requests[0].body.messages).toEqual(messages);
});

test("a Request object is read like a string body", async () => {
  const server = await scriptedServer([{ calls: [HOPELESS] }, { calls: [STRINGIFIED] }]);
  const request = new Request(`${server.url}/chat/completions`, {
    method: "POST",
    headers: { "idempotency-key": "k" },
    body: JSON.stringify(REQUEST),
  });
  const { choices } = await (await wrapFetch(testCoach())(request)).json();
  expect(choices[0].message.tool_calls[0].function).toEqual(GOOD);
  expect(server.requests.map(({ headers }) => headers["idempotency-key"])).toEqual(["k", undefined]);
});

test("a body over the limit is refused by name", async () => {
  const server = await scriptedServer();
  const response = await poster(testCoach(), server)("/chat/completions", " ".repeat(64 * 1024 * 1024 + 1));
  expect([response.status, (await response.json()).error.message]).toEqual([413, expect.stringContaining("64 MiB")]);
  expect(server.requests).toEqual([]);
});

describe.each([false, true])("retries, streaming: %s", (stream) => {
  const script = () =>
    scriptedServer([
      { text: "First.", calls: [HOPELESS] },
      { text: "Second.", calls: [GOOD] },
    ]);
  const one = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };

  test("leave the usage that of the attempt which is delivered", async () => {
    const { completions } = new OpenAI(connection(await script())).chat;
    const completion = await (stream ? completions.stream(REQUEST).finalChatCompletion() : completions.create(REQUEST));
    expect(completion.usage).toMatchObject({ prompt_tokens: one.input_tokens, completion_tokens: one.output_tokens });
    expect(completion.choices[0].message.content).toBe(stream ? "First.\n\nSecond." : "Second.");

    const { responses } = new OpenAI(connection(await script()));
    const asked = { model: "m", tools: RESPONSES_TOOLS, input: "Hi" };
    expect((await (stream ? responses.stream(asked).finalResponse() : responses.create(asked))).usage).toMatchObject(
      one,
    );

    const server = await script();
    const { messages } = new Anthropic({ ...connection(server), baseURL: server.origin });
    const sent = { model: "m", max_tokens: 9, tools: ANTHROPIC_TOOLS, messages: [OPENING[1]] };
    expect((await (stream ? messages.stream(sent).finalMessage() : messages.create(sent))).usage).toMatchObject(one);
  });

  test.each([
    ["/chat/completions", REQUEST],
    ["/responses", { model: "m", tools: RESPONSES_TOOLS, input: "Hi" }],
    ["/messages", { model: "m", tools: ANTHROPIC_TOOLS, messages: [OPENING[1]] }],
  ])("report their cost beside it: %s", async (path, request) => {
    const text = await (await poster(testCoach(), await script())(path, { ...request, stream })).text();
    const otherAttempts = { count: 1, inputTokens: TOKENS.input, outputTokens: TOKENS.output };
    expect(text).toContain(`"toolcoach":${JSON.stringify({ otherAttempts })}`);
  });

  test("a retry that the server refuses gives the client the server's error", async () => {
    const refuse = (response) => response.writeHead(429).end('{"error":{"message":"Slow down."}}');
    const { completions } = new OpenAI(connection(await scriptedServer([{ calls: [HOPELESS] }, refuse]))).chat;
    await expect(
      stream ? completions.stream(REQUEST).finalChatCompletion() : completions.create(REQUEST),
    ).rejects.toThrow("Slow down.");
  });

  test("a stored response is continued from the attempt that was delivered", async () => {
    const last = wireReply("responses", { calls: [STRINGIFIED] });
    const server = await scriptedServer([
      { calls: [HOPELESS] },
      stream ? streamOf(last.events) : answerWith(JSON.stringify(last.whole)),
    ]);
    const { responses } = new OpenAI(connection(server));
    const asked = { model: "m", tools: RESPONSES_TOOLS, input: "Hi" };
    const { id, output } = await (stream ? responses.stream(asked).finalResponse() : responses.create(asked));
    const input = [{ type: "function_call_output", call_id: output[0].call_id, output: "ran" }];
    await responses.create({ ...asked, previous_response_id: id, input });
    expect(server.requests[2].body).toMatchObject({
      previous_response_id: last.whole.id,
      input: [{ output: expect.stringContaining("<repair_note>") }],
    });
  });
});

test.each([
  ["previous_response_id", (id) => ({ previous_response_id: id ?? "resp_before" })],
  ["conversation", () => ({ conversation: "conv_1" })],
])("under %s there is no retry, and the server gets a result for each call that it holds", async (_, held) => {
  const text = `<tool_call>\n{"name": "remove", "arguments": {"path": "a"}}\n</tool_call>`;
  const server = await scriptedServer([{ calls: [{ ...HOPELESS, id: "call_bad" }, STRINGIFIED] }, { text }]);
  const { responses } = new OpenAI(connection(server, { textCalls: "extract" }));
  let [id, input] = [undefined, "Hi"];
  for (let turn = 0; turn < 3; turn++) {
    const response = await responses.create({ model: "m", tools: RESPONSES_TOOLS, ...held(id), input });
    id = response.id;
    input = response.output.flatMap(({ call_id }) =>
      call_id ? { type: "function_call_output", call_id, output: "ran" } : [],
    );
  }
  expect(server.requests).toHaveLength(3);
  expect(resultsIn(server.requests[1])).toMatchObject([
    { id: "call_bad", text: "This call was not run." },
    { text: expect.stringMatching(/^<repair_note>.*ran$/s) },
  ]);
  expect(server.requests[2].body.input).toMatchObject([{ role: "user", content: expect.stringContaining("ran") }]);
});

test("a Responses stream with no output indexes is still judged", async () => {
  const { events } = wireReply("responses", { text: "Reading.", calls: [STRINGIFIED] });
  const server = await scriptedServer([streamOf(events.map(({ output_index, ...event }) => event))]);
  const stream = new OpenAI(connection(server)).responses.stream({ model: "m", tools: RESPONSES_TOOLS, input: "Hi" });
  expect((await stream.finalResponse()).output).toMatchObject([{ content: [{ text: "Reading." }] }, GOOD]);
});

test("with retries off, the turn ends with the reason, and the model reads it next time", async () => {
  const server = await scriptedServer([{ calls: [HOPELESS] }]);
  const conversation = chat(testCoach(), server, { retries: 0 });
  const { choices } = await conversation.step();
  expect(server.requests).toHaveLength(1);
  expect(choices[0]).toMatchObject({
    finish_reason: "stop",
    message: { content: expect.stringContaining("was not run") },
  });
  await conversation.step();
  expect(server.requests[1].body.messages[2].content).toContain("path");
  expect(() => wrapFetch(testCoach(), { retries: Number.POSITIVE_INFINITY })).toThrow("retries must be");
});

describe("Chat Completions streams", () => {
  const A = '{"path":"a"}';
  const B = '{"path":"b"}';
  const part = (index, id, name, text) => ({ index, id, function: { name, arguments: text } });
  const none = undefined;
  const chunkOf = (delta, finish_reason = null) => ({ id: "c", choices: [{ index: 0, delta, finish_reason }] });

  test.each([
    [
      "absent indexes",
      [part(none, "x", "remove", '{"pa'), part(none, none, none, 'th":"a"}'), part(none, "y", "remove", B)],
      [A, B],
    ],
    ["one index for all", [part(0, "x", "remove", A), part(0, "y", "remove", B)], [A, B]],
    ["one index and no ids", [part(0, none, "remove", A), part(0, none, "remove", ""), part(0, none, none, B)], [A, B]],
    [
      "indexes that skip and interleave",
      [part(1, "x", "remove", "{"), part(5, "y", "remove", B), part(1, none, none, A.slice(1))],
      [A, B],
    ],
    ["a new id on every delta", [part(0, "x", "remove", "{"), part(0, "y", none, A.slice(1))], [A]],
    ["a split name", [part(0, "x", "rem", ""), part(0, none, "ove", A)], [A]],
    ["a repeated name", [part(0, "x", "remove", "{"), part(0, "x", "remove", A.slice(1))], [A]],
    [
      "arguments resent whole",
      [part(0, "x", "remove", "{"), part(0, none, none, A.slice(1)), part(0, "x", "remove", A)],
      [A],
    ],
    ["arguments resent as they grow", [part(0, "x", "remove", '{"pa'), part(0, none, none, A)], [A]],
    ["arguments as an object", [part(0, "x", "remove", { path: "a" })], [A]],
  ])("absorb %s, with no role or finish reason", async (_, deltas, expected) => {
    const server = await scriptedServer([
      streamOf([...deltas.map((delta) => chunkOf({ tool_calls: [delta] })), "[DONE]"]),
    ]);
    const { choices } = await new OpenAI(connection(server)).chat.completions.stream(REQUEST).finalChatCompletion();
    expect(choices[0].message.tool_calls.map((call) => call.function)).toMatchObject(
      expected.map((text) => ({ name: "remove", arguments: text })),
    );
    expect(choices[0].finish_reason).toBe("tool_calls");
  });

  test("pass prose on before the reply ends", async () => {
    const hang = (response) => void response.writeHead(200).write(eventStream([chunkOf({ content: "One moment, " })]));
    const post = poster(testCoach({ textCalls: "extract" }), await scriptedServer([hang]));
    const reader = (await post("/chat/completions", { ...REQUEST, stream: true })).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toContain("One moment,");
    await reader.cancel();
  });

  test("that stop short give an error, and not the call that they held", async () => {
    const server = await scriptedServer([streamOf([chunkOf({ tool_calls: [part(0, "x", "remove", A)] })])]);
    const text = await (await poster(testCoach(), server)("/chat/completions", { ...REQUEST, stream: true })).text();
    expect(text).not.toContain("remove");
    expect(payloadsOf(text).at(-1).error.message).toContain("ended before the reply was complete");
  });

  test("judge each of several choices", async () => {
    const choices = [HOPELESS, STRINGIFIED].map((call, index) => ({
      index,
      delta: { tool_calls: [part(0, `c${index}`, call.name, call.arguments)] },
      finish_reason: "tool_calls",
    }));
    const server = await scriptedServer([streamOf([{ id: "c", choices }, "[DONE]"])]);
    const completion = await new OpenAI(connection(server)).chat.completions
      .stream({ ...REQUEST, n: 2 })
      .finalChatCompletion();
    expect(completion.choices).toMatchObject([
      { finish_reason: "stop", message: { content: expect.stringContaining("was not run") } },
      { finish_reason: "tool_calls", message: { tool_calls: [{ function: GOOD }] } },
    ]);
  });
});
