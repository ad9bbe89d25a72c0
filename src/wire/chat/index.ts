import { randomUUID } from "node:crypto";
import { isRecord } from "../../../registry/index.js";
import type { Api } from "../api.js";
import { isRecordList, type Json, number, record, records, string, without } from "../json.js";
import type { Delivery, ModelRequest } from "../neutral.js";
import { deliveredParts, writeMessages } from "../parts.js";
import { functionTool, toolChoiceOf, turnsOn, withToolEdits } from "../tools.js";
import { readMessage, writeMessage } from "./messages.js";
import { finishReasonOf, readReply, readUsage } from "./reply.js";
import { chatStream } from "./stream.js";

export function readChatTools(body: Json): Pick<ModelRequest, "tools" | "uncheckedTools"> {
  const declared = records(body.tools);
  const isFunction = (tool: Json) => isRecord(tool.function) && (!tool.type || tool.type === "function");
  const definitionOf = (tool: Json) => record(tool.function ?? tool.custom);
  const others = declared.filter((tool) => !isFunction(tool)).map(definitionOf);
  return {
    tools: declared
      .filter(isFunction)
      .map(definitionOf)
      .map((tool) => functionTool(tool, tool.parameters)),
    uncheckedTools: new Set(others.flatMap(({ name }) => string(name) || [])),
  };
}

const isWellFormed = (call: Json) => call.type !== undefined && typeof record(call.function).arguments !== "object";

function writeChoice(choice: Json, delivery: Delivery | undefined): Json {
  const source = record(choice.message);
  if (!delivery || (!delivery.changed && records(source.tool_calls).every(isWellFormed))) return choice;
  const [message] = writeMessage({ role: "assistant", parts: deliveredParts(delivery), source });
  return { ...choice, message, finish_reason: finishReasonOf(delivery, choice.finish_reason) };
}

const headOf = (model: string) => ({ id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model });

export const chatCompletions: Api = {
  readRequest(body) {
    if (!isRecordList(body.messages)) return undefined;
    return {
      model: string(body.model),
      messages: body.messages.map(readMessage),
      ...readChatTools(body),
      toolChoice: toolChoiceOf(body),
      asksForThinking: [body.thinking, body.reasoning, body.reasoning_effort].some(turnsOn),
      maxTokens: number(body.max_completion_tokens ?? body.max_tokens),
      several: number(body.n) > 1,
    };
  },

  writeRequest(body, { messages, tools, isRetry }) {
    // A retry ends in results, where the host's request may have ended in a message for the model to continue.
    const base = isRetry ? without(body, "continue_final_message", "add_generation_prompt") : body;
    return { ...withToolEdits(base, tools, "required"), messages: writeMessages(messages, writeMessage) };
  },

  streams: (body) => body.stream === true,

  readAnswer: ({ choices, usage }) => ({
    replies: records(choices).map((choice) =>
      readReply(record(choice.message), choice.finish_reason, choice.native_finish_reason),
    ),
    usage: readUsage(usage),
  }),

  writeAnswer(body, deliveries) {
    const given = records(body.choices);
    const choices = given.map((choice, index) => writeChoice(choice, deliveries[index]));
    return choices.every((choice, index) => choice === given[index]) ? body : { ...body, choices };
  },

  blankAnswer: (model) => ({
    ...headOf(model),
    object: "chat.completion",
    choices: [{ index: 0, message: { role: "assistant", content: null } }],
  }),

  framing: "sse",
  stream: (out, model) => chatStream(out, { ...headOf(model), object: "chat.completion.chunk" }),
  errorEvent: (error) => ({ data: { error } }),
};
