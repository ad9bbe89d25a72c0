import {
  type LifeEvent,
  type Profile,
  type RecordValues,
  type RuleRecord,
  recordOf,
  subjectsOf,
  type Verdict,
} from "../../store/index.js";
import { advance } from "./advance.js";
import { inFixedOrder } from "./choose.js";
import { isRemoved } from "./decisions.js";
import { teachingOf, tokensIn } from "./lesson.js";
import { isLive, retiresAt } from "./lifecycle.js";
import { type LessonCatalogue, policyOf } from "./policy.js";
import { toolOf } from "./subject.js";
import { type Trial, trialOf } from "./trial.js";

type LessonRecord = RecordValues["lesson"];

export interface LessonStatus {
  /** A mode's name, or `tool:NAME`. */
  readonly subject: string;
  /** Null for a mode's rule. */
  readonly tool: string | null;
  readonly rule: "none" | "active" | "retired" | "parked" | "removed";
  /** It has graduated, but `rule` is "none" because the cap is full. */
  readonly waiting: boolean;
  readonly verdict: Verdict;
  /** How often `helps` has been checked again, and has held. */
  readonly rechecks: number;
  /** When it reached its present status. */
  readonly since: number;
  /** When it retires if its fault comes no more; null unless it is active or waiting. */
  readonly retiresAt: number | null;
  /** How many wordings or forms lie behind it. */
  readonly wording: number;
  /** How it was last shown. A mode's rule is a sentence. */
  readonly form: LessonRecord["form"];
  /** Null for a custom mode that is not loaded. */
  readonly text: string | null;
  readonly tokens: number;
  /** The text is the user's own, which was last shown in place of the learnt lesson. */
  readonly configured: boolean;
  readonly history: readonly LifeEvent[];
  /** Null for a lesson that was removed before it graduated. */
  readonly trial: Trial | null;
}

/** Every lesson that a profile has had, as it stands at `now`: costliest fault first, removed ones last. */
export function lessonsOf(profile: Profile, lessonCatalogue: LessonCatalogue, now: number): LessonStatus[] {
  const policy = policyOf(profile, lessonCatalogue);

  function statusOf(subject: string, record: RuleRecord | undefined, status: LessonStatus["rule"]): LessonStatus {
    const decisions = recordOf(profile, "removal", subject)?.value.history ?? [];
    const standing = status === "removed" ? undefined : record;
    const live = standing && isLive(standing) ? standing : undefined;
    const wording = record?.wording ?? 0;
    const shown = recordOf(profile, "lesson", subject)?.value;
    const text = shown?.text ?? lessonCatalogue.wordingsOf(subject)[wording] ?? null;
    return {
      subject,
      tool: toolOf(subject) ?? null,
      rule: status,
      waiting: standing?.state === "waiting",
      verdict: record?.verdict ?? "unmeasured",
      rechecks: record?.confirmed ? record.looks : 0,
      since: standing?.since ?? decisions.at(-1)?.at ?? now,
      retiresAt: live ? retiresAt(profile, subject, live, policy, now) : null,
      wording,
      form: shown?.form ?? "sentence",
      text,
      tokens: tokensIn(text?.length ?? 0),
      configured: shown?.configured ?? false,
      history: [...(record?.history ?? []), ...decisions].sort((a, b) => a.at - b.at),
      trial: record ? trialOf(profile, subject, record, live !== undefined && policy.holdout > 0) : null,
    };
  }

  const { rules } = advance(profile, lessonCatalogue, now);
  const removed = subjectsOf(profile, "removal").filter((subject) => isRemoved(profile, subject));
  return [
    ...rules.map(({ subject, rule }) => statusOf(subject, rule, rule.state === "waiting" ? "none" : rule.state)),
    ...removed.map((subject) => statusOf(subject, recordOf(profile, "rule", subject)?.value, "removed")),
  ];
}

/** What `systemPrompt` adds for a new conversation that offers every tool and is denied no lesson, or "". */
export function promptBlock(profile: Profile, lessons: readonly LessonStatus[]): string {
  const active = lessons
    .filter(({ rule }) => rule === "active")
    .map(({ subject, tool, text }) => ({
      subject,
      ...(tool !== null && { tool }),
      line: text ?? "",
      ...recordOf(profile, "lesson", subject)?.value,
    }));
  return teachingOf(inFixedOrder(active), { turns: false }).system;
}
