import { isRecord } from "../../../../registry/index.js";
import { contentText } from "../content.js";
import { type Json, record, records, string } from "../json.js";
import { functionTool, type Protocol, withAdded } from "../protocol.js";
import { callItems, endingOf, messageItem, withOutput } from "./finish.js";
import { format, INSTRUCTIONS, outputText, readOutput } from "./format.js";
import { ResponsesStream } from "./stream.js";

const ADDS_TOOLS = new Set<unknown>(["additional_tools", "tool_search_output"]);

function withText(item: Json, text: string): Json[] {
  if (text === contentText(item.content)) return [item];
  return text === "" ? [] : [{ ...item, content: [outputText(text)] }];
}

export const responses: Protocol = {
  format,

  tools(body) {
    const added = records(body.input).flatMap(({ type, tools }) => (ADDS_TOOLS.has(type) ? records(tools) : []));
    const functions = withAdded(records(body.tools), added).filter((tool) => tool.type === "function");
    // A call to any other tool is an item of another type.
    return { known: functions.map((tool) => functionTool(tool, tool.parameters)), foreign: new Set() };
  },

  read({ input = [], instructions, tool_choice, previous_response_id: previous, conversation, background }) {
    const items: unknown = typeof input === "string" ? [{ role: "user", content: input }] : input;
    // The reply to a background request is fetched later, by another route.
    if (background === true || !Array.isArray(items) || !items.every(isRecord)) return undefined;
    const id = string(conversation) || string(record(conversation).id) || undefined;
    return {
      messages: instructions ? [{ type: INSTRUCTIONS, content: instructions }, ...items] : items,
      proseOnly: tool_choice === "none",
      id,
      held: previous || id ? { previous: string(previous) || undefined } : undefined,
    };
  },

  withMessages: (body, items) =>
    items[0]?.type === INSTRUCTIONS
      ? { ...body, instructions: items[0].content, input: items.slice(1) }
      : { ...body, input: items },

  withPrevious: (body, previous) => ({ ...body, previous_response_id: previous }),

  async whole(answer, context) {
    if (!Array.isArray(answer.output)) return answer;
    const given = records(answer.output);
    const reply = context.exchange.reply();
    const said: { item: Json; text?: string }[] = [];
    for (const item of given) {
      if (item.type === "message") {
        said.push({ item, text: reply.text(contentText(item.content)) });
        reply.endText(item);
      } else {
        reply.add(readOutput(item));
        if (item.type !== "function_call") said.push({ item });
      }
    }

    const verdict = await reply.end(endingOf(answer));
    if (verdict.retry) return undefined;
    if (!verdict.changed && given.every((item) => item.type !== "function_call" || typeof item.arguments === "string"))
      return answer;
    const last = said.at(-1);
    if (last?.text !== undefined) last.text += verdict.text;
    else if (verdict.text !== "") said.push({ item: messageItem(verdict.text) });
    const output = said.flatMap(({ item, text }) => (text === undefined ? [item] : withText(item, text)));
    return withOutput(answer, [...output, ...callItems(verdict, context)], verdict);
  },

  stream: (out, context) => new ResponsesStream(out, context),

  errorEvent: (error) => ({ name: "error", data: { code: error.type, param: null, ...error, type: "error", error } }),
};
