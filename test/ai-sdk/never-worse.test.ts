import { toolcoachMiddleware } from "toolcoach/ai-sdk";
import { expect, test } from "vitest";
import { GOOD, HOPELESS, TOOLS, testCoach } from "../adapters/fixtures.js";

// Providers behave here in ways that no server can make the installed ones behave.

const usage = { inputTokens: {}, outputTokens: {} };
const finish = (unified, more = {}) => ({ type: "finish", finishReason: { unified, raw: undefined }, usage, ...more });
const call = (toolCallId, { name, arguments: input }) => ({ type: "tool-call", toolCallId, toolName: name, input });
const PARAMS = {
  prompt: [{ role: "user", content: [{ type: "text", text: "Tidy." }] }],
  tools: TOOLS.map((tool) => ({ type: "function", ...tool })),
};

/** Each answer is a list of stream parts, in which an error is thrown. */
function modelSaying(answers, { provider = "local.chat", ...options } = {}) {
  const middleware = toolcoachMiddleware(testCoach(options));
  const prompts = [];
  function* play(parts) {
    for (const part of parts) {
      if (part instanceof Error) throw part;
      yield part;
    }
  }
  const model = {
    provider,
    modelId: "m",
    doStream: async ({ prompt }) => ({ stream: ReadableStream.from(play(answers[prompts.push(prompt) - 1])) }),
  };
  async function ask(params = {}) {
    const parts = [];
    for await (const part of (await middleware.wrapStream({ model, params: { ...PARAMS, ...params } })).stream)
      parts.push(part);
    return parts;
  }
  return { ask, prompts };
}

const callsIn = (parts) => parts.flatMap(({ type, toolName }) => (type === "tool-call" ? toolName : []));

test("prose that was held back arrives although the stream states no finish reason", async () => {
  const delta = "It begins like this:\n<tool_call>";
  const { ask } = modelSaying([[{ type: "text-delta", id: "t", delta }, finish("other")]]);
  expect((await ask()).map((part) => part.delta ?? "").join("")).toBe(delta);
});

test.each(["tool-calls", "stop"])(
  "blank arguments do not run under `abort` that a provider calls %j",
  async (unified) => {
    const aborted = finish(unified, { finishReason: { unified, raw: "abort" } });
    const { ask } = modelSaying(Array(3).fill([call("a", { name: "list", arguments: "" }), aborted]));
    const tools = [{ type: "function", name: "list", inputSchema: { type: "object", properties: { dir: {} } } }];
    expect(callsIn(await ask({ tools }))).toEqual([]);
  },
);

test("a parser's error that a stream throws is a lost turn", async () => {
  const { ask } = modelSaying([[new Error("error parsing tool call")], [call("a", GOOD), finish("tool-calls")]]);
  expect(callsIn(await ask())).toEqual(["read_files"]);
});

test("any other error that a stream throws is thrown as it came", async () => {
  const error = new Error("terminated");
  await expect(modelSaying([[call("a", GOOD), error]]).ask()).rejects.toBe(error);
});

test("a call that could run is not lost to a retry whose stream breaks", async () => {
  const { ask } = modelSaying([
    [call("a", HOPELESS), call("b", GOOD), finish("tool-calls")],
    [new Error("terminated")],
  ]);
  expect(callsIn(await ask())).toEqual(["read_files"]);
});

test("a response that the server may store gets no example turns", async () => {
  const example = { request: "Bin it.", tool: "remove", arguments: { path: "quince.md" }, result: "Gone." };
  const options = { provider: "openai.responses", models: { m: { examples: [example] } } };
  const { ask, prompts } = modelSaying(Array(2).fill([call("a", GOOD), finish("tool-calls")]), options);
  await ask();
  await ask({ providerOptions: { openai: { store: false } } });
  expect(prompts.map((prompt) => prompt.some(({ role }) => role === "tool"))).toEqual([false, true]);
});

test("a call that only the server's history has gets a result", async () => {
  const stored = (responseId) => finish("tool-calls", { providerMetadata: { openai: { responseId } } });
  const { ask, prompts } = modelSaying([
    [call("withheld", HOPELESS), stored("second")],
    [call("b", GOOD), stored("third")],
  ]);
  for (const previousResponseId of ["first", "second"])
    await ask({ providerOptions: { openai: { previousResponseId } } });
  expect(prompts[1]).toMatchObject([{ role: "tool", content: [{ toolCallId: "withheld" }] }, { role: "user" }]);
});
