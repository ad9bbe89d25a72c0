import { randomUUID } from "node:crypto";
import { isRecord } from "../../../registry/index.js";
import type { Api } from "../api.js";
import { finishOf } from "../finish.js";
import { isRecordList, type Json, number, record, records, string } from "../json.js";
import { deliveredParts, writeMessages } from "../parts.js";
import { functionTool, toolChoiceOf, turnsOn, withAdded, withToolEdits } from "../tools.js";
import { readMessage, readPart, readUsage, stopReasonOf, writeBlocks, writeMessage } from "./messages.js";
import { messagesStream } from "./stream.js";

function toolsAddedBy({ content }: Json): Json[] {
  return records(content).flatMap(({ type, tool }) =>
    type === "tool_addition" ? records([record(tool).definition]) : [],
  );
}

const hasSchema = (tool: Json) => isRecord(tool.input_schema);

export const anthropicMessages: Api = {
  readRequest(body) {
    const { messages, system } = body;
    if (!isRecordList(messages)) return undefined;
    const declared = withAdded(records(body.tools), messages.flatMap(toolsAddedBy));
    return {
      model: string(body.model),
      messages: (system ? [{ role: "system", content: system }, ...messages] : messages).map(readMessage),
      tools: declared.filter(hasSchema).map((tool) => functionTool(tool, tool.input_schema)),
      uncheckedTools: new Set(declared.filter((tool) => !hasSchema(tool)).flatMap((tool) => string(tool.name) || [])),
      toolChoice: toolChoiceOf(body),
      asksForThinking: turnsOn(body.thinking),
      maxTokens: number(body.max_tokens),
    };
  },

  writeRequest(body, outgoing) {
    const base = withToolEdits(body, outgoing.tools, { type: "any" });
    const messages = writeMessages(outgoing.messages, writeMessage);
    return messages[0]?.role === "system"
      ? { ...base, system: messages[0].content, messages: messages.slice(1) }
      : { ...base, messages };
  },

  streams: (body) => body.stream === true,

  readAnswer: ({ content, stop_reason, usage }) => ({
    replies: Array.isArray(content) ? [{ parts: records(content).map(readPart), finish: finishOf(stop_reason) }] : [],
    usage: readUsage(usage),
  }),

  writeAnswer(body, [delivery]) {
    const isWellFormed = records(body.content).every((block) => block.type !== "tool_use" || isRecord(block.input));
    if (!delivery || (!delivery.changed && isWellFormed)) return body;
    const content = writeBlocks(deliveredParts(delivery));
    return { ...body, content, stop_reason: stopReasonOf(delivery, body.stop_reason) };
  },

  blankAnswer: (model) => ({
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  }),

  framing: "sse",
  stream: (out, model) => messagesStream(out, anthropicMessages.blankAnswer(model)),
  errorEvent: (error) => ({ name: "error", data: { type: "error", error } }),
};
