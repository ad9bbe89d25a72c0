import { rawArguments } from "../../../history/heal.js";
import { isCall, isResult } from "../../../history/messages.js";
import type { CallPart, Format, Message, OtherPart, Part } from "../../core/index.js";
import { contentText, readContent, resultContent, writeContent } from "../content.js";
import { type Json, record, records, string } from "../json.js";

/** Where compatible servers put thinking. Some refuse a turn with calls that comes back without it. */
export const THINKING_FIELDS = [
  "reasoning_content",
  "reasoning",
  "reasoning_details",
  "thinking_blocks",
  "extra_content",
];

function hasSignature(holder: Json): boolean {
  const signs = (block: Json) => Boolean(block.signature || block.data);
  return (
    (holder.extra_content !== undefined && Boolean(record(record(holder.extra_content).google).thought_signature)) ||
    (holder.reasoning_details !== undefined && records(holder.reasoning_details).some(signs)) ||
    (holder.thinking_blocks !== undefined && records(holder.thinking_blocks).some(signs))
  );
}

/** The thinking fields of a message, as one part. */
export function thinkingOf(message: Json): OtherPart | undefined {
  const present = THINKING_FIELDS.filter((field) => message[field] != null);
  if (present.length === 0) return undefined;
  const thinking = Object.fromEntries(present.map((field) => [field, message[field]]));
  return { type: "other", source: { thinking }, signed: hasSignature(message) };
}

export function readCall(call: Json): CallPart {
  const foreign = call.function === undefined && call.type !== undefined && call.type !== "function";
  const { name, arguments: value } = record(call.function);
  return {
    type: "call",
    id: string(call.id),
    name: string(name),
    arguments: value ?? "",
    foreign,
    signed: hasSignature(call),
    source: call,
  };
}

export function writeCall(call: Pick<CallPart, "id" | "name" | "arguments" | "foreign" | "source">): Json {
  const source = record(call.source);
  if (call.foreign) return source;
  const written = { ...record(source.function), name: call.name, arguments: rawArguments(call) };
  return { ...source, id: call.id, type: "function", function: written };
}

const isThinking = (part: Part) =>
  part.type === "other" && "thinking" in record(part.source) && !record(part.source).type;

function read(message: Json): Message {
  const { role, content } = message;
  if (role === "tool") {
    const name = typeof message.name === "string" ? message.name : undefined;
    const id = string(message.tool_call_id);
    const parts: Part[] = [
      { type: "result", id, name, text: contentText(content), failed: undefined, source: message },
    ];
    return { role, parts, source: message };
  }
  const parts = readContent(content);
  if (role !== "assistant")
    return { role: role === "system" || role === "developer" ? "system" : "user", parts, source: message };
  if (hasSignature(message)) parts.push({ type: "other", source: { thinking: {} }, signed: true });
  for (const call of records(message.tool_calls)) parts.push(readCall(call));
  return { role, parts, source: message };
}

function write({ role, parts, source }: Message): Json[] {
  if (role === "tool") {
    return parts.filter(isResult).map((result) => {
      const original = record(result.source);
      const content = resultContent(result, "content", "text");
      return { role, ...original, tool_call_id: result.id, content, name: original.name && result.name };
    });
  }
  const calls = parts.filter(isCall).map(writeCall);
  const said = parts.filter((part) => !isCall(part) && !isThinking(part));
  const thinking = record(record(parts.find(isThinking)?.source).thinking);
  const original = record(source);
  // The host's way of saying nothing is kept, but not the prose of an earlier attempt.
  const nothing = source && contentText(original.content) === "" ? original.content : null;
  const content = said.length > 0 || calls.length === 0 ? writeContent(said, "text") : nothing;
  return [{ role, ...original, ...thinking, content, tool_calls: calls.length > 0 ? calls : undefined }];
}

export const format: Format<Json> = { name: "chat", read, write };
