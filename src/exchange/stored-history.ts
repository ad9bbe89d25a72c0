import { render } from "../../prompts/index.js";
import { writeResult } from "../text/index.js";
import type { Message, ResultPart } from "../wire/neutral.js";
import { isResult, resultText, textMessage, withParts } from "../wire/parts.js";
import type { StoredReply } from "./records.js";

/** A server that holds the history wants one result for each call of its last reply, and no others. */
export function answeringStored(messages: readonly Message[], { withheld, extracted }: StoredReply): Message[] {
  const tools = new Map(extracted);
  const asText = (result: ResultPart) => writeResult({ name: tools.get(result.id) ?? "", text: resultText(result) });
  const answers = messages.flatMap((message): Message[] => {
    const unknown = message.parts.filter(isResult).filter(({ id }) => tools.has(id));
    if (unknown.length === 0) return [message];
    const said = textMessage("user", unknown.map(asText).join("\n"));
    const others = message.parts.filter((part) => !isResult(part) || !tools.has(part.id));
    return others.length > 0 ? [withParts(message, others), said] : [said];
  });
  if (withheld.length === 0) return answers;
  const notRun = (id: string): ResultPart => ({ type: "result", id, text: render("adapter.withheld"), failed: true });
  const start = answers.findIndex(({ role }) => role !== "system");
  return answers.toSpliced(start === -1 ? answers.length : start, 0, { role: "tool", parts: withheld.map(notRun) });
}
