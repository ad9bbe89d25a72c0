import { render } from "../../prompts/index.js";
import type { Arm, Profile } from "../../store/index.js";
import type { RankedRule } from "./advance.js";
import type { LessonCatalogue } from "./policy.js";
import { assignArm } from "./trial.js";

/** A rule as one conversation has it, for good. It holds ids only: the text always comes from the registry. */
export interface Lesson {
  readonly mode: string;
  readonly wording: number;
  readonly trial: number;
  /** Absent when the conversation is in no trial. */
  readonly arm?: Arm | undefined;
}

export const isShown = (lesson: Lesson): boolean => lesson.arm !== "withheld";

/** Freezes the active rules for a new conversation. `draw` maps a label to a number in [0, 1) that its id fixes. */
export function lessonsFor(
  profile: Profile,
  rules: readonly RankedRule[],
  holdout: number,
  draw: (label: string) => number,
): Lesson[] {
  return rules
    .filter(({ rule }) => rule.state === "active")
    .map(({ mode, rule }) => ({
      mode,
      wording: rule.wording,
      trial: rule.trial,
      arm: assignArm(profile, mode, rule, holdout, draw(`${mode} ${rule.trial}`)),
    }));
}

export function blockOf(shown: readonly Pick<Lesson, "mode" | "wording">[], lessonCatalogue: LessonCatalogue): string {
  const rules = shown.flatMap(({ mode, wording }) => lessonCatalogue.wordingsOf(mode)[wording] ?? []);
  return rules.length === 0 ? "" : render("teaching.rules", { rules });
}
