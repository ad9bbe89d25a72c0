import { type Profile, recordOf } from "../../store/index.js";
import { inFixedOrder } from "./choose.js";
import type { ConfiguredLessons, Sentence } from "./compose.js";
import { FORMS } from "./lesson.js";
import type { LessonCatalogue } from "./policy.js";
import { probeOf } from "./probe.js";
import { lessonsOf } from "./status.js";

interface LearntSection extends ConfiguredLessons {
  readonly textCalls?: "extract" | "protocol";
}

/** A model's active lessons and its way of calling, as the section of the options that gives the same prompt. */
export function learntSection(profile: Profile, lessonCatalogue: LessonCatalogue, now: number): LearntSection {
  const active = lessonsOf(profile, lessonCatalogue, now)
    .filter(({ rule, configured }) => rule === "active" && !configured)
    .map(({ subject, tool, text }) => ({
      ...{ subject, text, ...(tool !== null && { tool }) },
      ...recordOf(profile, "lesson", subject)?.value,
    }));
  const lessons = inFixedOrder(active);
  const examples = lessons.flatMap(({ subject, example }) => {
    const rule = recordOf(profile, "rule", subject)?.value;
    const asTurns = rule?.earnedTurns && FORMS[rule.wording] === "turns";
    return example ? [{ ...example, ...(!asTurns && { as: "text" as const }) }] : [];
  });
  const sentences = lessons.flatMap(({ subject, tool, text, sentence }): Sentence[] => {
    if (tool !== undefined) return sentence ? [{ tool, sentence }] : [];
    return text ? [{ mode: subject, sentence: text }] : [];
  });
  const calls = probeOf(profile)?.calls;
  return {
    ...(examples.length > 0 && { examples }),
    ...(sentences.length > 0 && { sentences }),
    ...((calls === "extract" || calls === "protocol") && { textCalls: calls }),
  };
}
