import { render } from "../../prompts/index.js";
import { writeResult } from "../text/index.js";
import type { Message, ResultPart } from "../wire/neutral.js";
import { isResult, resultText } from "../wire/parts.js";
import type { StoredReply } from "./records.js";

/** A server that holds the history wants one result for each call of its last reply, and no others. */
export function answeringStored(messages: readonly Message[], { withheld, extracted }: StoredReply): Message[] {
  const tools = new Map(extracted);
  const answers = messages.map((message): Message => {
    const result = message.parts.find(isResult);
    const name = result && tools.get(result.id);
    return name
      ? { role: "user", parts: [{ type: "text", text: writeResult({ name, text: resultText(result) }) }] }
      : message;
  });
  const notRun = (id: string): ResultPart => ({ type: "result", id, text: render("adapter.withheld"), failed: true });
  const start = answers.findIndex(({ role }) => role !== "system");
  return answers.toSpliced(start === -1 ? answers.length : start, 0, { role: "tool", parts: withheld.map(notRun) });
}
