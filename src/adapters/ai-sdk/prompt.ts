import { parseNatively } from "../../repair/syntax/native.js";
import type { Message, Part, ResultPart } from "../../wire/neutral.js";
import { textOf } from "../../wire/parts.js";
import type { Metadata, PromptMessage, PromptPart, ResultPrompt, ToolOutput } from "./sdk-types.js";

/** What Anthropic, Bedrock, Google and OpenAI call the proof that a turn is as the model wrote it. */
const SIGNATURE_KEY = /signature|redacted|encrypted/i;

export function isSigned(metadata: Metadata = {}): boolean {
  return Object.values(metadata).some((fields) =>
    Object.entries(fields ?? {}).some(([key, value]) => Boolean(value) && SIGNATURE_KEY.test(key)),
  );
}

const isFailure = ({ type }: ToolOutput) => type === "error-text" || type === "error-json";

function outputText(output: ToolOutput): string {
  switch (output.type) {
    case "text":
    case "error-text":
      return output.value;
    case "execution-denied":
      return output.reason ?? "";
    case "content":
      return output.value.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
    default:
      return JSON.stringify(output.value) ?? "";
  }
}

/** JSON output has no place for a line, so it becomes the text that most providers would make of it anyway. */
function withNotes(output: ToolOutput, notes: string): ToolOutput {
  if (output.type === "content") return { ...output, value: [{ type: "text", text: notes }, ...output.value] };
  if (output.type === "execution-denied") {
    // With no reason, the provider words the denial itself, and a note must not take the place of that.
    return output.reason ? { ...output, reason: `${notes}\n${output.reason}` } : output;
  }
  return { ...output, type: isFailure(output) ? "error-text" : "text", value: `${notes}\n${outputText(output)}` };
}

function writeResult({ id, name = "", text, failed, notes, source }: ResultPart): ResultPrompt {
  const original = source as ResultPrompt | undefined;
  const output = original?.output ?? { type: failed ? "error-text" : "text", value: text };
  return {
    ...original,
    type: "tool-result",
    toolCallId: id,
    toolName: name,
    output: notes ? withNotes(output, notes) : output,
  };
}

function writePart(part: Part): PromptPart {
  const source = part.source as PromptPart | undefined;
  switch (part.type) {
    case "text":
      return { ...source, type: "text", text: part.text };
    case "call": {
      const input = typeof part.arguments === "string" ? (parseNatively(part.arguments) ?? {}) : part.arguments;
      return { ...source, type: "tool-call", toolCallId: part.id, toolName: part.name, input };
    }
    case "result":
      return writeResult(part);
    default:
      return source as PromptPart;
  }
}

/** Joins plain texts: some servers refuse a list of blocks, and others a block of white space. */
function joinTexts(parts: readonly PromptPart[]): PromptPart[] {
  const joined: PromptPart[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (part.type === "text" && last?.type === "text" && !last.providerOptions) {
      joined[joined.length - 1] = { ...part, text: last.text + part.text };
    } else joined.push(part);
  }
  return joined;
}

function readPart(source: PromptPart, role: Message["role"]): Part {
  if (source.type === "tool-result" && role === "tool") {
    const { toolCallId: id, toolName: name, output } = source;
    const failed = output.type === "execution-denied" ? undefined : isFailure(output);
    return { type: "result", id, name, text: outputText(output), failed, source };
  }
  const { providerOptions } = source;
  // The options of a part may make it a cache's breakpoint.
  const common = { source, breakpoint: providerOptions && { providerOptions } };
  if (source.type === "text") return { type: "text", text: source.text, ...common };
  const signed = isSigned(providerOptions);
  if (source.type === "tool-call" && !source.providerExecuted) {
    const { toolCallId: id, toolName: name, input } = source;
    return { type: "call", id, name, arguments: input, validated: typeof input !== "string", signed, ...common };
  }
  return source.type === "reasoning"
    ? { type: "other", thinking: source.text, signed, source }
    : { type: "other", source };
}

export function readMessage(source: PromptMessage): Message {
  const { role, content } = source;
  if (role === "system") return { role, parts: [{ type: "text", text: content }], source };
  return { role, parts: content.map((part) => readPart(part, role)), source };
}

export function writeMessage({ role, parts, source }: Message): PromptMessage[] {
  const original = source as PromptMessage | undefined;
  if (role === "system") return [{ ...original, role, content: textOf(parts) }];
  const content = joinTexts(parts.filter((part) => part.type !== "text" || part.text !== "").map(writePart));
  return [{ ...original, role, content } as PromptMessage];
}
