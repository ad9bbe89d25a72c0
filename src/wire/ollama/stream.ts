import type { ShowProse, StreamReader } from "../api.js";
import type { EventWriter } from "../events.js";
import { type Json, record, records, string, without } from "../json.js";
import type { Delivery } from "../neutral.js";
import { isCall } from "../parts.js";
import { readAnswer, writeCall } from "./messages.js";

/** Each line is a small answer, whose text and thinking are deltas. `blank` is the last line if the server sends none. */
export function ollamaReader(out: EventWriter, blank: Json, show: ShowProse): StreamReader {
  const whole = { content: "", thinking: "", tool_calls: [] as Json[] };
  let last = blank;
  const send = (line: Json, message: Json) =>
    out.send({
      model: line.model,
      created_at: line.created_at,
      message: { role: "assistant", ...message },
      done: false,
    });

  return {
    read(event, line) {
      if (line.error) return "failed";
      const message = record(line.message);
      whole.content += string(message.content);
      whole.thinking += string(message.thinking);
      whole.tool_calls.push(...records(message.tool_calls));
      const content = show(string(message.content));
      if (!line.done && !message.tool_calls && content === message.content) out.forward(event);
      else if (content !== "" || message.thinking) send(line, { ...without(message, "tool_calls"), content });
      if (!line.done) return undefined;
      last = line;
      return "over";
    },
    ifClosed: () => undefined,
    end: () => readAnswer({ ...last, message: whole }),
    deliver(deliveries, extra) {
      const { text, parts, finish } = deliveries[0] as Delivery;
      const calls = parts.filter(isCall).map(writeCall);
      if (text !== "" || calls.length > 0)
        send(last, { content: text, tool_calls: calls.length > 0 ? calls : undefined });
      const done_reason = finish ? "stop" : last.done_reason;
      out.send({ ...last, message: { role: "assistant", content: "" }, done_reason, ...extra });
    },
  };
}
