import {
  emptyProfile,
  type LifeEvent,
  mergeInto,
  type Profile,
  type RuleRecord,
  recordOf,
  revise,
  rowOf,
  subjectsOf,
} from "../../store/index.js";
import { isRemoved } from "./decisions.js";
import { enter, isLive, ruleNow } from "./lifecycle.js";
import { type LessonCatalogue, policyOf } from "./policy.js";
import { type Rate, rankingRate, shareOf } from "./rates.js";
import { wilson } from "./wilson.js";

export interface RankedRule {
  readonly mode: string;
  rule: RuleRecord;
  readonly rate: Rate;
}

export interface Advance {
  /** Every rule that no person has removed, commonest fault first. */
  readonly rules: readonly RankedRule[];
  /** The records to store, and what happened to them. */
  readonly delta: Profile;
  readonly changes: readonly { readonly mode: string; readonly event: LifeEvent["event"] }[];
}

const clearlyWorse = (a: Rate, b: Rate) => wilson(a.fired, a.chances)[0] > wilson(b.fired, b.chances)[1];

/** Fills the places within the cap. A holder keeps its place against a near tie, since each swap changes the prompt. */
function applyCap(ranked: readonly RankedRule[], cap: number, now: number): void {
  const live = ranked.filter(({ rule }) => isLive(rule));
  const seated = new Set(live.filter(({ rule }) => rule.state === "active").slice(0, cap));
  for (const newcomer of live.filter((entry) => !seated.has(entry))) {
    if (seated.size >= cap) {
      const weakest = live.findLast((holder) => seated.has(holder) && clearlyWorse(newcomer.rate, holder.rate));
      if (!weakest) continue;
      seated.delete(weakest);
    }
    seated.add(newcomer);
  }
  for (const entry of live) {
    const wasSeated = entry.rule.state === "active";
    if (seated.has(entry) && !wasSeated) entry.rule = { ...entry.rule, state: "active" };
    if (!seated.has(entry) && wasSeated) entry.rule = enter(entry.rule, "waiting", "displaced", now);
  }
}

/** Works out where a profile's rules stand at `now`, from its counters alone. */
export function advance(profile: Profile, lessonCatalogue: LessonCatalogue, now: number): Advance {
  const policy = policyOf(profile, lessonCatalogue);
  const fired = lessonCatalogue.modes.filter((mode) => rowOf(profile, "mode", mode).fired);
  const rules: RankedRule[] = [];
  for (const mode of new Set([...subjectsOf(profile, "rule"), ...fired])) {
    if (isRemoved(profile, mode)) continue;
    const rule = ruleNow(profile, mode, lessonCatalogue.wordingsOf(mode).length, policy, now);
    if (rule) rules.push({ mode, rule, rate: rankingRate(profile, mode, rule, now) });
  }
  rules.sort((a, b) => shareOf(b.rate) - shareOf(a.rate) || (a.mode < b.mode ? -1 : 1));
  applyCap(rules, policy.maxRules, now);

  const delta = emptyProfile(profile);
  const changes = rules.flatMap(({ mode, rule }) => {
    const stored = recordOf(profile, "rule", mode)?.value;
    if (rule === stored) return [];
    mergeInto(delta, revise(profile, "rule", mode, rule));
    return rule.history.filter((entry) => !stored?.history.includes(entry)).map(({ event }) => ({ mode, event }));
  });
  return { rules, delta, changes };
}
