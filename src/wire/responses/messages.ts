import { contentText, readContent, resultContent, writeContent } from "../content.js";
import { type Json, record, records, string } from "../json.js";
import type { Message, Part } from "../neutral.js";
import { rawArguments, textOf } from "../parts.js";
import { isProgrammatic } from "../tools.js";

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

function readReasoning(source: Json): Part {
  const thinking = [...records(source.summary), ...records(source.content)].map(({ text }) => string(text)).join("");
  // Ollama puts the plain text where others put the encrypted one.
  return {
    type: "other",
    source,
    thinking,
    signed: Boolean(source.encrypted_content) && source.encrypted_content !== thinking,
  };
}

/** An item of a reply. */
export function readOutput(source: Json): Part {
  const { type, call_id: id, name } = source;
  if (type === "message" || source.role === "assistant")
    return { type: "text", text: contentText(source.content), source };
  if (type === "reasoning") return readReasoning(source);
  if (type === "function_call") {
    const unchecked = Boolean(source.namespace) || isProgrammatic(source);
    return { type: "call", id: string(id), name: string(name), arguments: source.arguments ?? "", unchecked, source };
  }
  const hostAnswers =
    type === "mcp_approval_request" || (id != null && string(type).endsWith("_call") && !ranOnServer(source));
  return hostAnswers
    ? {
        type: "call",
        id: string(id ?? source.id),
        name: string(name ?? type),
        arguments: undefined,
        unchecked: true,
        source,
      }
    : { type: "other", source };
}

export const outputText = (text: string): Json => ({ type: "output_text", text, annotations: [] });

/** Whether an item that is no message and no function's output stands between replies, rather than within one. */
function isFromHost(item: Json, index: number, items: readonly Json[]): boolean {
  if (item.type === "function_call_output" || !FROM_HOST.test(string(item.type)) || ranOnServer(item)) return false;
  // A hosted shell's output looks like the host's own, so only its call tells.
  const before = items.slice(Math.max(0, index - MAX_PARALLEL_CALLS), index);
  return !before.some((call) => call.call_id === item.call_id && call.type === "shell_call" && ranOnServer(call));
}

export function readItem(source: Json, index: number, items: readonly Json[]): Message {
  const { type, role, content } = source;
  if (isFromHost(source, index, items)) return { role: "tool", parts: [{ type: "other", source }], source };
  if (type === INSTRUCTIONS || role === "system" || role === "developer") {
    return { role: "system", parts: readContent(content), source };
  }
  if (role === "user") return { role, parts: readContent(content), source };
  if (type !== "function_call_output") return { role: "assistant", parts: [readOutput(source)], source };
  const text = contentText(source.output);
  return {
    role: "tool",
    parts: [{ type: "result", id: string(source.call_id), text, failed: undefined, source }],
    source,
  };
}

export function writeItem(part: Part): Json {
  const source = record(part.source);
  switch (part.type) {
    case "call":
      return part.unchecked
        ? source
        : {
            ...source,
            type: "function_call",
            call_id: part.id,
            name: part.name,
            arguments: rawArguments(part.arguments),
          };
    case "result":
      return {
        type: "function_call_output",
        call_id: part.id,
        ...source,
        output: resultContent(part, "output", "input_text"),
      };
    case "text":
      if (part.source && contentText(source.content) === part.text) return source;
      // llama.cpp needs the type.
      return { type: "message", role: "assistant", ...source, content: [outputText(part.text)] };
    default:
      return source;
  }
}

export function writeItems({ role, parts, source }: Message): Json[] {
  if (role === "assistant" || role === "tool") return parts.map(writeItem);
  if (role === "system" && source === undefined) return [{ type: INSTRUCTIONS, content: textOf(parts) }];
  return [{ ...record(source ?? { type: "message", role }), content: writeContent(parts, "input_text") }];
}
