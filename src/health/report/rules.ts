import type { ArmCounts } from "../../../store/index.js";
import { type LessonStatus, TRIAL_CONFIDENCE, type Trial } from "../../teaching/index.js";
import type { ModelHealth } from "../types.js";
import { counted, outOf, percent } from "../words.js";
import { ago, span } from "./time.js";

export const VERDICTS = { unmeasured: "unmeasured", helps: "helps", "no-effect": "no effect", harms: "harms" } as const;

export const isActive = ({ rule }: Pick<LessonStatus, "rule">): boolean => rule === "active";

/** Every lesson that a model has or had, those in the prompt first. */
export const lessonsInOrder = ({ lessons }: ModelHealth): LessonStatus[] =>
  lessons.toSorted((a, b) => Number(isActive(b)) - Number(isActive(a)));

export const stateOf = ({ rule, waiting }: Pick<LessonStatus, "rule" | "waiting">): string =>
  waiting ? "waiting" : rule;

/** A lesson's state, its age and its time to retirement. */
export function standingOf(lesson: LessonStatus, now: number): string {
  const { rule, since, retiresAt, configured } = lesson;
  if (configured) return "replaced by your own lesson";
  if (retiresAt === null) return `${rule} ${ago(since, now)}`;
  return `${stateOf(lesson)} for ${span(now - since)}, retires in ${span(retiresAt - now)}`;
}

const FORMS = { turns: "an example, as turns", text: "an example, as text", sentence: "a sentence" } as const;

function shortfallOf({ needed }: Trial): string {
  if (!needed) return "not enough data, and no trial is running";
  if (needed.intro > 0) return `not enough data: the trial starts after ${counted(needed.intro, "more conversation")}`;
  return "not enough data yet";
}

function armOf({ faults, chances, failures, attempts, conversations }: ArmCounts): string {
  const rate = chances === 0 ? "no calls" : `${percent(faults, chances)} faults (${outOf(faults, chances)} calls)`;
  const anyFailure = failures > 0 ? `; ${percent(failures, attempts)} failures of any kind` : "";
  return `${rate} in ${counted(conversations, "conversation")}${anyFailure}`;
}

function ratioOf({ ratio, interval }: Trial): string | undefined {
  if (ratio === null || !interval) return undefined;
  const [low, high] = interval;
  const range = high === null ? `${low.toFixed(2)} or more` : `${low.toFixed(2)} to ${high.toFixed(2)}`;
  return `${ratio.toFixed(2)} times the faults with the lesson (${percent(TRIAL_CONFIDENCE, 1)} interval ${range})`;
}

/** A label with its sentence. Either may hold recorded names, which the renderer escapes. */
export type Fact = readonly [label: string, text: string];

export const knownFacts = (facts: readonly (readonly [string, string | false | null | undefined])[]): Fact[] =>
  facts.flatMap(([label, text]) => (text ? [[label, text] as const] : []));

/** Its form and size, the verdict or what that still needs, then both arms and their ratio. */
export function lessonFacts({ verdict, trial, wording, tool, form, text, tokens, configured }: LessonStatus): Fact[] {
  const size = ["form", text !== null && `${FORMS[form]}, about ${counted(tokens, "token")}`] as const;
  if (!trial || configured) return knownFacts([size]);
  const begun = trial.shown.conversations + trial.withheld.conversations > 0;
  const result = verdict === "unmeasured" ? shortfallOf(trial) : VERDICTS[verdict];
  return knownFacts([
    size,
    ["verdict", wording > 0 && tool === null ? `${result} (wording ${wording + 1})` : result],
    ["shown", begun && armOf(trial.shown)],
    ["withheld", begun && armOf(trial.withheld)],
    ["ratio", ratioOf(trial)],
  ]);
}
