import type { CallPart, Format, Message, OtherPart, Part } from "../../core/index.js";
import { contentText, readBlock, readContent, resultContent, writeBlock, writeContent } from "../content.js";
import { type Json, parseRecord, record, string } from "../json.js";
import { isProgrammatic } from "../protocol.js";

export function readCall(block: Json): CallPart {
  return {
    type: "call",
    id: string(block.id),
    name: string(block.name),
    arguments: block.input,
    foreign: Boolean(block.toolset_name) || isProgrammatic(block),
    source: block,
  };
}

export function readOther(block: Json): OtherPart {
  return { type: "other", source: block, signed: block.type === "redacted_thinking" || Boolean(block.signature) };
}

/** What a text block holds besides its text, for replay. */
export function citationsOf({ citations }: Json): Json | undefined {
  return citations ? { citations } : undefined;
}

export function writeCall({
  id,
  name,
  arguments: value,
  source,
}: Pick<CallPart, "id" | "name" | "arguments" | "source">): Json {
  return {
    ...record(source),
    type: "tool_use",
    id,
    name,
    input: typeof value === "string" ? (parseRecord(value) ?? {}) : value,
  };
}

function readPart(block: Json): Part {
  if (block.type === "tool_use") return readCall(block);
  if (block.type === "text") return readBlock(block);
  if (block.type !== "tool_result") return readOther(block);
  const failed = block.is_error === true;
  return { type: "result", id: string(block.tool_use_id), text: contentText(block.content), failed, source: block };
}

function writePart(part: Part): Json {
  if (part.type === "call") return writeCall(part);
  if (part.type !== "result") return writeBlock(part, "text");
  const made =
    part.source === undefined
      ? { type: "tool_result", tool_use_id: part.id, is_error: part.failed }
      : record(part.source);
  return { ...made, content: resultContent(part, "content", "text") };
}

function read(message: Json): Message {
  const role = message.role === "assistant" || message.role === "system" ? message.role : "user";
  return { role, parts: readContent(message.content, readPart), source: message };
}

function write({ role, parts, source }: Message): Json[] {
  // The API refuses a blank text block.
  const content = parts.every((part) => part.type === "text" && part.source === undefined)
    ? writeContent(parts, "text")
    : parts.filter((part) => part.type !== "text" || part.text.trim() !== "").map(writePart);
  return [{ ...record(source), role: role === "tool" ? "user" : role, content }];
}

export const format: Format<Json> = { name: "messages", read, write };
