import Anthropic from "@anthropic-ai/sdk";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { PROMPT, SYSTEM, TOOLS } from "./fixtures.js";

// One turn of a tool loop in each API, through its maker's client.

const definitionOf = ({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema });
const chatTools = (tools) => tools.map((tool) => ({ type: "function", function: definitionOf(tool) }));
const optionsOf = ({ origin, fetch, key, headers }) => ({
  baseURL: `${origin}/v1`,
  apiKey: key,
  defaultHeaders: headers,
  maxRetries: 0,
  fetch,
});
const user = (content) => ({ role: "user", content });
const dataUrl = (data) => `data:image/png;base64,${data}`;

export const APIS = {
  chat: {
    required: { tool_choice: "required" },
    thinking: { reasoning_effort: "low" },
    picture: (text, data) =>
      user([
        { type: "text", text },
        { type: "image_url", image_url: { url: dataUrl(data) } },
      ]),
    async ask({ model, system, history, tools, stream, fields, ...connection }) {
      const { completions } = new OpenAI(optionsOf(connection)).chat;
      const request = {
        model,
        tools: chatTools(tools),
        messages: [{ role: "system", content: system }, ...history],
        ...fields,
      };
      const { choices } = await (stream
        ? completions.stream(request).finalChatCompletion()
        : completions.create(request));
      const { message, finish_reason } = choices[0];
      const made = finish_reason === "tool_calls" ? (message.tool_calls ?? []) : [];
      return { said: [message], text: message.content, calls: made.map(({ id, function: call }) => ({ id, ...call })) };
    },
    answer: (results) => results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
  },

  responses: {
    required: { tool_choice: "required" },
    thinking: { reasoning: { effort: "low" } },
    picture: (text, data) =>
      user([
        { type: "input_text", text },
        { type: "input_image", image_url: dataUrl(data) },
      ]),
    async ask({ model, system, history, tools, stream, fields, ...connection }) {
      const { responses } = new OpenAI(optionsOf(connection));
      const functions = tools.map((tool) => ({ type: "function", ...definitionOf(tool), strict: false }));
      const request = { model, tools: functions, instructions: system, input: history, store: false, ...fields };
      const { output } = await (stream ? responses.stream(request).finalResponse() : responses.create(request));
      const text = output.flatMap((item) => item.content ?? []).map((part) => part.text);
      const calls = output.filter((item) => item.type === "function_call");
      return { said: output, text: text.join(""), calls: calls.map((call) => ({ ...call, id: call.call_id })) };
    },
    answer: (results) => results.map(({ id, output }) => ({ type: "function_call_output", call_id: id, output })),
  },

  messages: {
    required: { tool_choice: { type: "any" } },
    thinking: { thinking: { type: "enabled", budget_tokens: 50 } },
    picture: (text, data) =>
      user([
        { type: "text", text },
        { type: "image", source: { type: "base64", data } },
      ]),
    async ask({ model, system, history, tools, stream, fields, ...connection }) {
      const { messages } = new Anthropic({ ...optionsOf(connection), baseURL: connection.origin });
      const declared = tools.map(({ inputSchema, ...rest }) => ({ ...rest, input_schema: inputSchema }));
      const request = { model, max_tokens: 100, system, tools: declared, messages: history, ...fields };
      const { content, stop_reason } = await (stream
        ? messages.stream(request).finalMessage()
        : messages.create(request));
      const made = stop_reason === "tool_use" ? content.filter((block) => block.type === "tool_use") : [];
      return {
        said: [{ role: "assistant", content }],
        text: content.map((block) => block.text ?? "").join(""),
        calls: made.map(({ id, name, input }) => ({ id, name, arguments: input })),
      };
    },
    answer: (results) => [
      user(results.map(({ id, output }) => ({ type: "tool_result", tool_use_id: id, content: output }))),
    ],
  },

  ollama: {
    picture: (text, data) => ({ ...user(text), images: [data] }),
    async ask({ model, system, history, tools, stream, fields, origin, fetch, key, headers }) {
      const client = new Ollama({ host: origin, fetch, headers: { authorization: `Bearer ${key}`, ...headers } });
      const messages = [{ role: "system", content: system }, ...history];
      const answer = await client.chat({ model, tools: chatTools(tools), messages, stream, ...fields });
      const parts = [];
      for await (const { message } of stream ? answer : [answer]) parts.push(message);
      const content = parts.map((part) => part.content).join("");
      const tool_calls = parts.flatMap((part) => part.tool_calls ?? []);
      const calls = tool_calls.map(({ id, function: call }) => ({ id, ...call }));
      return { said: [{ role: "assistant", content, tool_calls }], text: content, calls };
    },
    answer: (results) => results.map(({ name, output }) => ({ role: "tool", tool_name: name, content: output })),
  },
};

export const EACH_API = Object.keys(APIS).flatMap((name) =>
  [false, true].map((stream) => ({ name, api: APIS[name], stream })),
);

/** A host that keeps its own history. Each `step` asks once, and answers the reply's calls or says "Go on." */
export function hostOf(api, { history = [user(PROMPT)], ...settings }) {
  const defaults = { model: "scripted", key: "test", system: SYSTEM, tools: TOOLS, stream: false, ...settings };
  return {
    history,
    async step(execute = (_name, _input) => "ran", overrides = {}) {
      const { said, text, calls: made } = await api.ask({ ...defaults, history, ...overrides });
      const calls = made.map(({ id, name, arguments: sent }) => {
        const input = typeof sent === "string" ? JSON.parse(sent) : sent;
        return { id, name, input, output: execute(name, input) };
      });
      history.push(...said, ...(calls.length > 0 ? api.answer(calls) : [user("Go on.")]));
      return { text, calls };
    },
  };
}
