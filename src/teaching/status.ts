import {
  type LifeEvent,
  type Profile,
  type RuleRecord,
  recordOf,
  subjectsOf,
  type Verdict,
} from "../../store/index.js";
import { advance } from "./advance.js";
import { blockOf } from "./block.js";
import { isRemoved } from "./decisions.js";
import { isLive, retiresAt } from "./lifecycle.js";
import { type LessonCatalogue, policyOf } from "./policy.js";
import { type Trial, trialOf } from "./trial.js";

export interface RuleStatus {
  readonly mode: string;
  readonly rule: "none" | "active" | "retired" | "parked" | "removed";
  /** It has graduated, but `rule` is "none" because the cap is full. */
  readonly waiting: boolean;
  readonly verdict: Verdict;
  /** When it reached its present status. */
  readonly since: number;
  /** When it retires if the mode fires no more; null unless it is active or waiting. */
  readonly retiresAt: number | null;
  /** An index into the mode's wordings, and that wording. The text is null for a custom mode that is not loaded. */
  readonly wording: number;
  readonly text: string | null;
  readonly history: readonly LifeEvent[];
  /** Null for a mode that was removed before it graduated. */
  readonly trial: Trial | null;
}

/** Every rule that a profile has had, as it stands at `now`: commonest fault first, removed rules last. */
export function rulesOf(profile: Profile, lessonCatalogue: LessonCatalogue, now: number): RuleStatus[] {
  const policy = policyOf(profile, lessonCatalogue);

  function statusOf(mode: string, record: RuleRecord | undefined, status: RuleStatus["rule"]): RuleStatus {
    const decisions = recordOf(profile, "removal", mode)?.value.history ?? [];
    const standing = status === "removed" ? undefined : record;
    const wording = record?.wording ?? 0;
    return {
      mode,
      rule: status,
      waiting: standing?.state === "waiting",
      verdict: record?.verdict ?? "unmeasured",
      since: standing?.since ?? decisions.at(-1)?.at ?? now,
      retiresAt: standing && isLive(standing) ? retiresAt(profile, mode, standing, policy, now) : null,
      wording,
      text: lessonCatalogue.wordingsOf(mode)[wording] ?? null,
      history: [...(record?.history ?? []), ...decisions].sort((a, b) => a.at - b.at),
      trial: record ? trialOf(profile, mode, record, status === "active" && policy.holdout > 0) : null,
    };
  }

  const { rules } = advance(profile, lessonCatalogue, now);
  const removed = subjectsOf(profile, "removal").filter((mode) => isRemoved(profile, mode));
  return [
    ...rules.map(({ mode, rule }) => statusOf(mode, rule, rule.state === "waiting" ? "none" : rule.state)),
    ...removed.map((mode) => statusOf(mode, recordOf(profile, "rule", mode)?.value, "removed")),
  ];
}

/** The exact block that a new conversation gets when no rule is withheld from it, or "". */
export function promptBlock(profile: Profile, lessonCatalogue: LessonCatalogue, now: number): string {
  return blockOf(
    rulesOf(profile, lessonCatalogue, now).filter(({ rule }) => rule === "active"),
    lessonCatalogue,
  );
}
