import { breakpointOf, contentText, readContent, resultContent, writeContent } from "../content.js";
import { type Json, record, records, string } from "../json.js";
import type { CallPart, Message, Part } from "../neutral.js";
import { isCall, isResult, rawArguments } from "../parts.js";

/** Where compatible servers put thinking. Some refuse a turn with calls that comes back without it. */
export const THINKING_FIELDS = [
  "reasoning_content",
  "reasoning",
  "reasoning_details",
  "thinking_blocks",
  "extra_content",
];

function hasSignature({ extra_content, reasoning_details, thinking_blocks }: Json): boolean {
  const blocks = [...records(reasoning_details), ...records(thinking_blocks)];
  return (
    Boolean(record(record(extra_content).google).thought_signature) ||
    blocks.some((block) => block.signature || block.data)
  );
}

/** The thinking fields of a message, as one part. */
function readThinking(message: Json): Part[] {
  const present = THINKING_FIELDS.filter((field) => message[field] != null);
  if (present.length === 0) return [];
  const fields = Object.fromEntries(present.map((field) => [field, message[field]]));
  const thinking = string(message.reasoning_content) || string(message.reasoning);
  return [{ type: "other", source: { fields }, thinking, signed: hasSignature(message) }];
}

const thinkingFieldsOf = (part: Part) => (part.type === "other" ? record(part.source).fields : undefined);

function readCall(call: Json): CallPart {
  const unchecked = call.function === undefined && call.type !== undefined && call.type !== "function";
  const { name, arguments: value } = record(call.function);
  return {
    type: "call",
    id: string(call.id),
    name: string(name ?? record(call.custom).name),
    arguments: unchecked ? undefined : (value ?? ""),
    unchecked,
    signed: hasSignature(call),
    source: call,
    breakpoint: breakpointOf(call),
  };
}

export function writeCall(call: CallPart): Json {
  const source = record(call.source);
  if (call.unchecked) return source;
  const written = { ...record(source.function), name: call.name, arguments: rawArguments(call.arguments) };
  return { ...source, id: call.id, type: "function", function: written };
}

export function readReplyParts(message: Json): Part[] {
  return [...readThinking(message), ...readContent(message.content), ...records(message.tool_calls).map(readCall)];
}

export function readMessage(source: Json): Message {
  const { role, content, name } = source;
  if (role === "assistant") return { role, parts: readReplyParts(source), source };
  if (role !== "tool") {
    return { role: role === "system" || role === "developer" ? "system" : "user", parts: readContent(content), source };
  }
  const result = { id: string(source.tool_call_id), name: string(name) || undefined, text: contentText(content) };
  return {
    role,
    parts: [{ type: "result", ...result, failed: undefined, source, breakpoint: breakpointOf(source) }],
    source,
  };
}

export function writeMessage({ role, parts, source }: Message): Json[] {
  if (role === "tool") {
    return parts.filter(isResult).map((result) => {
      const original = record(result.source);
      const content = resultContent(result, "content", "text");
      return { role, ...original, tool_call_id: result.id, content, name: original.name && result.name };
    });
  }
  const calls = parts.filter(isCall).map(writeCall);
  const said = parts.filter((part) => !isCall(part) && !thinkingFieldsOf(part));
  const thinking = record(parts.map(thinkingFieldsOf).find(Boolean));
  const original = record(source);
  const written = writeContent(said, "text");
  // A message that says nothing beside its calls keeps its own way of saying so.
  const nothing = source && contentText(original.content) === "" ? original.content : null;
  const content = written === "" && calls.length > 0 ? nothing : written;
  return [{ role, ...original, ...thinking, content, tool_calls: calls.length > 0 ? calls : undefined }];
}
