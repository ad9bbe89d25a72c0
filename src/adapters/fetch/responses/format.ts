import { rawArguments } from "../../../history/heal.js";
import { textOf } from "../../../history/messages.js";
import type { CallPart, Format, Message, OtherPart, Part } from "../../core/index.js";
import { contentText, readContent, resultContent, writeContent } from "../content.js";
import { type Json, record, string } from "../json.js";
import { isProgrammatic } from "../protocol.js";

/** Stands in the list of items for the request's `instructions` field. */
export const INSTRUCTIONS = "toolcoach.instructions";

const FROM_HOST = /_(?:output|response|update|trigger)$|^additional_tools$/;
const MAX_PARALLEL_CALLS = 64;

/** The server runs some tools within a reply, and the host has nothing to answer. */
function ranOnServer({ type, execution, environment }: Json): boolean {
  return (
    execution === "server" ||
    record(environment).type === "container_reference" ||
    /^(?:clock|program)_/.test(string(type))
  );
}

/** Any output item but a message. */
export function readOutput(item: Json): CallPart | OtherPart {
  const { type, call_id: id, name } = item;
  if (type === "function_call") {
    const foreign = Boolean(item.namespace) || isProgrammatic(item);
    return { type: "call", id: string(id), name: string(name), arguments: item.arguments ?? "", foreign, source: item };
  }
  const hostAnswers =
    type === "mcp_approval_request" || (id != null && string(type).endsWith("_call") && !ranOnServer(item));
  if (!hostAnswers) return { type: "other", source: item, signed: Boolean(item.encrypted_content) };
  return {
    type: "call",
    id: string(id ?? item.id),
    name: string(name ?? type),
    arguments: "",
    foreign: true,
    delivered: true,
    source: item,
  };
}

export function writeCall(call: Pick<CallPart, "id" | "name" | "arguments" | "foreign" | "source">): Json {
  const source = record(call.source);
  return call.foreign
    ? source
    : { ...source, type: "function_call", call_id: call.id, name: call.name, arguments: rawArguments(call) };
}

export function outputText(text: string): Json {
  return { type: "output_text", text, annotations: [] };
}

/** Whether an item that is no message and no function's output stands between replies, rather than within one. */
function isFromHost(item: Json, index: number, items: readonly Json[]): boolean {
  if (item.type === "function_call_output" || !FROM_HOST.test(string(item.type)) || ranOnServer(item)) return false;
  // A hosted shell's output looks like the host's own, so only its call tells.
  const before = items.slice(Math.max(0, index - MAX_PARALLEL_CALLS), index);
  return !before.some((call) => call.call_id === item.call_id && call.type === "shell_call" && ranOnServer(call));
}

function read(item: Json, index: number, items: readonly Json[]): Message {
  const { type, role, content } = item;
  if (isFromHost(item, index, items)) return { role: "tool", parts: [{ type: "other", source: item }], source: item };
  if (type === INSTRUCTIONS || role === "system" || role === "developer")
    return { role: "system", parts: readContent(content), source: item };
  if (role === "user") return { role, parts: readContent(content), source: item };
  if (role === "assistant")
    return { role, parts: [{ type: "text", text: contentText(content), source: item }], source: item };
  if (type === "function_call_output") {
    const text = contentText(item.output);
    return {
      role: "tool",
      parts: [{ type: "result", id: string(item.call_id), text, failed: undefined, source: item }],
      source: item,
    };
  }
  return { role: "assistant", parts: [readOutput(item)], source: item };
}

function writeItem(part: Part): Json {
  const source = record(part.source);
  switch (part.type) {
    case "call":
      return writeCall(part);
    case "result":
      return {
        type: "function_call_output",
        call_id: part.id,
        ...source,
        output: resultContent(part, "output", "input_text"),
      };
    case "text":
      if (part.source === undefined) return { role: "assistant", content: part.text };
      return contentText(source.content) === part.text ? source : { ...source, content: [outputText(part.text)] };
    default:
      return source;
  }
}

function write({ role, parts, source }: Message): Json[] {
  if (role === "assistant" || role === "tool") return parts.map(writeItem);
  if (role === "system" && source === undefined) return [{ type: INSTRUCTIONS, content: textOf(parts) }];
  return [{ ...(source === undefined ? { role } : record(source)), content: writeContent(parts, "input_text") }];
}

export const format: Format<Json> = { name: "responses", read, write };
