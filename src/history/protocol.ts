import { type PrimerVariant, writeCall, writeResult } from "../text/index.js";
import { isCall, isResult, type Message, type Part, resultText, withParts } from "./messages.js";

/** History for a model with no native calls: its calls in the dialect that it was taught, their results as user text. */
export function inTextProtocol(messages: readonly Message[], variant: PrimerVariant): Message[] {
  const names = new Map<string, string>();
  const written: Message[] = [];
  let afterResults = false;

  const asText = (part: Part, index: number): Part => {
    const gap = index > 0 ? "\n" : "";
    if (isResult(part)) {
      const name = names.get(part.id) ?? part.name ?? "unknown";
      return { type: "text", text: gap + writeResult({ name, text: resultText(part) }) };
    }
    if (!isCall(part)) return part;
    names.set(part.id, part.name);
    return { type: "text", text: gap + writeCall(part, variant) };
  };

  for (const message of messages) {
    const hasResults = message.parts.some(isResult);
    const converted: Message = hasResults
      ? { role: "user", parts: message.parts.map(asText) }
      : message.parts.some(isCall)
        ? withParts(message, message.parts.map(asText))
        : message;
    // Many chat templates refuse two user messages in a row.
    const previous: Message | undefined = afterResults && converted.role === "user" ? written.pop() : undefined;
    written.push(
      previous
        ? { role: "user", parts: [...previous.parts, { type: "text", text: "\n" }, ...converted.parts] }
        : converted,
    );
    afterResults = hasResults || previous !== undefined;
  }
  return written;
}
