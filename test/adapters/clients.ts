import { BaseLanguageModel } from "@langchain/core/language_models/base";
import { tool as langchainTool } from "@langchain/core/tools";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, OpenAIChatCompletionsModel, OpenAIResponsesModel, run, setTracingDisabled, tool } from "@openai/agents";
import { createAgent, createMiddleware } from "langchain";
import OpenAI from "openai";
import { vi } from "vitest";
import { APIS, hostOf } from "./apis.js";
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
  /** The first request demands a call. */
  required?: boolean;
  /** Runs a tool. As with any plain JSON Schema tool, nothing checks the arguments first. */
  execute(name: string, input: unknown): string;
}

const model = "scripted";
const connection = ({ origin, fetch }: Loop) => ({ baseURL: `${origin}/v1`, apiKey: "test", maxRetries: 0, fetch });
const functions = TOOLS.map(({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema }));

const plain =
  (api) =>
  async ({ execute, required, ...loop }: Loop) => {
    const host = hostOf(api, { ...loop, fields: required && api.required });
    for (;;) {
      const { calls, text } = await host.step(execute, host.history.length > 1 ? { fields: {} } : {});
      if (calls.length === 0) return text;
    }
  };

const agents = (Model) => async (loop: Loop) => {
  const agent = new Agent({
    name: "tester",
    instructions: SYSTEM,
    modelSettings: loop.required ? { toolChoice: "required" } : {},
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
    middleware: [
      createMiddleware({
        name: "required",
        wrapModelCall: (request, next) =>
          next(loop.required && request.messages.length === 1 ? { ...request, toolChoice: "required" } : request),
      }),
    ],
    tools: TOOLS.map(({ name, description, inputSchema }) =>
      langchainTool((input) => loop.execute(name, input), { name, description, schema: structuredClone(inputSchema) }),
    ),
  });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: PROMPT }] });
  return messages.at(-1).text;
};

/** Each runs a whole tool loop with a real client, and gives the final text. */
export const CLIENTS: Record<string, (loop: Loop) => Promise<string>> = {
  "openai, Chat Completions": plain(APIS.chat),
  "openai, Responses": plain(APIS.responses),
  "@anthropic-ai/sdk": plain(APIS.messages),
  "@openai/agents, Chat Completions": agents(OpenAIChatCompletionsModel),
  "@openai/agents, Responses": agents(OpenAIResponsesModel),
  "LangChain, Chat Completions": langchain(false),
  "LangChain, Responses": langchain(true),
};

export const OLLAMA_CLIENT = { ollama: plain(APIS.ollama) };
