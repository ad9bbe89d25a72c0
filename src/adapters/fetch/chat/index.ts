import { isRecord } from "../../../../registry/index.js";
import type { Tool } from "../../../repair/types.js";
import { shownContent } from "../content.js";
import { endingBy } from "../cut-off.js";
import { type Json, record, records, string } from "../json.js";
import { functionTool, type Protocol, type ReplyContext } from "../protocol.js";
import { finishReasonOf, shownCalls } from "./finish.js";
import { format, readCall, thinkingOf } from "./format.js";
import { ChatStream } from "./stream.js";

const isWellFormed = (call: Json) => call.type !== undefined && typeof record(call.function).arguments !== "object";

async function wholeChoice(choice: Json, context: ReplyContext): Promise<Json | undefined> {
  const message = record(choice.message);
  const calls = records(message.tool_calls);
  const reply = context.exchange.reply();
  const prose = shownContent(message.content, reply);
  const thought = thinkingOf(message);
  if (thought) reply.add(thought);
  for (const call of calls) reply.add(readCall(call));

  const verdict = await reply.end(endingBy(choice.finish_reason));
  if (verdict.retry) return undefined;
  if (!verdict.changed && calls.every(isWellFormed)) return choice;
  const closing = verdict.text === "" ? [] : [{ type: "text", text: verdict.text }];
  const content = Array.isArray(prose) ? [...prose, ...closing] : string(prose) + verdict.text || null;
  const shown = verdict.calls.length > 0 ? shownCalls(verdict, context) : undefined;
  return {
    ...choice,
    message: { ...message, content, tool_calls: shown },
    finish_reason: finishReasonOf(verdict, choice.finish_reason),
  };
}

export const chatCompletions: Protocol = {
  format,

  tools(body) {
    const known: Tool[] = [];
    const foreign = new Set<string>();
    for (const { type, function: tool } of records(body.tools)) {
      if (!isRecord(tool)) continue;
      if (type && type !== "function") foreign.add(string(tool.name));
      else known.push(functionTool(tool, tool.parameters));
    }
    return { known, foreign };
  },

  read: ({ messages, tool_choice, n }) =>
    Array.isArray(messages) && messages.every(isRecord)
      ? { messages, proseOnly: tool_choice === "none", several: typeof n === "number" && n > 1 }
      : undefined,

  withMessages: (body, messages) => ({ ...body, messages }),

  async whole(answer, context) {
    const given = records(answer.choices);
    const choices: Json[] = [];
    for (const choice of given) {
      const shown = await wholeChoice(choice, context);
      if (!shown) return undefined;
      choices.push(shown);
    }
    return choices.every((choice, index) => choice === given[index]) ? answer : { ...answer, choices };
  },

  stream: (out, context) => new ChatStream(out, context),

  errorEvent: (error) => ({ name: undefined, data: { error } }),
};
