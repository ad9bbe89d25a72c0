import { isRecord } from "../../../../registry/index.js";
import { endingBy } from "../cut-off.js";
import { type Json, record, records, string } from "../json.js";
import { functionTool, type Protocol, withAdded } from "../protocol.js";
import { shownBlock, stopReasonOf } from "./finish.js";
import { citationsOf, format, readCall, readOther } from "./format.js";
import { MessagesStream } from "./stream.js";

function toolsAddedBy({ content }: Json): Json[] {
  return records(content).flatMap(({ type, tool }) =>
    type === "tool_addition" ? records([record(tool).definition]) : [],
  );
}

export const anthropicMessages: Protocol = {
  format,

  tools(body) {
    const tools = withAdded(records(body.tools), records(body.messages).flatMap(toolsAddedBy));
    const isOwn = (tool: Json) => isRecord(tool.input_schema);
    return {
      known: tools.filter(isOwn).map((tool) => functionTool(tool, tool.input_schema)),
      foreign: new Set(tools.filter((tool) => !isOwn(tool)).flatMap((tool) => string(tool.name) || [])),
    };
  },

  read({ messages, system, tool_choice }) {
    if (!Array.isArray(messages) || !messages.every(isRecord)) return undefined;
    return {
      messages: system ? [{ role: "system", content: system }, ...messages] : messages,
      proseOnly: record(tool_choice).type === "none",
    };
  },

  withMessages: (body, messages) =>
    messages[0]?.role === "system"
      ? { ...body, system: messages[0].content, messages: messages.slice(1) }
      : { ...body, messages },

  async whole(answer, context) {
    if (!Array.isArray(answer.content)) return answer;
    const given = records(answer.content);
    const reply = context.exchange.reply();
    const blocks: Json[] = [];
    for (const block of given) {
      if (block.type === "tool_use") reply.add(readCall(block));
      else if (block.type === "text") {
        blocks.push({ ...block, text: reply.text(string(block.text)) });
        reply.endText(citationsOf(block));
      } else {
        reply.add(readOther(block));
        blocks.push(block);
      }
    }

    const verdict = await reply.end(endingBy(answer.stop_reason));
    if (verdict.retry) return undefined;
    if (!verdict.changed && given.every((block) => block.type !== "tool_use" || isRecord(block.input))) return answer;
    const last = blocks.at(-1)?.type === "text" ? blocks.pop() : undefined;
    blocks.push({ type: "text", ...last, text: string(last?.text) + verdict.text });
    const said = blocks.filter((block) => block.type !== "text" || string(block.text).trim() !== "");
    const content = [...said, ...verdict.calls.map((call) => shownBlock(call, context))];
    return { ...answer, content, stop_reason: stopReasonOf(verdict, answer.stop_reason) };
  },

  stream: (out, context) => new MessagesStream(out, context),

  errorEvent: (error) => ({ name: "error", data: { type: "error", error } }),
};
