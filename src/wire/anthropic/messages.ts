import {
  breakpointOf,
  contentText,
  isPlainText,
  readBlock,
  readContent,
  resultContent,
  writeBlock,
} from "../content.js";
import { type Json, number, parseRecord, record, string } from "../json.js";
import type { CallPart, Delivery, Message, Part, Usage } from "../neutral.js";
import { textOf } from "../parts.js";
import { isProgrammatic } from "../tools.js";

export function readPart(block: Json): Part {
  const common = { source: block, breakpoint: breakpointOf(block) };
  if (block.type === "tool_result") {
    const text = contentText(block.content);
    return { type: "result", id: string(block.tool_use_id), text, failed: block.is_error === true, ...common };
  }
  if (block.type !== "tool_use") return readBlock(block);
  const unchecked = Boolean(block.toolset_name) || isProgrammatic(block);
  return {
    type: "call",
    id: string(block.id),
    name: string(block.name),
    arguments: block.input ?? "",
    unchecked,
    ...common,
  };
}

export function writeCall({ id, name, arguments: value, source }: CallPart): Json {
  const input = typeof value === "string" ? (parseRecord(value) ?? value) : value;
  return { ...record(source), type: "tool_use", id, name, input };
}

function writePart(part: Part): Json {
  if (part.type === "call") return writeCall(part);
  if (part.type !== "result") return writeBlock(part, "text");
  const made = part.source ?? { type: "tool_result", tool_use_id: part.id, is_error: part.failed };
  return { ...made, content: resultContent(part, "content", "text") };
}

/** The API refuses a blank text block. */
export const writeBlocks = (parts: readonly Part[]): Json[] =>
  parts.filter((part) => part.type !== "text" || part.text.trim() !== "").map(writePart);

export function readMessage(source: Json): Message {
  const role = source.role === "assistant" || source.role === "system" ? source.role : "user";
  return { role, parts: readContent(source.content, readPart), source };
}

export function writeMessage({ role, parts, source }: Message): Json[] {
  const content = isPlainText(parts) ? textOf(parts) : writeBlocks(parts);
  return [{ ...record(source), role: role === "tool" ? "user" : role, content }];
}

export function readUsage(usage: unknown): Usage {
  const {
    input_tokens,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    output_tokens,
  } = record(usage);
  return { inputTokens: number(input_tokens) + number(read) + number(written), outputTokens: number(output_tokens) };
}

export function stopReasonOf({ finish }: Delivery, reason: unknown): unknown {
  return finish === undefined ? reason : finish === "calls" ? "tool_use" : "end_turn";
}
