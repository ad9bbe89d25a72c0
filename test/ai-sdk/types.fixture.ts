// Compiled, never run: types.test.ts gives this file to tsc.
import { createOpenAICompatible as provider7 } from "@ai-sdk/openai-compatible";
import * as ai7 from "ai";
import * as ai6 from "ai6";
import { createOpenAICompatible as provider6 } from "openai-compatible6";
import { createCoach } from "toolcoach";
import { toolcoachMiddleware } from "toolcoach/ai-sdk";
import type * as Ours from "../../src/adapters/ai-sdk/sdk-types.js";

const middleware = toolcoachMiddleware(createCoach(), { retries: 1, endpoint: "local" });
const settings = { name: "local", baseURL: "" };

const model7 = ai7.wrapLanguageModel({ model: provider7(settings)("small"), middleware });
const model6 = ai6.wrapLanguageModel({ model: provider6(settings)("small"), middleware: [middleware] });
ai7.wrapProvider({ provider: provider7(settings), languageModelMiddleware: middleware });
ai6.wrapProvider({ provider: provider6(settings), languageModelMiddleware: middleware });

// @ts-expect-error The options are typed.
toolcoachMiddleware(createCoach(), { retries: "1" });

// What the SDK hands over has the shapes that the middleware declares for itself.
type Model = typeof model7 | typeof model6;
type Params = Parameters<Model["doGenerate"]>[0];
type Message = Params["prompt"][number];
type Generated = Awaited<ReturnType<Model["doGenerate"]>>;
type StreamPart = Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

type Fits<Theirs extends Declared, Declared> = Theirs;
type Read<Theirs, Declared extends { type: string }> = Extract<Theirs, { type: Declared["type"] }>;
type Kinds<Parts extends { type: string }> = Exclude<Parts["type"], "unread">;

export type Checks = [
  Fits<Omit<Params, "prompt">, Omit<Ours.Params, "prompt">>,
  Fits<Message["role"], Ours.PromptMessage["role"]>,
  Fits<Read<Exclude<Message["content"], string>[number], Ours.PromptPart>, Ours.PromptPart>,
  Fits<Omit<Generated, "content">, Ours.Finish>,
  Fits<Read<Generated["content"][number], Ours.Content>, Ours.Content>,
  Fits<Read<StreamPart, Ours.StreamPart>, Ours.StreamPart>,
  Fits<Kinds<Ours.StreamPart>, StreamPart["type"]>,
  Fits<Kinds<Ours.Content>, Generated["content"][number]["type"]>,
];
