import Anthropic from "@anthropic-ai/sdk";
import { BaseLanguageModel } from "@langchain/core/language_models/base";
import { tool as langchainTool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, OpenAIChatCompletionsModel, OpenAIResponsesModel, run, setTracingDisabled, tool } from "@openai/agents";
import { createAgent } from "langchain";
import OpenAI from "openai";
import { vi } from "vitest";
import { PROMPT, SYSTEM, TOOLS } from "./fixtures.js";

setTracingDisabled(true);
for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"]) {
  process.env[name] = "false";
}

// When streaming, LangChain would download a tokenizer to estimate usage.
BaseLanguageModel.prototype.getNumTokens = async () => 0;

const realFetch = globalThis.fetch;
vi.stubGlobal("fetch", (input, init) => {
  const { hostname } = new URL(input.url ?? input);
  if (hostname !== "127.0.0.1") throw new Error(`A client tried to reach ${hostname}.`);
  return realFetch(input, init);
});

export interface Loop {
  /** The scripted server's origin. */
  origin: string;
  fetch: typeof fetch;
  stream: boolean;
  /** Runs a tool. As with any plain JSON Schema tool, nothing checks the arguments first. */
  execute(name: string, input: unknown): string;
}

const model = "scripted";
const connection = ({ origin, fetch }: Loop) => ({ baseURL: `${origin}/v1`, apiKey: "test", maxRetries: 0, fetch });
const functions = TOOLS.map(({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema }));

async function openaiChat(loop: Loop) {
  const { completions } = new OpenAI(connection(loop)).chat;
  const tools = functions.map((definition) => ({ type: "function", function: definition }));
  const messages = [
    { role: "system", content: SYSTEM },
    { role: "user", content: PROMPT },
  ];
  for (;;) {
    const request = { model, tools, messages };
    const { choices } = await (loop.stream
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    const { message, finish_reason } = choices[0];
    if (finish_reason !== "tool_calls") return message.content;
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      messages.push({ role: "tool", tool_call_id: id, content: loop.execute(call.name, JSON.parse(call.arguments)) });
    }
  }
}

async function openaiResponses(loop: Loop) {
  const { responses } = new OpenAI(connection(loop));
  const tools = functions.map((definition) => ({ type: "function", ...definition, strict: false }));
  const input = [{ role: "user", content: PROMPT }];
  for (;;) {
    const request = { model, tools, instructions: SYSTEM, input };
    const { output } = await (loop.stream ? responses.stream(request).finalResponse() : responses.create(request));
    const calls = output.filter((item) => item.type === "function_call");
    if (calls.length === 0)
      return output
        .flatMap((item) => item.content ?? [])
        .map((part) => part.text)
        .join("");
    input.push(...output);
    for (const call of calls) {
      input.push({
        type: "function_call_output",
        call_id: call.call_id,
        output: loop.execute(call.name, JSON.parse(call.arguments)),
      });
    }
  }
}

async function anthropic(loop: Loop) {
  const client = new Anthropic({ ...connection(loop), baseURL: loop.origin });
  const tools = TOOLS.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
  const messages = [{ role: "user", content: PROMPT }];
  for (;;) {
    const request = { model, max_tokens: 100, system: SYSTEM, tools, messages };
    const { content, stop_reason } = await (loop.stream
      ? client.messages.stream(request).finalMessage()
      : client.messages.create(request));
    if (stop_reason !== "tool_use") return content.map((block) => block.text ?? "").join("");
    const results = content
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ type: "tool_result", tool_use_id: id, content: loop.execute(name, input) }));
    messages.push({ role: "assistant", content }, { role: "user", content: results });
  }
}

const agents = (Model) => async (loop: Loop) => {
  const agent = new Agent({
    name: "tester",
    instructions: SYSTEM,
    model: new Model(new OpenAI(connection(loop)), model),
    tools: functions.map((definition) =>
      tool({ ...definition, strict: false, execute: (input) => loop.execute(definition.name, input) }),
    ),
  });
  const result = await run(agent, PROMPT, { stream: loop.stream });
  if (loop.stream) {
    for await (const _ of result);
    await result.completed;
  }
  return result.finalOutput;
};

const langchain = (useResponsesApi) => async (loop: Loop) => {
  const { apiKey, maxRetries, ...configuration } = connection(loop);
  const chat = new ChatOpenAI({ model, apiKey, maxRetries, configuration, useResponsesApi, streaming: loop.stream });

  const agent = createAgent({
    model: chat,
    systemPrompt: SYSTEM,
    tools: TOOLS.map(({ name, description, inputSchema }) =>
      langchainTool((input) => loop.execute(name, input), { name, description, schema: structuredClone(inputSchema) }),
    ),
  });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: PROMPT }] });
  return messages.at(-1).text;
};

/** Each runs a whole tool loop with a real client, and gives the final text. */
export const CLIENTS: Record<string, (loop: Loop) => Promise<string>> = {
  "openai, Chat Completions": openaiChat,
  "openai, Responses": openaiResponses,
  "@anthropic-ai/sdk": anthropic,
  "@openai/agents, Chat Completions": agents(OpenAIChatCompletionsModel),
  "@openai/agents, Responses": agents(OpenAIResponsesModel),
  "LangChain, Chat Completions": langchain(false),
  "LangChain, Responses": langchain(true),
};
