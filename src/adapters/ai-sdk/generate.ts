import { sumUsage } from "../core/index.js";
import { type Answer, isHostCall } from "./answer.js";
import type { Content, Generated, Model } from "./sdk-types.js";
import type { Step } from "./step.js";

/** Reads the content, and returns what the host may have of it before the verdict. */
function read(answer: Answer, content: readonly Content[]): Content[] {
  return content.flatMap((part): Content[] => {
    if (part.type !== "text") {
      answer.add(part);
      return isHostCall(part) ? [] : [part];
    }
    const text = answer.text(part.text);
    answer.endText(part.providerMetadata);
    return text === "" && !part.providerMetadata ? [] : [{ ...part, text }];
  });
}

function withText(content: readonly Content[], text: string): readonly Content[] {
  if (text === "") return content;
  const last = content.at(-1);
  return last?.type === "text"
    ? content.with(-1, { ...last, text: last.text + text })
    : [...content, { type: "text", text }];
}

export async function generate(model: Model, step: Step): Promise<Generated> {
  let usage: object | undefined;
  for (let params = step.first; ; params = step.further()) {
    const result = await model.doGenerate(params);
    usage = sumUsage(usage, result.usage);
    const answer = step.answer();
    const shown = read(answer, result.content);
    const { retry, changed, text, calls, finishReason } = await answer.end(result.finishReason);
    if (retry) continue;
    return { ...result, usage, finishReason, content: changed ? [...withText(shown, text), ...calls] : result.content };
  }
}
