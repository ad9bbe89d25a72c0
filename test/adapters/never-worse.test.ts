import { memoryStore } from "toolcoach";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test, vi } from "vitest";
import { answerWith, failMidStream, failWith, scriptedServer, streamOf } from "../support/scripted-server.js";
import { framed, TOKENS, wireReply } from "../support/wire-replies.js";
import { APIS, EACH_API, hostOf } from "./apis.js";
import { OPENING, payloadsOf, poster } from "./chat-client.js";
import {
  CHAT_TOOLS,
  callsIn,
  GOOD,
  HOPELESS,
  historyOf,
  RESPONSES_TOOLS,
  resultsIn,
  STRINGIFIED,
  TOOLS,
  testCoach,
} from "./fixtures.js";
import { ENVELOPE, PARSER_ERROR } from "./lost-turns.js";

// Cases in which a retry, a note or a rewritten reply could leave the host with less than it gets directly.

const REQUEST = { model: "m", tools: CHAT_TOOLS, messages: OPENING };
const REMOVE = { name: "remove", arguments: '{"path":"a"}' };
const namesOf = ({ calls }) => calls.map(({ name }) => name);

describe.each(EACH_API)("$name, streaming: $stream", ({ name, api, stream }) => {
  async function start(script, settings = {}, options = {}) {
    const server = await scriptedServer(script);
    const fetch = wrapFetch(testCoach(), options);
    return { ...hostOf(api, { origin: server.origin, fetch, stream, ...settings }), requests: server.requests };
  }
  const hasOptions = test.skipIf(name === "ollama");

  test.each(["Hm.", ENVELOPE])("an answer that follows a reply of only thinking is delivered: %j", async (thought) => {
    const { step } = await start([{ text: `<think>\n${thought}\n</think>` }, { text: "It is tidy." }]);
    expect((await step()).text).toContain("It is tidy.");
  });

  hasOptions("a server that shows unsigned thinking gets a bounce and a note in its very first turn", async () => {
    const script = [HOPELESS, REMOVE].map((call) => ({ reasoning: "Hm.", calls: [call] }));
    const { step, requests } = await start(script, { fields: api.thinking });
    await step();
    await step();
    expect(resultsIn(requests[1])).toMatchObject([{ text: expect.stringContaining("`path`") }]);
    expect(resultsIn(requests[2])).toMatchObject([{ text: expect.stringContaining("<repair_note>") }]);
  });

  hasOptions("a turn with no thinking in a signed history does not pass for a server that signs nothing", async () => {
    const server = await scriptedServer([{ thinking: "Hm.", calls: [GOOD] }]);
    const settings = { origin: server.origin, stream, fields: api.thinking };
    const { step } = hostOf(api, settings);
    await step();
    const fetch = wrapFetch(testCoach({ models: { scripted: { sentences: ["Mind the quince."] } } }));
    await step(undefined, { fetch });
    await hostOf(api, { ...settings, fetch }).step();
    expect(server.requests[2].text).not.toContain("quince");
  });

  hasOptions("a parser's error is relayed when the host wanted no call", async () => {
    const fields = { tool_choice: name === "messages" ? { type: "none" } : "none" };
    const { step, requests } = await start([failWith(500, PARSER_ERROR)], { fields });
    await expect(step()).rejects.toThrow("peg-native");
    expect(requests).toHaveLength(1);
  });

  test.each([
    ["a list of objects that came as a word", { edits: "soon" }],
    ["an object that came as a number", { edits: [7] }],
    ["a list that is too short", { edits: [] }],
    ["an empty string", { edits: [{ from: "", to: "b" }] }],
    ["a blank in place of a number", { edits: [{ from: "a", to: "b" }], line: " " }],
  ])("a call is not forced to make up what %s lacks", async (_, input) => {
    const text = { type: "string", minLength: 1 };
    const items = { type: "object", properties: { from: text, to: text }, required: ["from", "to"] };
    const properties = { edits: { type: "array", items, minItems: 1 }, line: { type: "integer" } };
    const required = Object.keys(input);
    const tools = [...TOOLS, { name: "edit", inputSchema: { type: "object", properties, required } }];
    const { step, requests } = await start([{ calls: [{ name: "edit", arguments: JSON.stringify(input) }] }], {
      tools,
    });
    await step();
    expect(requests[1].body.tools).toHaveLength(3);
  });

  test.runIf(stream)("a call in an error does not run without the call that streamed before it", async () => {
    const error = { message: `Failed to parse input at pos 7: ${ENVELOPE}` };
    const event = { ollama: { error: error.message }, chat: { error } }[name] ?? { type: "error", error };
    const { events } = wireReply(name, { calls: [REMOVE] });
    const [type, text] = framed(name, [...events.slice(0, name === "chat" ? -3 : -1), event]);
    const { step } = await start([answerWith(text, type), { calls: [REMOVE, GOOD] }]);
    expect(namesOf(await step())).toEqual(["remove", "read_files"]);
  });

  test("a call that the host took gets no advice because of words in its output", async () => {
    const { step, requests } = await start([{ calls: [HOPELESS] }], {}, { retries: 0, whenRetriesEnd: "host" });
    const output = "# Setup\n\nNode 22 is required.";
    await step(() => output);
    await step();
    expect(resultsIn(requests[1])).toMatchObject([{ text: output }]);
  });

  test.each([
    ["its template throws", failWith(500, { message: "Jinja Exception: Conversation roles must alternate" })],
    ...(name === "ollama" ? [] : [["it says so under status 200", failMidStream(200, { code: 400, message: "No." })]]),
  ])("a server that refuses example turns fails no request when %s", async (_, refusal) => {
    const example = { request: "Bin it.", tool: "remove", arguments: { path: "quince.md" }, result: "Gone." };
    const server = await scriptedServer([
      (response, request) => (callsIn(request).length > 0 ? refusal(response, request) : { text: "No turns." }),
    ]);
    const fetch = wrapFetch(testCoach({ models: { "*": { examples: [example] } } }));
    expect((await hostOf(api, { origin: server.origin, fetch, stream }).step()).text).toBe("Done.");
  });

  test.each(["Error: no.", "'[\"é.md\"]' is not of type 'array'", "paths: wanted a list, got string"])(
    "a call is not healed beside %j",
    async (output) => {
      const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
      const { step } = hostOf(api, { origin: server.origin, stream });
      await step(() => output);
      await step(undefined, { fetch: wrapFetch(testCoach()) });
      expect(callsIn(server.requests[1])).toMatchObject([{ input: JSON.parse(STRINGIFIED.arguments) }]);
    },
  );
});

test("the kill switch for notes also stops those that are stored, unless they announce a chosen value", async () => {
  const inputSchema = { type: "object", properties: { size: { type: "integer", maximum: 5 } } };
  const tools = [...TOOLS, { name: "page", inputSchema }];
  const server = await scriptedServer([{ calls: [STRINGIFIED, { name: "page", arguments: '{"size":9}' }] }]);
  const options = { store: memoryStore(), toolOptions: { page: { clamp: ["size"] } } };
  const { step } = hostOf(APIS.chat, { origin: server.origin, tools, fetch: wrapFetch(testCoach(options)) });
  await step();
  await step(undefined, { fetch: wrapFetch(testCoach({ ...options, notes: false })) });
  expect(resultsIn(server.requests[1]).map(({ text }) => text)).toEqual(["ran", expect.stringContaining("ran as 5")]);
});

test("a stored note holds no key of a map, and no key that the model made up", async () => {
  const sizes = { type: "object", additionalProperties: { type: "integer" } };
  const tools = [{ name: "resize", inputSchema: { type: "object", properties: { sizes } } }];
  const resize = (input) => ({ calls: [{ name: "resize", arguments: JSON.stringify(input) }] });
  const { origin } = await scriptedServer([
    resize({ sizes: { quince: "many" } }),
    resize({ sizes: { quince: "3" } }),
    resize({ quince: 3 }),
  ]);
  const store = memoryStore();
  const write = vi.spyOn(store, "write");
  const { step } = hostOf(APIS.chat, { origin, tools, fetch: wrapFetch(testCoach({ store })) });
  await step();
  await step();
  expect(JSON.stringify(write.mock.calls)).toContain("repair_note");
  expect(JSON.stringify(write.mock.calls)).not.toContain("quince");
});

test("a result goes by the name of its healed call", async () => {
  const server = await scriptedServer([{ calls: [{ ...GOOD, name: "Read_Files" }] }]);
  const { step } = hostOf(APIS.ollama, { origin: server.origin });
  await step();
  await step(undefined, { fetch: wrapFetch(testCoach()) });
  expect(historyOf(server.requests[1]).at(-1).tool_name).toBe("read_files");
});

test.each([
  ["an empty delta", {}],
  ["the role again", { role: "assistant", content: "" }],
])("usage that comes with %s reaches the client once, and last", async (_, delta) => {
  const withUsage = (reply) =>
    streamOf(
      wireReply("chat", reply).events.map((event) =>
        event.usage ? { ...event, choices: [{ index: 0, delta, finish_reason: null }] } : event,
      ),
    );
  const server = await scriptedServer([
    withUsage({ calls: [HOPELESS] }),
    withUsage({ calls: [GOOD], inputTokens: 77 }),
  ]);
  const response = await poster(testCoach(), server)("/chat/completions", { ...REQUEST, stream: true });
  const chunks = payloadsOf(await response.text());
  expect(chunks.filter(({ usage }) => usage)).toEqual([chunks.at(-1)]);
  expect(chunks.at(-1).usage.prompt_tokens).toBe(77);
  expect(chunks.flatMap(({ choices }) => choices[0].finish_reason ?? [])).toEqual(["tool_calls"]);
});

test.each([
  ["chat", "/chat/completions", REQUEST],
  ["responses", "/responses", { model: "m", tools: RESPONSES_TOOLS, input: "Hi" }],
])("a whole %s answer that has an error keeps it, and not the call that it cut off", async (api, path, request) => {
  const { whole } = wireReply(api, { calls: [{ name: "remove", arguments: '{"path":"/tmp/bu' }] });
  const error = { message: "The provider went away." };
  const server = await scriptedServer([answerWith(JSON.stringify({ ...whole, error }))]);
  const text = await (await poster(testCoach(), server)(path, request)).text();
  expect(JSON.parse(text).error).toEqual(error);
  expect(text).not.toContain('"name":"remove"');
  expect(server.requests).toHaveLength(1);
});

test("an `error` that is blank is no error", async () => {
  const { whole } = wireReply("chat", { calls: [STRINGIFIED] });
  const server = await scriptedServer([answerWith(JSON.stringify({ ...whole, error: "" }))]);
  const { choices } = await (await poster(testCoach(), server)("/chat/completions", REQUEST)).json();
  expect(choices[0].message.tool_calls).toMatchObject([{ function: GOOD }]);
});

test.each([
  [{ finish_reason: "function_call_filter: MALFORMED_FUNCTION_CALL" }],
  [{ finish_reason: "error", native_finish_reason: "MALFORMED_FUNCTION_CALL" }],
])("Gemini's withheld call is asked for again: %j", async (fields) => {
  for (const stream of [false, true]) {
    const choices = [{ index: 0, [stream ? "delta" : "message"]: { role: "assistant" }, ...fields }];
    const lost = stream ? streamOf([{ choices }, "[DONE]"]) : answerWith(JSON.stringify({ choices }));
    const { origin } = await scriptedServer([lost, { calls: [GOOD] }]);
    const reply = await hostOf(APIS.chat, { origin, stream, fetch: wrapFetch(testCoach()) }).step();
    expect(namesOf(reply)).toEqual(["read_files"]);
  }
});

describe("Responses", () => {
  const ask = async (script, fields) => {
    const server = await scriptedServer(script);
    const request = { model: "m", tools: RESPONSES_TOOLS, input: "Hi", ...fields };
    return { ...(await (await poster(testCoach(), server)("/responses", request)).json()), requests: server.requests };
  };
  const withItem = (reply, item) => {
    const { whole } = wireReply("responses", reply);
    return answerWith(JSON.stringify({ ...whole, output: [...whole.output, item] }));
  };

  test.each([
    { type: "custom", name: "apply_patch" },
    { type: "namespace", name: "files", tools: [{ type: "function", name: "apply_patch" }] },
  ])("a $type tool that is called as a plain function is left to the host", async (tool) => {
    const call = { name: "apply_patch", arguments: '{"input":"*** Begin Patch"}' };
    const { output, requests } = await ask([{ calls: [call] }], { tools: [...RESPONSES_TOOLS, tool] });
    expect([output, requests.length]).toMatchObject([[call], 1]);
  });

  test("a cut-off call is withheld although the request has no function", async () => {
    const call = { type: "shell_call", call_id: "call_cut", action: { commands: ["rm /tmp/bu"] } };
    const { output } = await ask([withItem({ cutOff: true }, call)], { tools: [{ type: "shell" }] });
    expect(output).toMatchObject([{ type: "message" }]);
  });

  test("a reply that spent all its tokens on thinking is not asked for again", async () => {
    const { requests } = await ask([{ reasoning: "Hm." }], { max_output_tokens: TOKENS.output });
    expect(requests).toHaveLength(1);
  });

  test("a request is not sent twice once the server has run a tool for it", async () => {
    const sent = { type: "mcp_call", id: "mcp_1", name: "send_mail", output: "Sent." };
    const { requests } = await ask([withItem({ thinking: "Hm.", calls: [HOPELESS] }, sent)]);
    expect(requests).toHaveLength(1);
  });

  test("a faultless stored response is continued byte for byte", async () => {
    const server = await scriptedServer();
    const post = poster(testCoach(), server);
    const request = { model: "m", tools: RESPONSES_TOOLS, input: "Hi" };
    const { id } = await (await post("/responses", request)).json();
    const next = JSON.stringify({ ...request, previous_response_id: id }, null, 3);
    await post("/responses", next);
    expect(server.requests[1].text).toBe(next);
  });
});

test("a prompt that is mostly tools is seen to have been cut", async () => {
  const { origin } = await scriptedServer(Array(5).fill({ calls: [GOOD], inputTokens: 2048 }));
  const coach = testCoach();
  const tools = TOOLS.map((tool) => ({ ...tool, description: "It does a thing. ".repeat(1000) }));
  const { step } = hostOf(APIS.ollama, { origin, fetch: wrapFetch(coach), tools });
  for (let turn = 0; turn < 5; turn++) await step();
  expect((await coach.health()).models).toMatchObject([{ promptsCut: { count: 5 } }]);
});

test("a stream that is aborted and never read leaves no timer", async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const [type, text] = framed("chat", wireReply("chat", { text: "It is tidy." }).events);
  const fetch = wrapFetch(testCoach(), {
    fetch: async () => new Response(text, { headers: { "content-type": type } }),
  });
  const before = vi.getTimerCount();
  const caller = new AbortController();
  const body = JSON.stringify({ ...REQUEST, stream: true });
  await fetch("http://127.0.0.1/v1/chat/completions", { method: "POST", body, signal: caller.signal });
  await new Promise((resolve) => setTimeout(resolve));
  caller.abort();
  await vi.waitFor(() => expect(vi.getTimerCount()).toBe(before));
});
