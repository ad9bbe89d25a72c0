import { type Json, record, records, string } from "./json.js";
import type { Part, ResultPart } from "./neutral.js";
import { resultText, textOf } from "./parts.js";

// In the three /v1 APIs, content is a string or a list of typed blocks.

const TEXT_TYPES = new Set<unknown>(["text", "input_text", "output_text"]);
/** Anthropic refuses text beside these in a result. */
const EXCLUSIVE_TYPES = new Set<unknown>(["tool_reference", "search_result"]);

/** The cache breakpoint on a block, or on the last block inside it. */
export function breakpointOf(block: Json): Json | undefined {
  const cache_control = block.cache_control ?? records(block.content).at(-1)?.cache_control;
  return cache_control ? { cache_control } : undefined;
}

export function readBlock(block: Json): Part {
  if (TEXT_TYPES.has(block.type)) {
    return { type: "text", text: string(block.text), source: block, breakpoint: breakpointOf(block) };
  }
  const thinks = block.type === "thinking" || block.type === "redacted_thinking";
  return {
    type: "other",
    source: block,
    thinking: thinks ? contentText(block.thinking) : undefined,
    signed: block.type === "redacted_thinking" || Boolean(block.signature),
  };
}

export function readContent(content: unknown, read = readBlock): Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : records(content).map(read);
}

export function contentText(content: unknown): string {
  return typeof content === "string" ? content : textOf(readContent(content));
}

export function writeBlock(part: Part, textType: string): Json {
  return part.type === "text" ? { type: textType, ...record(part.source), text: part.text } : record(part.source);
}

export const isPlainText = (parts: readonly Part[]): boolean =>
  parts.every((part) => part.type === "text" && part.source === undefined);

/** A string where the host sent one, since some servers take nothing else. */
export function writeContent(parts: readonly Part[], textType: string): string | Json[] {
  return isPlainText(parts) ? textOf(parts) : parts.map((part) => writeBlock(part, textType));
}

/** A result's content. Notes join its first text, since some servers make a message of each block. */
export function resultContent(result: ResultPart, field: string, textType: string): unknown {
  const { source, notes } = result;
  const content = source === undefined ? result.text : record(source)[field];
  if (notes === undefined) return content;
  if (!Array.isArray(content)) return resultText(result);
  const blocks = records(content);
  if (blocks.some(({ type }) => EXCLUSIVE_TYPES.has(type))) return content;
  const [first = {}] = blocks;
  return TEXT_TYPES.has(first.type)
    ? blocks.with(0, { ...first, text: `${notes}\n${string(first.text)}` })
    : [{ type: textType, text: notes }, ...blocks];
}
