import { textOf } from "../../history/messages.js";
import type { Part, Reply, ResultPart } from "../core/index.js";
import { type Json, record, records, string } from "./json.js";

// In all three APIs, content is a string or a list of typed blocks.

const TEXT_TYPES = new Set<unknown>(["text", "input_text", "output_text"]);

export function readBlock(block: Json): Part {
  return TEXT_TYPES.has(block.type)
    ? { type: "text", text: string(block.text), source: block }
    : { type: "other", source: block };
}

export function readContent(content: unknown, read = readBlock): Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : records(content).map(read);
}

export function contentText(content: unknown): string {
  return typeof content === "string" ? content : textOf(readContent(content));
}

/** Gives a reply the prose in a message or a delta. Returns the content to show: the same one when that is as it came. */
export function shownContent(content: unknown, reply: Reply): unknown {
  if (typeof content === "string") return reply.text(content);
  if (!Array.isArray(content)) return content;
  const blocks = content.map((block) => {
    const part = readBlock(record(block));
    if (part.type !== "text") return block;
    const text = reply.text(part.text);
    return text === part.text ? block : { ...block, text };
  });
  return blocks.every((block, index) => block === content[index]) ? content : blocks;
}

export function writeBlock(part: Part, textType: string): Json {
  return part.type === "text" ? { type: textType, ...record(part.source), text: part.text } : record(part.source);
}

/** A string where the host sent one, since some servers take nothing else. */
export function writeContent(parts: readonly Part[], textType: string): string | Json[] {
  const plain = parts.every((part) => part.type === "text" && part.source === undefined);
  return plain ? textOf(parts) : parts.map((part) => writeBlock(part, textType));
}

/** A result's content: the tool's own output, unaltered, after any notes. */
export function resultContent({ source, prefix, text }: ResultPart, field: string, textType: string): unknown {
  const content = source === undefined ? text : record(source)[field];
  if (prefix === undefined) return content;
  return Array.isArray(content) ? [{ type: textType, text: prefix }, ...content] : `${prefix}\n${text}`;
}
