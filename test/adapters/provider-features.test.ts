import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { answerWith, scriptedServer, streamOf } from "../support/scripted-server.js";
import { eventStream, wireReply } from "../support/wire-replies.js";
import { connection, OPENING, payloadsOf, poster } from "./chat-client.js";
import {
  ANTHROPIC_TOOLS,
  CHAT_TOOLS,
  callsIn,
  GOOD,
  HOPELESS,
  RESPONSES_TOOLS,
  resultsIn,
  STRINGIFIED,
  testCoach,
} from "./fixtures.js";

const USER = OPENING[1];
const BASH = { type: "bash_20250124", name: "bash" };
const CUT_OFF = { name: "remove", arguments: '{"path":"/tmp/bu' };

/** A scripted reply, with one piece of its JSON text replaced. */
function altered(api, reply, from, to) {
  const { whole, events } = wireReply(api, reply);
  return (response, { body }) => {
    const [text, type] = body.stream ? [eventStream(events), "text/event-stream"] : [JSON.stringify(whole)];
    return answerWith(text.replaceAll(from, to), type)(response);
  };
}

function clientsOf(server, stream) {
  const options = connection(server);
  const { responses, chat: chats } = new OpenAI(options);
  const { messages } = new Anthropic({ ...options, baseURL: server.origin });
  const ask = (api, final, defaults) => (fields?) => {
    const request = { model: "m", ...defaults, ...fields };
    return stream ? api.stream(request)[final]() : api.create(request);
  };
  return {
    chat: ask(chats.completions, "finalChatCompletion", { tools: CHAT_TOOLS, messages: OPENING }),
    messages: ask(messages, "finalMessage", { max_tokens: 9, tools: ANTHROPIC_TOOLS, messages: [USER] }),
    responses: ask(responses, "finalResponse", { tools: RESPONSES_TOOLS, input: [USER] }),
  };
}

describe.each([false, true])("streaming: %s", (stream) => {
  async function start(...script) {
    const server = await scriptedServer(script);
    return { requests: server.requests, ...clientsOf(server, stream) };
  }

  test("a member of a provider's toolset is not taken for an unknown tool", async () => {
    const { messages } = await start({
      calls: [{ name: "screenshot", arguments: "{}", fields: { toolset_name: "computer" } }],
    });
    const { content } = await messages({ tools: [...ANTHROPIC_TOOLS, { type: "computer_toolset_20260801" }] });
    expect(content).toMatchObject([{ name: "screenshot", toolset_name: "computer" }]);
  });

  test("a call that a program made is left to the host, since no model would read a note or a bounce", async () => {
    const madeBy = (type) => ({ calls: [{ ...STRINGIFIED, fields: { caller: { type } } }] });
    const { messages, responses } = await start(madeBy("code_execution_20250825"), madeBy("program"), madeBy("direct"));
    expect((await messages()).content).toMatchObject([{ input: JSON.parse(STRINGIFIED.arguments) }]);
    expect((await responses()).output).toMatchObject([STRINGIFIED]);
    expect((await responses()).output).toMatchObject([GOOD]);
  });

  test("a tool that joins in the middle of a conversation is known", async () => {
    const { messages, responses, requests } = await start(...Array(3).fill({ calls: [STRINGIFIED] }));
    const [read, ...tools] = RESPONSES_TOOLS;
    for (const item of [{ type: "additional_tools", role: "developer" }, { type: "tool_search_output" }]) {
      const input = [{ ...item, tools: [read, ...tools] }, USER];
      expect((await responses({ tools, input })).output).toMatchObject([GOOD]);
      expect(requests.at(-1).body.input).toEqual(input);
    }
    const [definition, ...others] = ANTHROPIC_TOOLS;
    const addition = {
      role: "system",
      content: [{ type: "tool_addition", tool: { type: "tool_definition", definition } }],
    };
    const { content } = await messages({ tools: others, messages: [USER, addition] });
    expect(content).toMatchObject([{ input: { paths: ["é.md"] } }]);
  });

  test("a server's built-in function keeps its name and its type", async () => {
    const search = { type: "builtin_function", function: { name: "$web_search" } };
    const sent = { name: "$web_search", arguments: '{"id":"s"}', fields: { type: search.type } };
    const server = await scriptedServer([{ calls: [sent] }]);
    const post = poster(testCoach(), server);
    const request = { model: "m", stream, tools: [...CHAT_TOOLS, search], messages: OPENING };
    const text = await (await post("/chat/completions", request)).text();
    const choices = (stream ? payloadsOf(text) : [JSON.parse(text)]).flatMap((payload) => payload.choices);
    const tool_calls = choices.flatMap(({ delta, message }) => (delta ?? message).tool_calls ?? []);
    expect(tool_calls).toMatchObject([search]);

    const result = { role: "tool", tool_call_id: tool_calls[0].id, name: sent.name, content: "ran" };
    const next = { ...request, messages: [...OPENING, { role: "assistant", tool_calls }, result] };
    await post("/chat/completions", next);
    expect(server.requests.map(({ body }) => body)).toEqual([request, next]);
  });

  test("a cut-off call to a provider's tool bounces like any other", async () => {
    const { messages, requests } = await start({
      calls: [HOPELESS, { name: "bash", arguments: '{"command":"rm -rf /tmp/bu' }],
      cutOff: true,
    });
    expect((await messages({ tools: [...ANTHROPIC_TOOLS, BASH] })).content).toMatchObject([{ text: "Done." }]);
    expect(resultsIn(requests[1])[1].text).toContain("cut off");
  });

  test.each([
    ["custom", { type: "custom_tool_call", name: "sh", input: "rm /tmp/bu" }],
    ["shell", { type: "shell_call", action: { commands: ["rm /tmp/bu"] } }],
    ["local shell", { type: "local_shell_call", action: { command: ["rm", "/tmp/bu"] } }],
    ["computer", { type: "computer_call", action: { type: "type", text: "rm /tmp/bu" } }],
    ["patch", { type: "apply_patch_call", operation: { type: "delete_file", path: "/tmp/bu" } }],
  ])("a %s call that was cut off is withheld, and the response stays incomplete", async (_, call) => {
    const { whole, events } = wireReply("responses", { cutOff: true });
    whole.output.push({ ...call, id: "item_1", call_id: "call_cut" });
    const { responses } = await start(stream ? streamOf(events) : answerWith(JSON.stringify(whole)));
    expect(await responses()).toMatchObject({ status: "incomplete", output: [{ type: "message" }] });
  });

  test("a reply that a filter stopped is not asked for again, and keeps its reason", async () => {
    const stopped = { calls: [CUT_OFF], cutOff: true };
    const { requests, ...ask } = await start(
      altered("chat", stopped, '"length"', '"content_filter"'),
      altered("messages", stopped, '"max_tokens"', '"refusal"'),
      altered("responses", stopped, "max_output_tokens", "content_filter"),
    );
    const text = expect.stringContaining("was not run");
    expect((await ask.chat()).choices).toMatchObject([{ finish_reason: "content_filter", message: { content: text } }]);
    expect(await ask.messages()).toMatchObject({ stop_reason: "refusal", content: [{ text }] });
    expect(await ask.responses()).toMatchObject({ status: "incomplete", output: [{ content: [{ text }] }] });
    expect(requests).toHaveLength(3);
  });

  test("a further attempt that is only white space does not end the turn in silence", async () => {
    const { chat: ask } = await start({ calls: [HOPELESS] }, { text: "\n\n" }, { text: "" });
    expect((await ask()).choices[0].message.content).toContain("was not run");
  });

  test("prose that comes as a list of blocks is the model's answer", async () => {
    const blocks = JSON.stringify([
      { type: "thinking", thinking: [{ type: "text", text: "Hm." }] },
      { type: "text", text: "No." },
    ]);
    const server = await scriptedServer([{ calls: [HOPELESS] }, altered("chat", { text: "No." }, '"No."', blocks)]);
    const request = { model: "m", stream, tools: CHAT_TOOLS, messages: OPENING };
    const text = await (await poster(testCoach({ textCalls: "off" }), server)("/chat/completions", request)).text();
    expect(text).toContain(blocks);
    expect(text).not.toContain("was not run");
  });

  describe.each([
    ["tool_search", [{ type: "tool_search_call" }, { type: "tool_search_output" }], { execution: "server" }],
    ["clock", [{ type: "clock_call" }, { type: "clock_call_output" }], {}],
    [
      "shell",
      [{ type: "shell_call", environment: { type: "container_reference" } }, { type: "shell_call_output" }],
      {},
    ],
  ])("what the server's own %s tool did within a reply", (_, items, fields) => {
    const hosted = items.map((item) => ({ ...item, ...fields, id: item.type, call_id: "call_hosted" }));
    function hostedThen(calls) {
      const { whole, events } = wireReply("responses", { calls });
      whole.output.unshift(...hosted);
      return stream ? streamOf([events[0], events.at(-1)]) : answerWith(JSON.stringify(whole));
    }

    test("reaches the host beside a repaired call", async () => {
      const { responses } = await start(hostedThen([STRINGIFIED]));
      expect((await responses()).output).toMatchObject([...hosted, GOOD]);
    });

    test("is not taken for a sibling that the host will answer", async () => {
      const { responses } = await start(hostedThen([HOPELESS]), { calls: [GOOD] });
      expect((await responses()).output.at(-1)).toMatchObject(GOOD);
    });
  });
});

describe("a Messages stream", () => {
  test("whose first event holds the whole reply is judged, and keeps its stop reason", async () => {
    const { whole } = wireReply("messages", { text: "Reading.", calls: [STRINGIFIED] });
    const server = await scriptedServer([
      streamOf([{ type: "message_start", message: whole }, { type: "message_stop" }]),
    ]);
    expect(await clientsOf(server, true).messages()).toMatchObject({
      stop_reason: "tool_use",
      content: [{ text: "Reading." }, { name: "read_files", input: { paths: ["é.md"] } }],
    });
  });

  test("that is asked for again keeps its citations and its compaction", async () => {
    const citation = { type: "char_location", cited_text: "café" };
    const compaction = { type: "compaction", content: "So far.", encrypted_content: "x" };
    const { events } = wireReply("messages", { text: "Cited.", calls: [HOPELESS, GOOD] });
    events.splice(2, 0, { type: "content_block_delta", index: 0, delta: { type: "citations_delta", citation } });
    events.splice(
      1,
      0,
      { type: "content_block_start", index: 9, content_block: { type: "compaction", content: null } },
      { type: "content_block_delta", index: 9, delta: { ...compaction, type: "compaction_delta" } },
      { type: "content_block_stop", index: 9 },
    );
    const server = await scriptedServer([streamOf(events)]);
    await clientsOf(server, true).messages();
    expect(server.requests[1].body.messages[1].content.slice(0, -2)).toEqual([
      compaction,
      { type: "text", text: "Cited.", citations: [citation] },
    ]);
  });
});

test("an old call to a provider's tool is not healed into a call to one of the host's", async () => {
  const server = await scriptedServer();
  const tools = [BASH, { name: "Bash", input_schema: { type: "object" } }];
  const said = { role: "assistant", content: [{ type: "tool_use", id: "toolu_old", name: "bash", input: {} }] };
  await clientsOf(server, false).messages({ tools, messages: [USER, said] });
  expect(callsIn(server.requests[0])).toMatchObject([{ name: "bash" }]);
});
