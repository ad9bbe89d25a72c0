import { anthropicMessages } from "./anthropic/index.js";
import type { Api } from "./api.js";
import { chatCompletions } from "./chat/index.js";
import { type Json, records } from "./json.js";
import { ollamaChat } from "./ollama/index.js";
import { responses } from "./responses/index.js";

const APIS: Readonly<Record<string, Api>> = {
  "chat/completions": chatCompletions,
  messages: anthropicMessages,
  responses,
  "api/chat": ollamaChat,
};
const MODEL_PATH = /\/(chat\/completions|messages|responses|api\/chat)(?:\/(\w+))?\/?$/;
const COUNTING_ROUTES = new Set(["count_tokens", "input_tokens"]);

export interface Route {
  readonly api: Api;
  /** The end of its path, such as "chat/completions". */
  readonly name: string;
  /** A side route takes the same history, but makes no reply. One that counts tokens should see what a reply would. */
  readonly purpose: "reply" | "count" | "other";
}

/** Undefined for a request that carries no history. */
export function routeOf(method: string, url: URL): Route | undefined {
  const [, path = "", side] = MODEL_PATH.exec(url.pathname) ?? [];
  const api = method.toUpperCase() === "POST" ? APIS[path] : undefined;
  return (
    api && { api, name: path, purpose: side === undefined ? "reply" : COUNTING_ROUTES.has(side) ? "count" : "other" }
  );
}

/** The API of a request that was logged without its URL. */
export function apiOfBody({ input, messages }: Json): Api {
  if (input !== undefined) return responses;
  const usesBlocks = records(messages).some(({ content }) => records(content).some(({ type }) => type === "tool_use"));
  return usesBlocks ? anthropicMessages : chatCompletions;
}
