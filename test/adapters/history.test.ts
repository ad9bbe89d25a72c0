import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../store/helpers.js";
import { scriptedServer } from "../support/scripted-server.js";
import { chat, OPENING, poster } from "./chat-client.js";
import {
  CHAT_TOOLS,
  callsIn,
  GOOD,
  HOPELESS,
  historyOf,
  resultsIn,
  STRINGIFIED,
  SYSTEM,
  TOOLS,
  testCoach,
} from "./fixtures.js";

const systemOf = (request) =>
  request.body.messages.filter(({ role }) => role === "system").map(({ content }) => content);
const totalsOf = async (coach) => (await coach.health()).models[0];
const pastCall = (id, name, text) => [
  { role: "assistant", content: null, tool_calls: [{ id, type: "function", function: { name, arguments: text } }] },
  { role: "tool", tool_call_id: id, content: "ran" },
];

async function teach(coach, server) {
  const lesson = chat(coach, server, { messages: [{ role: "user", content: "A lesson." }] });
  server.steps.push(...Array(4).fill({ calls: [STRINGIFIED] }));
  for (let round = 0; round < 4; round++) await lesson.step();
}

describe("notes", () => {
  test("and guidance are sent the same way after a restart, and each call is counted once", async () => {
    const store = temporaryFolder();
    const server = await scriptedServer([{ calls: [HOPELESS] }, { calls: [STRINGIFIED] }, { calls: [GOOD] }]);
    const first = testCoach({ store });
    const before = chat(first, server);
    await before.step();
    await before.step("ENOENT: no such file or directory");
    await before.step();
    await first.close();
    const sent = historyOf(server.requests.at(-1));
    expect(resultsIn(server.requests.at(-1))).toMatchObject([
      { text: expect.stringMatching(/^<repair_note>.*\nran$/s) },
      { text: expect.stringMatching(/^<repair_note>.*\nENOENT/s) },
    ]);

    const second = testCoach({ store });
    await chat(second, server, { messages: before.messages }).step();
    expect(historyOf(server.requests.at(-1)).slice(0, sent.length)).toEqual(sent);
    expect(await totalsOf(second)).toMatchObject({ calls: 3, clean: 1, repaired: 1, bounced: 1, extraRequests: 1 });
  });

  test.each([
    ["Sent.", true],
    ["Could not connect. Please try again.", false],
  ])("before %j say that the call is done: %s", async (output, isDone) => {
    for (const steps of [[{ calls: [STRINGIFIED] }], [{ calls: [{ ...GOOD, arguments: "{}" }] }, { calls: [GOOD] }]]) {
      const server = await scriptedServer(steps);
      const { step } = chat(testCoach(), server);
      await step(output);
      await step();
      const [{ text }] = resultsIn(server.requests.at(-1));
      expect([text.startsWith("<repair_note>"), text.includes("do not repeat")]).toEqual([true, isDone]);
    }
  });

  test("follow a conversation to another process and another model", async () => {
    const store = temporaryFolder();
    const server = await scriptedServer([{ calls: [GOOD] }, { calls: [STRINGIFIED] }]);
    const { step, messages } = chat(testCoach({ store }), server);
    await step();
    await step();
    await poster(testCoach({ store }), server)("/chat/completions", { model: "other", tools: CHAT_TOOLS, messages });
    expect(resultsIn(server.requests.at(-1)).map(({ text }) => text.includes("<repair_note>"))).toEqual([false, true]);
  });

  test("a request that is sent again, here or after a restart, settles its calls once", async () => {
    const store = temporaryFolder();
    const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
    const first = testCoach({ store });
    const { messages, step } = chat(first, server);
    await step();
    const resend = (coach) => chat(coach, server, { messages: [...messages] }).step();
    await resend(first);
    const once = await totalsOf(first);
    await Promise.all([resend(first), resend(first)]);
    await first.close();
    const second = testCoach({ store });
    await resend(second);
    expect(once.afterRepair.succeeded).toBe(1);
    expect((await totalsOf(second)).afterRepair.succeeded).toBe(1);
    expect(new Set(server.requests.slice(1).map(({ text }) => text)).size).toBe(1);
  });

  test("stay with their conversation when another has the same opening and call id", async () => {
    const server = await scriptedServer([
      { calls: [{ ...STRINGIFIED, id: "call_0" }] },
      { calls: [{ ...GOOD, id: "call_0" }] },
    ]);
    const coach = testCoach();
    const [ann, bob] = [chat(coach, server), chat(coach, server)];
    for (const conversation of [ann, bob, ann, bob]) await conversation.step();
    expect(server.requests.slice(2).map(({ text }) => text.includes("<repair_note>"))).toEqual([true, false]);
  });

  test("a reply that is generated again, with the same counted id, keeps its own record after a restart", async () => {
    const store = temporaryFolder();
    const id = "functions.read_files:0";
    const server = await scriptedServer([{ calls: [{ ...GOOD, id }] }, { calls: [{ ...STRINGIFIED, id }] }]);
    const histories = [];
    for (let run = 0; run < 2; run++) {
      const coach = testCoach({ store });
      const { messages, step } = chat(coach, server);
      await step();
      await coach.close();
      histories.push(messages);
    }
    for (const messages of histories) await chat(testCoach({ store }), server, { messages }).step();
    const [first, second] = server.requests.slice(2).map(resultsIn);
    expect(first).toMatchObject([{ id, text: "ran" }]);
    expect(second).toEqual([
      { id: expect.stringMatching(/^functions\.read_files:\d+$/), text: expect.stringContaining("<repair_note>") },
    ]);
  });

  test("a named conversation keeps its notes when its opening changes", async () => {
    const server = await scriptedServer([{ calls: [{ ...STRINGIFIED, id: "call_0" }] }]);
    const { messages, step } = chat(testCoach(), server, { headers: { "x-toolcoach-conversation": "c1" } });
    await step();
    messages[0] = { role: "system", content: `${SYSTEM} It is now noon.` };
    await step();
    expect(resultsIn(server.requests[1])[0].text).toContain("<repair_note>");
  });

  test("leave the host's own fields on a result", async () => {
    const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
    const { messages, step } = chat(testCoach(), server);
    await step();
    Object.assign(messages[3], { name: "read_files", opaque: "x" });
    await step();
    expect(server.requests[1].body.messages[3]).toEqual({
      ...messages[3],
      content: expect.stringContaining("<repair_note>"),
    });
  });
});

describe("rules", () => {
  test.each([
    ["unique call ids", { calls: [GOOD] }],
    ["counted call ids", { calls: [{ ...GOOD, id: "call_0" }] }],
    ["prose", { text: "Hello." }],
  ])("a new run of one job gets the rules learnt since, with %s", async (_, reply) => {
    const server = await scriptedServer([reply]);
    const coach = testCoach();
    const monday = chat(coach, server);
    await monday.step();
    await teach(coach, server);
    await monday.step();
    expect(systemOf(server.requests.at(-1))).toEqual([SYSTEM]);

    server.steps.push(reply);
    const tuesday = chat(coach, server);
    await tuesday.step();
    await tuesday.step();
    const [opening, later] = server.requests.slice(-2).map(systemOf);
    expect(opening).toEqual([expect.stringMatching(/^You manage files\.\n\n.+/s)]);
    expect(later).toEqual(opening);
  });

  test("they follow a cached system block in Messages, and the instructions in Responses", async () => {
    const server = await scriptedServer();
    const coach = testCoach();
    await teach(coach, server);
    const post = poster(coach, server);
    const cached = { type: "text", text: SYSTEM, cache_control: { type: "ephemeral" } };
    const [{ name, inputSchema }] = TOOLS;
    await post("/messages", {
      model: "m",
      system: [cached],
      messages: [OPENING[1]],
      tools: [{ name, input_schema: inputSchema }],
    });
    await post("/responses", { model: "m", input: "Hi", tools: [{ type: "function", name, parameters: inputSchema }] });
    const [messages, responses] = server.requests.slice(-2).map(({ body }) => body);
    expect(responses.instructions).toMatch(/JSON/);
    expect(messages.system).toEqual([cached, { type: "text", text: `\n\n${responses.instructions}` }]);
  });
});

describe("healing", () => {
  const wrapped = `${'{"arguments":'.repeat(38)}${GOOD.arguments}${"}".repeat(38)}`;

  test("old bad calls are replaced, hopeless ones become valid JSON, and none is counted", async () => {
    const server = await scriptedServer();
    const coach = testCoach();
    const past = [
      pastCall("a", "Read_Files", wrapped),
      pastCall("b", "remove", '{"path":"/tm'),
      pastCall("c", "no such", "{}"),
    ];
    await chat(coach, server, { messages: [...OPENING, ...past.flat()] }).step();
    expect(callsIn(server.requests[0])).toEqual([
      { id: "a", name: "read_files", input: { paths: ["é.md"] } },
      { id: "b", name: "remove", input: {} },
      { id: "c", name: "no_such", input: {} },
    ]);
    expect((await totalsOf(coach))?.calls ?? 0).toBe(0);
  });

  test.each([
    "Error: limit must be an integer, got string",
    'Validation failed for tool "read_files"',
    "Invalid arguments: expected number, received string",
    "The value that you gave for limit is not valid.",
  ])("a call stays as it was when its result says %s", async (content) => {
    const server = await scriptedServer();
    const [said, result] = pastCall("a", "read_files", '{"paths":[],"limit":"5"}');
    const messages = [...OPENING, said, { ...result, content }];
    await chat(testCoach(), server, { messages: [...messages] }).step();
    expect(server.requests[0].body.messages).toEqual(messages);
  });

  test("broken JSON that the host rejected stays, unless the server refuses it", async () => {
    const refuse = (response) => response.writeHead(400).end('{"error":{"message":"Unterminated string"}}');
    const server = await scriptedServer([refuse]);
    const [said, result] = pastCall("a", "remove", '{"path":"/tm');
    await chat(testCoach(), server, { messages: [...OPENING, said, { ...result, content: "Invalid JSON" }] }).step();
    const sent = server.requests.map(({ body }) => body.messages[2].tool_calls[0].function.arguments);
    expect(sent).toEqual(['{"path":"/tm', "{}"]);
  });

  test("a signed turn that toolcoach never saw is left alone", async () => {
    const server = await scriptedServer();
    const [said, result] = pastCall("a", "read_files", STRINGIFIED.arguments);
    said.tool_calls[0].extra_content = { google: { thought_signature: "sig" } };
    await chat(testCoach(), server, { messages: [...OPENING, said, result] }).step();
    expect(server.requests[0].body.messages[2]).toEqual(said);
  });
});

test("names that a strict server refuses are mapped out and back, without colliding", async () => {
  const tools = ["fs.read", "fs_read", "fs/read"].map((name) => ({ type: "function", function: { name } }));
  const callEach = (_, { body }) => ({
    calls: body.tools.map((tool) => ({ name: tool.function.name, arguments: "{}" })),
  });
  const server = await scriptedServer([callEach]);
  const conversation = chat(testCoach(), server, { tools });
  const { choices } = await conversation.step();
  await conversation.step();
  const sent = server.requests[0].body.tools.map((tool) => tool.function.name);
  expect(new Set(sent.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(3);
  expect(choices[0].message.tool_calls.map((call) => call.function.name)).toEqual(["fs.read", "fs_read", "fs/read"]);
  expect(callsIn(server.requests[1]).map(({ name }) => name)).toEqual(sent);
});

describe("calls written as text", () => {
  const envelope = (call) => `<tool_call>\n{"name": "${call.name}", "arguments": ${call.arguments}}\n</tool_call>`;

  test("in protocol mode tools are withheld, the primer is sent once, and history is text", async () => {
    const server = await scriptedServer([{ text: envelope(HOPELESS) }, { text: `Sorry.\n${envelope(STRINGIFIED)}` }]);
    const conversation = chat(testCoach({ textCalls: "protocol" }), server);
    const { choices } = await conversation.step();
    expect(choices[0].message.tool_calls[0].function).toEqual(GOOD);
    await conversation.step();

    const { body } = server.requests[2];
    expect(body).not.toHaveProperty("tools");
    expect(body.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
    expect(server.requests[1].body.messages[2].content).toContain('"victim"');
    expect(body.messages[0]).toEqual(server.requests[0].body.messages[0]);
    expect(body.messages[0].content).toContain("read_files(");
    expect(body.messages[2].content).toContain(envelope(GOOD));
    expect(body.messages[3].content).toMatch(/<repair_note>.*ran/s);
  });

  test.each([
    ["while extraction is off", { textCalls: "off" }, {}],
    ["when the host asks for no calls", { textCalls: "extract" }, { tool_choice: "none" }],
  ])("%s, the text stays text", async (_, options, fields) => {
    const server = await scriptedServer([{ text: envelope(GOOD) }]);
    const response = await poster(testCoach(options), server)("/chat/completions", {
      model: "m",
      tools: CHAT_TOOLS,
      messages: OPENING,
      ...fields,
    });
    expect((await response.json()).choices[0].message).toEqual({ role: "assistant", content: envelope(GOOD) });
  });
});
