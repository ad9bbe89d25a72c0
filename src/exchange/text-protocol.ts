import { type PrimerVariant, writeCall, writeResult } from "../text/index.js";
import type { Message, Part } from "../wire/neutral.js";
import { isCall, isResult, resultText, withParts, withText } from "../wire/parts.js";

/** History for a model with no native calls: its calls in the dialect that it was taught, their results as user text. */
export function inTextProtocol(messages: readonly Message[], variant: PrimerVariant): Message[] {
  const names = new Map<string, string>();
  const written: Message[] = [];
  let afterResults = false;

  function textFor(part: Part): string | undefined {
    if (isResult(part))
      return writeResult({ name: names.get(part.id) ?? part.name ?? "unknown", text: resultText(part) });
    if (!isCall(part)) return undefined;
    names.set(part.id, part.name);
    return writeCall(part, variant);
  }

  /** A cache breakpoint stays on the text that takes its block's place. */
  function asText(part: Part, index: number): Part {
    const text = textFor(part);
    const { breakpoint } = part;
    return text === undefined
      ? part
      : { type: "text", text: (index > 0 ? "\n" : "") + text, source: breakpoint, breakpoint };
  }

  for (const message of messages) {
    const hasResults = message.parts.some(isResult);
    const parts = message.parts.map(asText);
    const converted: Message = hasResults ? { role: "user", parts } : withParts(message, parts);
    // Many chat templates refuse two user messages in a row.
    const previous: Message | undefined = afterResults && converted.role === "user" ? written.pop() : undefined;
    written.push(previous ? { role: "user", parts: [...withText(previous.parts, "\n"), ...parts] } : converted);
    afterResults = hasResults || previous !== undefined;
  }
  return written;
}
