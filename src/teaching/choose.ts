import type { RankedRule } from "./advance.js";
import { learntLesson, type Occasion } from "./compose.js";
import { charactersIn, type Lesson, teachingOf, tokensIn } from "./lesson.js";
import { policyOf } from "./policy.js";
import { assignArm } from "./trial.js";

/** How one conversation falls into the trials' arms. */
export interface Assignment {
  /** Maps a label to a number in [0, 1) that the conversation's id fixes. */
  draw(label: string): number;
  /** The lessons that it has had so far, whose arms it keeps. */
  readonly earlier: readonly Lesson[];
}

const repeats = (lesson: Lesson, other: Lesson) =>
  lesson.tool === undefined ? lesson.line === other.line : lesson.tool === other.tool;

/**
 * An order that does not follow the counts, so that conversations with the same lessons share a cached prefix. Examples
 * come before sentences, as they do in a model's section, so an export gives the same prompt.
 */
export function inFixedOrder<Item extends Pick<Lesson, "tool" | "subject" | "example">>(
  lessons: readonly Item[],
): Item[] {
  const keyOf = ({ tool, example, subject }: Item) => `${Number(!tool)}${Number(!example)}${subject}`;
  return lessons.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

/**
 * A conversation's lessons: the configured ones, and learnt ones within the cap and the budget. A lesson that waits for
 * a place takes that of one whose tool is not offered. A withheld one keeps its place, so that arms differ in it alone.
 */
export function chooseLessons(
  occasion: Occasion,
  rules: readonly RankedRule[],
  configured: readonly Lesson[],
  { draw, earlier }: Assignment,
): Lesson[] {
  const { maxRules, maxLessonTokens, holdout } = policyOf(occasion.profile, occasion.lessonCatalogue);
  const candidates = ["active", "waiting"].flatMap((state) => rules.filter(({ rule }) => rule.state === state));
  const chosen: Lesson[] = [];
  const arms = new Map<Lesson, Pick<Lesson, "trial" | "arm">>();
  for (const { subject, rule } of candidates) {
    const lesson = chosen.length < maxRules ? learntLesson(occasion, subject, rule) : undefined;
    if (!lesson || configured.some((own) => repeats(lesson, own))) continue;
    if (tokensIn(charactersIn(teachingOf([...chosen, lesson], { turns: true }))) > maxLessonTokens) continue;
    const { trial } = rule;
    const kept = earlier.find((each) => each.subject === subject && each.trial === trial);
    const arm = kept ? kept.arm : assignArm(occasion.profile, subject, rule, holdout, draw(`${subject} ${trial}`));
    chosen.push(lesson);
    arms.set(lesson, { trial, arm });
  }
  return [...configured, ...inFixedOrder(chosen).map((lesson) => ({ ...lesson, ...arms.get(lesson) }))];
}
