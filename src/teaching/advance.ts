import {
  emptyProfile,
  type LifeEvent,
  mergeInto,
  type Profile,
  type RuleRecord,
  recordOf,
  revise,
  rowsOf,
  subjectsOf,
} from "../../store/index.js";
import { isRemoved } from "./decisions.js";
import { enter, isLive, ruleNow } from "./lifecycle.js";
import { type LessonCatalogue, policyOf } from "./policy.js";
import { type Cost, costOf } from "./rates.js";
import { toolOf } from "./subject.js";

export interface RankedRule {
  readonly subject: string;
  rule: RuleRecord;
  readonly cost: Cost;
}

export interface Advance {
  /** Every lesson that no person has removed, costliest fault first. */
  readonly rules: readonly RankedRule[];
  /** The records to store, and what happened to them. */
  readonly delta: Profile;
  readonly changes: readonly { readonly subject: string; readonly event: LifeEvent["event"] }[];
}

/** A mode's fault is repaired for free, so any tool's comes before it. */
const tierOf = ({ subject }: RankedRule) => (toolOf(subject) === undefined ? 0 : 1);

const costliestFirst = (a: RankedRule, b: RankedRule) =>
  tierOf(b) - tierOf(a) || b.cost.estimate - a.cost.estimate || (a.subject < b.subject ? -1 : 1);

const clearlyCostlier = (a: RankedRule, b: RankedRule) =>
  (tierOf(a) - tierOf(b) || a.cost.interval[0] - b.cost.interval[1]) > 0;

/** Fills the places within the cap. A holder keeps its place against a near tie, since each swap changes the prompt. */
function applyCap(ranked: readonly RankedRule[], cap: number, now: number): void {
  const live = ranked.filter(({ rule }) => isLive(rule));
  const holders = new Set(live.filter(({ rule }) => rule.state === "active").slice(0, cap));
  for (const newcomer of live.filter((entry) => !holders.has(entry))) {
    if (holders.size >= cap) {
      const weakest = live.findLast((holder) => holders.has(holder) && clearlyCostlier(newcomer, holder));
      if (!weakest) continue;
      holders.delete(weakest);
    }
    holders.add(newcomer);
  }
  for (const entry of live) {
    const wasActive = entry.rule.state === "active";
    if (holders.has(entry) && !wasActive) entry.rule = { ...entry.rule, state: "active" };
    if (!holders.has(entry) && wasActive) entry.rule = enter(entry.rule, "waiting", "displaced", now);
  }
}

/** Works out where a profile's lessons stand at `now`, from its counters alone. */
export function advance(profile: Profile, lessonCatalogue: LessonCatalogue, now: number): Advance {
  const policy = policyOf(profile, lessonCatalogue);
  const fired = rowsOf(profile, "mode").flatMap(({ key: [subject], cells }) => (cells.fired ? [subject] : []));
  const rules: RankedRule[] = [];
  for (const subject of new Set([...subjectsOf(profile, "rule"), ...fired])) {
    if (isRemoved(profile, subject)) continue;
    const rule = ruleNow(profile, subject, lessonCatalogue, policy, now);
    if (rule) rules.push({ subject, rule, cost: costOf(profile, subject, rule, now) });
  }
  applyCap(rules.sort(costliestFirst), policy.maxRules, now);

  const delta = emptyProfile(profile);
  const changes = rules.flatMap(({ subject, rule }) => {
    const stored = recordOf(profile, "rule", subject)?.value;
    if (rule === stored) return [];
    mergeInto(delta, revise(profile, "rule", subject, rule));
    return rule.history.filter((entry) => !stored?.history.includes(entry)).map(({ event }) => ({ subject, event }));
  });
  return { rules, delta, changes };
}
