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

ai7.wrapLanguageModel({ model: provider7(settings)("small"), middleware });
const model6 = ai6.wrapLanguageModel({ model: provider6(settings)("small"), middleware: [middleware] });
ai7.wrapProvider({ provider: provider7(settings), languageModelMiddleware: middleware });
ai6.wrapProvider({ provider: provider6(settings), languageModelMiddleware: middleware });

// @ts-expect-error The options are typed.
toolcoachMiddleware(createCoach(), { retries: "1" });

// What major 6 hands over has the shapes of major 7, as far as the middleware reads it.
type Params = Parameters<(typeof model6)["doGenerate"]>[0];
type Part = Exclude<Params["prompt"][number]["content"], string>[number];
type Generated = Awaited<ReturnType<(typeof model6)["doGenerate"]>>;
type Stream = Awaited<ReturnType<(typeof model6)["doStream"]>>["stream"];
type StreamPart = Stream extends ReadableStream<infer Each> ? Each : never;

type Fits<Theirs extends Declared, Declared> = Theirs;
type Read<Theirs> = Exclude<Theirs, { type: "file" | "stream-start" | "content" }>;

export type Checks = [
  Fits<Omit<Params, "prompt">, Omit<Ours.Params, "prompt">>,
  Fits<Exclude<Read<Part>, { type: "tool-result" }>, Ours.PromptPart>,
  Fits<Read<Extract<Part, { type: "tool-result" }>["output"]>, Ours.ToolOutput>,
  Fits<Generated, Ours.Finish>,
  Fits<Read<Generated["content"][number]>, Ours.Content>,
  Fits<Read<StreamPart>, Ours.StreamPart>,
];
