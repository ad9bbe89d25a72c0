import type { Api } from "../api.js";
import { isRecordList, type Json, number, record, records, string } from "../json.js";
import { deliveredParts, writeMessages } from "../parts.js";
import { functionTool, toolChoiceOf, turnsOn, withAdded, withToolEdits } from "../tools.js";
import { INSTRUCTIONS, readItem, readOutput, writeItems } from "./messages.js";
import { newItemId, outputItem, readResponse, refuses, withOutput } from "./reply.js";
import { responsesStream } from "./stream.js";

const ADDS_TOOLS = new Set<unknown>(["additional_tools", "tool_search_output"]);
const RUN_BY_HOST = /custom|shell|computer|apply_patch/;

/** These tools have items of their own, but a model may also call one as a plain function. */
function uncheckedNamesOf({ type, name = type, tools }: Json): string[] {
  if (type === "namespace") return records(tools).map((member) => string(member.name));
  return RUN_BY_HOST.test(string(type)) ? [string(name)] : [];
}

export const responses: Api = {
  readRequest(body) {
    const { input = [], instructions } = body;
    const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
    // The reply to a background request is fetched later, by another route.
    if (body.background === true || !isRecordList(items)) return undefined;
    const added = items.flatMap(({ type, tools }) => (ADDS_TOOLS.has(type) ? records(tools) : []));
    const declared = withAdded(records(body.tools), added);
    const functions = declared.filter((tool) => tool.type === "function");
    const others = declared.flatMap(uncheckedNamesOf).filter((name) => !functions.some((tool) => tool.name === name));
    const previous = string(body.previous_response_id);
    const conversation = string(body.conversation) || string(record(body.conversation).id);
    return {
      model: string(body.model),
      messages: (instructions ? [{ type: INSTRUCTIONS, content: instructions }, ...items] : items).map(readItem),
      tools: functions.map((tool) => functionTool(tool, tool.parameters)),
      uncheckedTools: new Set(others),
      toolChoice: toolChoiceOf(body),
      asksForThinking: turnsOn(body.reasoning) || String(body.include).includes("reasoning.encrypted_content"),
      maxTokens: number(body.max_output_tokens),
      mayBeStored: body.store !== false || Boolean(previous || conversation),
      serverHistory: previous ? { previous } : conversation ? { conversation } : undefined,
    };
  },

  writeRequest(body, { messages, tools, previous }) {
    const base = { ...withToolEdits(body, tools, "required"), ...(previous && { previous_response_id: previous }) };
    const items = writeMessages(messages, writeItems);
    return items[0]?.type === INSTRUCTIONS
      ? { ...base, instructions: items[0].content, input: items.slice(1) }
      : { ...base, input: items };
  },

  streams: (body) => body.stream === true,

  readAnswer(body) {
    const answer = readResponse(body, records(body.output).map(readOutput));
    return Array.isArray(body.output) ? answer : { ...answer, replies: [] };
  },

  writeAnswer(body, [delivery]) {
    const isWellFormed = records(body.output).every(
      (item) => item.type !== "function_call" || typeof item.arguments === "string",
    );
    if (!delivery || (!delivery.changed && isWellFormed)) return body;
    const said = deliveredParts(delivery).filter(
      (part) => part.type !== "text" || part.text !== "" || refuses(part.source),
    );
    return withOutput(body, said.map(outputItem), delivery);
  },

  blankAnswer: (model) => ({
    id: newItemId("resp"),
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model,
    status: "in_progress",
    store: false,
    output: [],
    usage: { input_tokens: 0, output_tokens: 0, total_tokens: 0 },
  }),

  framing: "sse",
  stream: (out, model) => responsesStream(out, responses.blankAnswer(model)),
  errorEvent: (error) => ({ name: "error", data: { code: error.type, param: null, ...error, type: "error", error } }),
};
