import type { Api } from "../api.js";
import { readChatTools } from "../chat/index.js";
import { isRecordList, record, string } from "../json.js";
import { deliveredParts, writeMessages } from "../parts.js";
import { withToolEdits } from "../tools.js";
import { readAnswer, readMessages, writeMessage } from "./messages.js";
import { ollamaReader } from "./stream.js";

export const ollamaChat: Api = {
  readRequest(body) {
    if (!isRecordList(body.messages)) return undefined;
    return {
      model: string(body.model),
      messages: readMessages(body.messages),
      ...readChatTools(body),
      toolChoice: { mode: "auto" },
      // Its thinking is never signed.
      asksForThinking: false,
      positionalIds: true,
      cannotForce: true,
    };
  },

  writeRequest: (body, { messages, tools }) => ({
    ...withToolEdits(body, tools, undefined),
    messages: writeMessages(messages, writeMessage),
  }),

  streams: (body) => body.stream !== false,

  readAnswer,

  writeAnswer(body, [delivery]) {
    if (!delivery?.changed) return body;
    const [message] = writeMessage({
      role: "assistant",
      parts: deliveredParts(delivery),
      source: record(body.message),
    });
    return { ...body, message, done_reason: delivery.finish ? "stop" : body.done_reason };
  },

  blankAnswer: (model) => ({
    model,
    created_at: new Date().toISOString(),
    message: { role: "assistant", content: "" },
    done: true,
  }),

  framing: "ndjson",
  stream: (out, model) => (show) => ollamaReader(out, ollamaChat.blankAnswer(model), show),
  errorEvent: ({ message }) => ({ data: { error: message } }),
};
