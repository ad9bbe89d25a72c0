import { textOf } from "../../history/messages.js";
import { parseNatively } from "../../repair/syntax/native.js";
import type { Format, Message, Part, ResultPart } from "../core/index.js";
import type { CallPrompt, Metadata, PromptMessage, PromptPart, ResultPrompt, ToolOutput } from "./sdk-types.js";

/** What Anthropic, Bedrock, Google and OpenAI call the proof that a turn is as the model wrote it. */
const SIGNATURE_KEY = /signature|redacted|encrypted/i;

function isSigned(metadata: Metadata = {}): boolean {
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
      return output.value.flatMap((block) => block.text ?? []).join("\n");
    default:
      return JSON.stringify(output.value) ?? "";
  }
}

/** JSON output has no place for a line, so it becomes the text that most providers would make of it anyway. */
function withPrefix(output: ToolOutput, prefix: string): ToolOutput {
  if (output.type === "content") return { ...output, value: [{ type: "text", text: prefix }, ...output.value] };
  if (output.type === "execution-denied") {
    // With no reason, the provider words the denial itself, and a note must not take the place of that.
    return output.reason ? { ...output, reason: `${prefix}\n${output.reason}` } : output;
  }
  return { ...output, type: isFailure(output) ? "error-text" : "text", value: `${prefix}\n${outputText(output)}` };
}

function writeResult({ id, name = "", text, prefix, source }: ResultPart): ResultPrompt {
  const original = source as ResultPrompt | undefined;
  const output = original?.output ?? { type: "error-text", value: text };
  return {
    ...original,
    type: "tool-result",
    toolCallId: id,
    toolName: name,
    output: prefix ? withPrefix(output, prefix) : output,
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

/** Translates the prompt of one request. */
export class PromptFormat implements Format<PromptMessage> {
  readonly name = "ai-sdk";
  readonly #failedCalls = new Set<string>();

  constructor(prompt: readonly PromptMessage[]) {
    for (const { role, content } of prompt) {
      for (const part of role === "tool" ? content : []) {
        if (part.type === "tool-result" && isFailure(part.output)) this.#failedCalls.add(part.toolCallId);
      }
    }
  }

  read(source: PromptMessage): Message {
    const { role, content } = source;
    if (role === "system") return { role, parts: [{ type: "text", text: content }], source };
    return { role, parts: content.map((part) => this.readPart(part, role)), source };
  }

  readPart(source: PromptPart, role: Message["role"]): Part {
    if (source.type === "text") return { type: "text", text: source.text, source };
    if (source.type === "tool-call" && !source.providerExecuted) return this.#readCall(source);
    if (source.type === "tool-result" && role === "tool") {
      const { toolCallId: id, toolName: name, output } = source;
      const failed = output.type === "execution-denied" ? undefined : isFailure(output);
      return { type: "result", id, name, text: outputText(output), failed, source };
    }
    return { type: "other", signed: source.type === "reasoning" && isSigned(source.providerOptions), source };
  }

  write({ role, parts, source }: Message): PromptMessage[] {
    const original = source as PromptMessage | undefined;
    if (role === "system") return [{ ...original, role, content: textOf(parts) }];
    return [{ ...original, role, content: joinTexts(parts.map(writePart)) }];
  }

  #readCall(source: CallPrompt): Part {
    const { toolCallId: id, toolName: name, input } = source;
    return {
      type: "call",
      id,
      name,
      arguments: input,
      validated: typeof input !== "string" && !this.#failedCalls.has(id),
      signed: isSigned(source.providerOptions),
      source,
    };
  }
}
