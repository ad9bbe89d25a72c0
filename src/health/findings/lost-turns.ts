import { isLostTurn, type LostTurn } from "../../teaching/index.js";
import { groupBy, sumOf } from "../counts.js";
import { causeInWords } from "../fault-words.js";
import type { ModelHealth } from "../types.js";
import { counted, figure } from "../words.js";
import { type Draft, surelyAbove, TOLERABLE_SHARE } from "./draft.js";

const CHECK_PARSER = "Check the server's chat template and tool-call parser for this model.";

const ADVICE: Record<LostTurn, string> = {
  "parser-failed": CHECK_PARSER,
  "calls-missing": CHECK_PARSER,
  "empty-reply": "Check the server's chat template, and that its context holds the whole prompt.",
  "call-in-reasoning": "Check the server's reasoning parser, or turn thinking off for this model.",
  "tool-choice-ignored": "The server does not enforce tool_choice, so say in the prompt that a call is needed.",
  "call-as-text": `${CHECK_PARSER} Or set textCalls to "extract", which runs such calls at once.`,
};

export function* lostTurnFindings({ faults, calls, promptsCut }: ModelHealth): Iterable<Draft> {
  if (promptsCut.onLastDay > 0) {
    yield {
      kind: "prompt-cut",
      weight: promptsCut.count,
      message: `the server read only a part of ${counted(promptsCut.count, "prompt")}, so the model may never have seen its tools.`,
      advice:
        "Ollama cuts a prompt to its context window, 4,096 tokens by default, and does not say so. Raise OLLAMA_CONTEXT_LENGTH or num_ctx.",
    };
  }
  const open = faults.flatMap(({ kind, count, cleared }) => (isLostTurn(kind) && !cleared ? [{ kind, count }] : []));
  const kinds = [...groupBy(open, ({ kind }) => kind).values()]
    .map((same) => ({ kind: same[0].kind, count: sumOf(same, ({ count }) => count) }))
    .sort((a, b) => b.count - a.count);
  const lost = sumOf(kinds, ({ count }) => count);
  if (kinds[0] && surelyAbove(TOLERABLE_SHARE, lost, lost + calls)) {
    const counts = kinds.map(({ kind, count }) => `${causeInWords(kind)} (${figure(count)})`);
    yield {
      kind: "lost-turns",
      weight: lost,
      message: `${counted(lost, "turn")} brought no call: ${counts.join(", ")}.`,
      advice: ADVICE[kinds[0].kind],
    };
  }
}
