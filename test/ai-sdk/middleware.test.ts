import { once } from "node:events";
import { memoryStore } from "toolcoach";
import { toolcoachMiddleware } from "toolcoach/ai-sdk";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { scriptedServer } from "../support/scripted-server.js";
import { eventStream, wireReply } from "../support/wire-replies.js";
import { coachWith, converse, hosts, modelOn, read, toolMessages } from "./host.js";

const quoted = { calls: [read('{"paths":["a"],"limit":"42"}')] };
const hopeless = { calls: [read('{"paths":null}')] };
const repaired = { paths: ["a"], limit: 42 };
const user = (content) => ({ role: "user", content });

describe.each(hosts)("AI SDK $major, $mode", (host) => {
  async function start(script, coachOptions = {}, options = {}) {
    const server = await scriptedServer(script);
    const coach = coachWith(coachOptions);
    const model = modelOn(host, server, coach, options);
    return { server, coach, requests: server.requests, run: (settings = {}) => converse(host, model, settings) };
  }

  it("asks approval for the repaired call, and runs just that", async () => {
    const { run, requests, coach } = await start([{ calls: [{ ...quoted.calls[0], name: "Read_Files" }] }]);
    const tool = { needsApproval: true };
    const first = await run({ tool, messages: [user("Read.")] });
    const request = first.steps[0].content.find(({ type }) => type === "tool-approval-request");
    expect(first.ran).toEqual([]);
    expect(request.toolCall).toMatchObject({ toolName: "read_files", input: repaired });

    const approval = { type: "tool-approval-response", approvalId: request.approvalId, approved: true };
    const second = await run({
      tool,
      messages: [user("Read."), ...first.messages, { role: "tool", content: [approval] }],
    });
    expect(second.ran).toEqual([repaired]);
    expect(toolMessages(requests[1])[0].content).toContain("<repair_note>");
    expect((await coach.health()).models).toMatchObject([{ calls: 1, afterRepair: { succeeded: 1 } }]);
  });

  it("marks the call, reports an event, and keeps the note when the tool throws", async () => {
    const events = [];
    const { run, requests } = await start([quoted], { onEvent: (event) => events.push(event) });
    const { steps } = await run({ tool: { execute: () => Promise.reject(new Error("Disk on fire.")) } });
    const repairs = [{ mode: "numberFromString", path: "/limit" }];
    expect(steps[0].toolCalls[0].providerMetadata).toEqual({ toolcoach: { repairs } });
    expect(events).toMatchObject([
      { type: "repair", endpoint: "local.chat", model: "small", repairs, succeeded: false },
    ]);
    expect(toolMessages(requests[1])[0].content).toMatch(/^<repair_note>.*\n.*Disk on fire\.$/);
  });

  it("sends notes the same way after a restart", async () => {
    const store = memoryStore();
    const { run, server, coach, requests } = await start([hopeless, quoted], { store });
    const { messages } = await run({ messages: [user("Read.")] });
    await coach.close();
    const before = requests.at(-1).body.messages;

    const restarted = coachWith({ store });
    const stored = JSON.parse(JSON.stringify([user("Read."), ...messages, user("Thanks.")]));
    await converse(host, modelOn(host, server, restarted), { messages: stored });
    expect(before).toHaveLength(3);
    expect(requests.at(-1).body.messages.slice(0, 3)).toEqual(before);
    expect((await restarted.health()).models).toMatchObject([{ calls: 2, extraRequests: 1 }]);
  });

  it("joins a learnt rule to the system message of new conversations only", async () => {
    const { run, requests } = await start([quoted, quoted, quoted]);
    const inChat = (conversationId) => run({ system: "Be brief.", providerOptions: { toolcoach: { conversationId } } });
    const systemOf = ({ body }) => body.messages.filter(({ role }) => role === "system").map(({ content }) => content);
    await inChat("old");
    await inChat("new");
    expect(systemOf(requests.at(-1))).toEqual([expect.stringMatching(/^Be brief\.\n\n.*number/s)]);
    await inChat("old");
    expect(systemOf(requests.at(-1))).toEqual(["Be brief."]);
    expect(requests.at(-1).text).not.toContain("conversationId");
  });

  it.each([0, 2])("ends with the bounce as text after %i retries", async (retries) => {
    const { run, requests } = await start([hopeless, hopeless, hopeless], {}, { retries });
    const { ran, text, steps } = await run();
    expect([ran, requests.length, steps[0].finishReason]).toEqual([[], retries + 1, "stop"]);
    expect(text).toMatch(/was not run.*paths/s);
  });

  it.each([
    ["an integer that the SDK would round", { calls: [read('{"paths":[],"limit":12345678901234567891}')] }],
    ["closed arguments that ended on the token limit", { calls: [read('{"paths":["a"]}')], cutOff: true }],
  ])("bounces %s", async (_, reply) => {
    const { run, requests } = await start([reply]);
    const inputSchema = host.ai.jsonSchema({ type: "object", properties: { paths: {}, limit: { type: "integer" } } });
    expect(await run({ tool: { inputSchema } })).toMatchObject({ ran: [], text: "Done." });
    expect(toolMessages(requests[1])).toHaveLength(1);
  });

  it("leaves the judging to a looser validator on request, and its output alone in history", async () => {
    const toolOptions = { read_files: { hostValidates: true } };
    const { run, requests } = await start([{ calls: [read('{"limit":true,"tag":"7"}')] }], { toolOptions });
    const inputSchema = z.object({ limit: z.coerce.number(), tag: z.string().transform(Number) });
    expect((await run({ tool: { inputSchema } })).ran).toEqual([{ limit: 1, tag: 7 }]);
    expect(requests[1].body.messages[1].tool_calls[0].function.arguments).toBe('{"limit":1,"tag":7}');
  });

  it("leaves an old call that the SDK had rejected as it was", async () => {
    const { run, requests } = await start([]);
    const call = { toolCallId: "call_from_before", toolName: "read_files" };
    const messages = [
      user("Read."),
      { role: "assistant", content: [{ type: "tool-call", ...call, input: { arguments: { paths: ["a"] } } }] },
      { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "error-text", value: "Invalid." } }] },
    ];
    await run({ messages });
    expect(requests[0].body.messages[1].tool_calls[0].function.arguments).toBe('{"arguments":{"paths":["a"]}}');
  });

  it("maps a name that strict servers refuse out and back", async () => {
    const { run, requests } = await start([{ calls: [{ name: "fs_read", arguments: '{"paths":[]}' }] }]);
    const prepareStep = ({ stepNumber }) => (stepNumber ? {} : { toolChoice: { type: "tool", toolName: "fs.read" } });
    expect((await run({ name: "fs.read", prepareStep })).ran).toEqual([{ paths: [] }]);
    expect(requests[0].body.tool_choice.function.name).toBe("fs_read");
    expect(requests.map(({ text }) => text.includes("fs.read"))).toEqual([false, false]);
  });

  it("speaks the text protocol to a model with no native calls", async () => {
    const text = '<tool_call>\n{"name":"read_files","arguments":{"paths":["a"]}}\n</tool_call>';
    const { run, requests } = await start([{ text }], { textCalls: "protocol" });
    expect(await run()).toMatchObject({ ran: [{ paths: ["a"] }], text: "Done." });
    expect(requests[1].body.tools).toBeUndefined();
    expect(requests[1].body.messages).toEqual([
      { role: "system", content: expect.stringContaining("read_files(") },
      user("Read the files."),
      { role: "assistant", content: expect.stringContaining("<tool_call>") },
      user(expect.stringContaining("contents")),
    ]);
  });

  it("runs a whole call after a finish reason that the SDK does not know", async () => {
    const { whole, events } = wireReply("chat", { calls: [read('{"paths":["a"]}')] });
    const body = host.mode === "stream" ? eventStream(events) : JSON.stringify(whole);
    const { run } = await start([(response) => response.end(body.replace('reason":"tool_calls"', 'reason":"eos"'))]);
    expect(await run()).toMatchObject({ ran: [{ paths: ["a"] }], text: "Done." });
  });

  it("does nothing under the kill switch", async () => {
    const { run } = await start([quoted], { enabled: false });
    expect((await run()).steps[0].toolCalls).toMatchObject([{ invalid: true }]);
  });

  it("reports a failure of the further request", async () => {
    const { run } = await start([hopeless, (response) => response.writeHead(503).end('{"error":{"message":"Busy."}}')]);
    const error = await run().then(
      ({ parts }) => parts.find(({ type }) => type === "error").error,
      (thrown) => thrown,
    );
    expect(error).toMatchObject({ statusCode: 503, message: "Busy." });
  });
});

describe.each(hosts.filter(({ mode }) => mode === "stream"))("a stream in AI SDK $major", (host) => {
  const chunk = (delta) => eventStream([{ choices: [{ index: 0, delta }] }]);
  const open = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

  it("shows prose before the answer ends, and hangs up when its reader does", async () => {
    let closed: Promise<unknown>;
    const server = await scriptedServer([
      (response) => {
        closed = once(response, "close");
        open(response).write(chunk({ content: "Let me look." }));
      },
    ]);
    const { stream } = await modelOn(host, server, coachWith({ textCalls: "extract" })).doStream({
      prompt: [user([{ type: "text", text: "Read." }])],
      tools: [{ type: "function", name: "read_files", inputSchema: { type: "object" } }],
    });
    const reader = stream.getReader();
    let shown = await reader.read();
    while (shown.value.type !== "text-delta") shown = await reader.read();
    expect(shown.value.delta).toBe("Let me look.");
    await reader.cancel();
    await closed;
  });

  it("shows only the repaired input, and the prose of every attempt", async () => {
    const server = await scriptedServer([
      { ...hopeless, text: "First." },
      { ...quoted, text: "Second." },
    ]);
    const { parts, steps } = await converse(host, modelOn(host, server, coachWith()));
    const deltas = parts.filter(({ type }) => type === "tool-input-delta").map(({ delta }) => JSON.parse(delta));
    expect(deltas).toEqual([repaired]);
    expect(steps[0].text).toBe("First.\n\nSecond.");
  });

  it("runs no call from a stream that broke off", async () => {
    const call = { index: 0, id: "call_broken", function: read('{"paths":["a"],"limit":4') };
    const server = await scriptedServer([(response) => open(response).end(chunk({ tool_calls: [call] }))]);
    const { ran, parts } = await converse(host, modelOn(host, server, coachWith()));
    expect(ran).toEqual([]);
    expect(parts.filter(({ type }) => type.startsWith("tool-"))).toEqual([]);
  });
});

it("refuses a wrong argument at once", () => {
  expect(() => toolcoachMiddleware({})).toThrow("createCoach");
  expect(() => toolcoachMiddleware(coachWith(), { retries: -1 })).toThrow("retries");
});
