import type { ModeHealth, ModelHealth } from "../types.js";
import { outOf, printable } from "../words.js";
import { type Draft, surelyAbove } from "./draft.js";

function* findingsOf({ mode, notes, afterRepair }: ModeHealth): Iterable<Draft> {
  const name = printable(mode);
  const { succeeded, failed } = afterRepair;
  if (surelyAbove(0.5, failed, succeeded + failed)) {
    yield {
      kind: "repairs-fail",
      mode,
      weight: failed,
      message: `${outOf(failed, succeeded + failed)} calls that ${name} repaired then failed in the tool.`,
      advice: "Read the tool's errors: its schema may accept what its code does not.",
      command: ["health", "--mode", mode],
    };
  }
  if (!notes.silenced && surelyAbove(0.5, notes.recurred, notes.chances)) {
    yield {
      kind: "note-ignored",
      mode,
      weight: notes.recurred,
      message: `${name} came back in ${outOf(notes.recurred, notes.chances)} calls after its note (observational: no control group).`,
      advice: "The note seems only to cost tokens, so consider silencing it.",
      command: ["rules", "silence", mode],
    };
  }
}

export const modeFindings = (model: ModelHealth): Draft[] => model.modes.flatMap((mode) => [...findingsOf(mode)]);
