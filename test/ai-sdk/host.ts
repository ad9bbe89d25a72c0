import { createOpenAICompatible as provider7 } from "@ai-sdk/openai-compatible";
import * as ai7 from "ai";
import * as ai6 from "ai6";
import { createOpenAICompatible as provider6 } from "openai-compatible6";
import { createCoach, memoryStore } from "toolcoach";
import { toolcoachMiddleware } from "toolcoach/ai-sdk";
import { onTestFinished } from "vitest";
import { z } from "zod";

const majors = [
  { major: 7, ai: ai7, provider: provider7 },
  { major: 6, ai: ai6, provider: provider6 },
];
export const hosts = majors.flatMap((sdk) => ["generate", "stream"].map((mode) => ({ ...sdk, mode })));

export const schema = z.object({ paths: z.array(z.string()), limit: z.number().optional() });
export const read = (text, more = {}) => ({ name: "read_files", arguments: text, ...more });

export function coachWith(options = {}) {
  const coach = createCoach({ store: memoryStore(), ...options });
  onTestFinished(() => coach.close());
  return coach;
}

export function modelOn({ ai, provider }, server, coach, options = {}) {
  const model = provider({ name: "local", baseURL: server.url })("small");
  return ai.wrapLanguageModel({ model, middleware: toolcoachMiddleware(coach, options) });
}

/** Runs the SDK's own loop with one tool, and reports what the application saw. */
export async function converse({ ai, mode }, model, { tool = {}, name = "read_files", tools, ...settings } = {}) {
  const ran = [];
  const execute = async (input) => {
    ran.push(input);
    return { text: "contents" };
  };
  const result = await ai[`${mode}Text`]({
    model,
    tools: { [name]: ai.tool({ inputSchema: schema, execute, ...tool }), ...tools },
    stopWhen: ai.stepCountIs(5),
    maxRetries: 0,
    onError() {},
    ...(!settings.messages && { prompt: "Read the files." }),
    ...settings,
  });
  const parts = [];
  if (mode === "stream") for await (const part of result.fullStream) parts.push(part);
  const steps = await result.steps;
  const messages = (await result.responseMessages) ?? (await result.response).messages;
  return { ran, parts, steps, messages, text: await result.text, usage: await result.totalUsage };
}

export const toolMessages = ({ body }) => body.messages.filter(({ role }) => role === "tool");
