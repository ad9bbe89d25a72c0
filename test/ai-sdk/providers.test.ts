import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createMistral } from "@ai-sdk/mistral";
import * as ai from "ai";
import { toolcoachMiddleware } from "toolcoach/ai-sdk";
import { expect, it } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";
import { eventStream } from "../support/wire-replies.js";
import { coachWith, converse, read, toolMessages } from "./host.js";

// Each provider gets a loopback URL and a dummy key, so none looks for credentials or a server of its own.
const apiKey = "dummy";
const sent = { paths: '["a"]', limit: "42" };
const repaired = { paths: ["a"], limit: 42 };

function run(mode, model, options = {}) {
  return converse({ ai, mode }, ai.wrapLanguageModel({ model, middleware: toolcoachMiddleware(coachWith(options)) }));
}

it.each(["generate", "stream"])(
  "Google, %s: repairs a signed call, and adds nothing to its conversation",
  async (mode) => {
    const says = (parts) => (response) => {
      const body = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] };
      response.end(mode === "stream" ? eventStream([body]) : JSON.stringify(body));
    };
    const part = { functionCall: { name: "read_files", args: sent }, thoughtSignature: "signed" };
    const server = await scriptedServer([says([part]), says([{ text: "Done." }])]);
    const google = createGoogleGenerativeAI({ baseURL: server.url, apiKey });

    expect(await run(mode, google("gemini-3-pro-preview"))).toMatchObject({ ran: [repaired], text: "Done." });
    const [, call, result] = server.requests[1].body.contents;
    expect(call.parts).toMatchObject([{ functionCall: { args: repaired }, thoughtSignature: "signed" }]);
    expect(result.parts[0].functionResponse.response.content).toEqual({ text: "contents" });
  },
);

it("Bedrock: asks again in the same words after signed reasoning, and in the end runs the good call of two", async () => {
  const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2 };
  const says = (content, stopReason) => (response) =>
    response.end(JSON.stringify({ output: { message: { role: "assistant", content } }, stopReason, usage }));
  const content = [
    { reasoningContent: { reasoningText: { text: "Hmm.", signature: "signed" } } },
    { toolUse: { toolUseId: "tooluse_first", name: "read_files", input: { paths: null } } },
    { toolUse: { toolUseId: "tooluse_second", name: "read_files", input: sent } },
  ];
  const server = await scriptedServer([
    ...Array(3).fill(says(content, "tool_use")),
    says([{ text: "Done." }], "end_turn"),
  ]);
  const bedrock = createAmazonBedrock({ baseURL: server.origin, region: "us-east-1", apiKey });

  const model = bedrock("anthropic.claude-sonnet-4-5-20250929-v1:0");
  expect(await run("generate", model)).toMatchObject({ ran: [repaired], text: "Done." });
  expect(new Set(server.requests.slice(0, 3).map(({ text }) => text)).size).toBe(1);
  const [, calls] = server.requests[3].body.messages;
  expect(calls.content).toMatchObject([
    content[0],
    { text: expect.stringContaining("was not run") },
    { toolUse: { input: repaired } },
  ]);
});

it("Mistral: gives a call that was written as text an id that Mistral accepts", async () => {
  const server = await scriptedServer([{ text: `[TOOL_CALLS]read_files[ARGS]${JSON.stringify(sent)}` }]);
  const mistral = createMistral({ baseURL: server.url, apiKey });

  const seen = await run("generate", mistral("mistral-small-latest"), { textCalls: "extract" });
  expect(seen).toMatchObject({ ran: [repaired], text: "Done." });
  expect(server.requests[1].body.messages[1].tool_calls).toMatchObject([{ function: read(JSON.stringify(repaired)) }]);
  expect(toolMessages(server.requests[1])[0].tool_call_id).toMatch(/^[a-zA-Z0-9]{9}$/);
});
