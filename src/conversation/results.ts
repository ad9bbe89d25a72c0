import { isRecord } from "../../registry/index.js";
import { notesBefore, type ToolOutcome } from "../teaching/index.js";

// How a tool's result or error is read, and how it carries a note.

/** For each kind of content block, its dialect's kind of text block. Rows of data often have a `type` too, but not these. */
const TEXT_BLOCK_TYPES = new Map<unknown, string>([
  ...["text", "image", "image_url", "audio", "document", "resource", "resource_link", "search_result"].map(
    (type) => [type, "text"] as const,
  ),
  ...["input_text", "input_image", "input_file"].map((type) => [type, "input_text"] as const),
]);

const textTypeOf = (block: unknown) => (isRecord(block) ? TEXT_BLOCK_TYPES.get(block.type) : undefined);

function isBlockList(value: unknown): value is Record<string, unknown>[] {
  return (
    Array.isArray(value) &&
    value.every((block) => isRecord(block) && typeof block.type === "string") &&
    value.some(textTypeOf)
  );
}

function withTextBlock(blocks: Record<string, unknown>[], text: string): unknown[] {
  return [{ type: blocks.map(textTypeOf).find(Boolean), text }, ...blocks];
}

/** A replacer that refuses what JSON would silently empty, such as a Map, a stream or an Error. */
function keepWhole(_key: string, value: unknown): unknown {
  const isOpaque =
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    (Object.prototype.toString.call(value) !== "[object Object]" || Symbol.asyncIterator in value);
  if (isOpaque) throw new TypeError("JSON cannot hold this value.");
  return value;
}

/** The result with the notes before it, or undefined if it cannot carry them without losing something. */
export function resultWithNotes(result: unknown, notes: string): unknown {
  if (typeof result === "string") return `${notes}\n${result}`;
  if (result === undefined) return notes;
  if (isBlockList(result)) return withTextBlock(result, notes);
  if (isRecord(result) && isBlockList(result.content))
    return { ...result, content: withTextBlock(result.content, notes) };
  try {
    const json = JSON.stringify(result, keepWhole);
    return json && `${notesBefore({ failed: undefined, text: json }, notes)}\n${json}`;
  } catch {
    return undefined;
  }
}

/** An error that a tool throws again must not bring an earlier call's notes along. */
const ownMessages = new WeakMap<Error, string>();

function setMessage(error: Error, value: string): boolean {
  return Reflect.defineProperty(error, "message", { value, writable: true, configurable: true });
}

/** Puts the notes in the error's message, which is what hosts show the model. False if it has none to change. */
export function addNotesToError(error: unknown, notes: string): boolean {
  if (!(error instanceof Error)) return false;
  const own = ownMessages.get(error) ?? error.message;
  if (notes === "" && !ownMessages.has(error)) return true;
  ownMessages.set(error, own);
  return setMessage(error, notes === "" ? own : `${notes}\n${own}`);
}

export function outcomeOfError(error: unknown, args: unknown): ToolOutcome {
  const message = error instanceof Error ? (ownMessages.get(error) ?? error.message) : error;
  return { failed: true, text: typeof message === "string" ? message : "", arguments: args };
}

export function outcomeOfResult(result: unknown, args: unknown): ToolOutcome {
  const flag = isRecord(result) ? (result.isError ?? result.is_error) : undefined;
  const content = isRecord(result) ? result.content : result;
  const text = isBlockList(content) ? content.find((block) => "text" in block)?.text : content;
  return {
    failed: typeof flag === "boolean" ? flag : undefined,
    text: typeof text === "string" ? text : "",
    arguments: args,
  };
}
