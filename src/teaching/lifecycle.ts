import { DAY_MS, type LifeEvent, type Profile, type RuleRecord, recordOf } from "../../store/index.js";
import type { Policy } from "./policy.js";
import { CLOCK_SLACK_MS, lastFiring, recentRate } from "./rates.js";
import { interimAnalysis } from "./trial.js";
import { wilson } from "./wilson.js";

/** A fault that is not surely this common is noise, and not worth a line in every prompt. */
const LEAST_RATE = 0.005;
const MAX_DOUBLINGS = 5;
const MAX_HISTORY = 24;

export const UNTRIED = { looks: 0, verdict: "unmeasured" } as const;

export function withEvent<Life extends { history: LifeEvent[] }>(record: Life, event: LifeEvent): Life {
  return { ...record, history: [...record.history.slice(1 - MAX_HISTORY), event] };
}

export function enter(rule: RuleRecord, state: RuleRecord["state"], event: LifeEvent["event"], at: number): RuleRecord {
  return withEvent({ ...rule, state, since: at }, { at, event });
}

export const isLive = (rule: RuleRecord): boolean => rule.state === "active" || rule.state === "waiting";

/** When a rule retires if its mode fires no more. */
export function retiresAt(profile: Profile, mode: string, rule: RuleRecord, policy: Policy, now: number): number {
  const restored = recordOf(profile, "removal", mode)?.value.history.findLast(({ event }) => event === "restored");
  const restoredAt = restored && restored.at <= now + CLOCK_SLACK_MS ? restored.at : Number.NEGATIVE_INFINITY;
  const quietSince = Math.max(lastFiring(profile, mode, now) ?? rule.since, restoredAt);
  return quietSince + policy.retireAfterDays * DAY_MS * 2 ** Math.min(rule.returns, MAX_DOUBLINGS);
}

/** Judged as of the last firing, so that the result does not depend on when somebody looks. */
function graduate(profile: Profile, mode: string, rule: RuleRecord | undefined, policy: Policy, now: number) {
  if (rule && rule.state !== "retired") return rule;
  const at = lastFiring(profile, mode, now);
  if (at === undefined || (rule && at < rule.since)) return rule;
  const { fired, chances } = recentRate(profile, mode, at, rule?.since);
  if (fired < policy.graduateAfter || wilson(fired, Math.max(fired, chances))[0] < LEAST_RATE) return rule;
  const graduand: RuleRecord = rule
    ? { ...rule, returns: rule.returns + 1 }
    : { state: "waiting", since: at, returns: 0, wording: 0, trial: 0, ...UNTRIED, history: [] };
  return enter(graduand, "waiting", "graduated", at);
}

function judge(profile: Profile, mode: string, rule: RuleRecord, wordings: number, now: number): RuleRecord {
  const result = interimAnalysis(profile, mode, rule);
  if (!result) return rule;
  if (result.verdict === "unmeasured") return { ...rule, ...result };
  const judged = withEvent({ ...rule, ...result }, { at: now, event: "judged", verdict: result.verdict });
  if (result.verdict === "helps") return judged;
  // Proven harm gets no second wording: finding out would cost hundreds more faults.
  if (result.verdict === "harms" || rule.wording + 1 >= wordings) return enter(judged, "parked", "parked", now);
  const reworded = { ...judged, ...UNTRIED, wording: rule.wording + 1, trial: rule.trial + 1 };
  return withEvent(reworded, { at: now, event: "reworded" });
}

/** A retirement that lies in the future was made by a clock that had jumped ahead. */
function undoFutureRetirement(rule: RuleRecord | undefined, now: number): RuleRecord | undefined {
  if (rule?.state !== "retired" || rule.since <= now + CLOCK_SLACK_MS) return rule;
  return { ...rule, state: "waiting", since: now, history: rule.history.slice(0, -1) };
}

/** One mode's rule as it should stand now, the cap aside: the stored record itself when nothing is due. */
export function ruleNow(profile: Profile, mode: string, wordings: number, policy: Policy, now: number) {
  let rule = undoFutureRetirement(recordOf(profile, "rule", mode)?.value, now);
  if (wordings > 0) rule = graduate(profile, mode, rule, policy, now);
  if (!rule || !isLive(rule)) return rule;
  const due = retiresAt(profile, mode, rule, policy, now);
  if (due <= now) return enter(rule, "retired", "retired", due);
  return wordings > 0 ? judge(profile, mode, rule, wordings, now) : rule;
}
