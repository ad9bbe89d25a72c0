import type { HostRequest } from "../../exchange/index.js";
import { string } from "../../wire/json.js";
import type { Outgoing } from "../../wire/neutral.js";
import { writeMessages } from "../../wire/parts.js";
import { describedWith, turnsOn } from "../../wire/tools.js";
import { readMessage, writeMessage } from "./prompt.js";
import type { Model, Params, ToolDefinition } from "./sdk-types.js";

const THINKING_OPTION = /^(?:thinking|reasoning)(?:Config|Effort)?$/;

export function readParams(params: Params, model: Model, endpoint: string): HostRequest {
  const { prompt, tools = [], toolChoice = { type: "auto" }, providerOptions = {}, reasoning } = params;
  const id = providerOptions.toolcoach?.conversationId;
  const options = new Map(Object.values(providerOptions).flatMap((fields) => Object.entries(fields ?? {})));
  const previous = string(options.get("previousResponseId"));
  const conversation = string(options.get("conversation"));
  return {
    model: model.modelId,
    endpoint,
    conversationId: typeof id === "string" || typeof id === "number" ? String(id) : undefined,
    messages: prompt.map(readMessage),
    tools: tools.filter((tool) => tool.type === "function"),
    uncheckedTools: new Set(tools.flatMap((tool) => (tool.type === "function" ? [] : tool.name))),
    toolChoice: {
      ...(toolChoice.type === "tool"
        ? { mode: "required", allowed: [toolChoice.toolName] }
        : { mode: toolChoice.type }),
      single: options.get("parallelToolCalls") === false || options.get("disableParallelToolUse") === true,
    },
    asksForThinking:
      (reasoning !== "provider-default" && turnsOn(reasoning)) ||
      [...options].some(([name, value]) => THINKING_OPTION.test(name) && turnsOn(value)),
    maxTokens: params.maxOutputTokens,
    serverHistory: previous ? { previous } : conversation ? { conversation } : undefined,
    mayBeStored:
      Boolean(previous || conversation) || (/responses$/.test(model.provider) && options.get("store") !== false),
    roundsNumbers: true,
  };
}

export function writeParams(params: Params, { messages, tools: edits }: Outgoing): Params {
  const { withheld, names, descriptions, forced } = edits;
  const { tools = [], toolChoice } = params;
  const prompt = writeMessages(messages, writeMessage);
  if (withheld) return { ...params, prompt, tools: undefined, toolChoice: undefined };

  const renamed = (name: string) => names?.get(name) ?? name;
  const edited = (tool: ToolDefinition) =>
    tool.type === "function"
      ? ({
          ...tool,
          name: renamed(tool.name),
          description: describedWith(tool.description, descriptions?.get(tool.name)),
        } as ToolDefinition)
      : tool;
  if (forced !== undefined) {
    const alone = tools.filter(({ name }) => name === forced).map((tool) => ({ ...edited(tool), strict: true }));
    return { ...params, prompt, tools: alone, toolChoice: { type: "required" } };
  }
  const choice = toolChoice?.type === "tool" ? { ...toolChoice, toolName: renamed(toolChoice.toolName) } : toolChoice;
  return { ...params, prompt, tools: tools.map(edited), toolChoice: choice };
}
