import { DAY_MS, type LifeEvent, type Profile, type RuleRecord, recordOf, subjectsOf } from "../../store/index.js";
import { FORMS } from "./lesson.js";
import type { LessonCatalogue, Policy } from "./policy.js";
import { CLOCK_SLACK_MS, lastFiring, recentCounts } from "./rates.js";
import { toolOf } from "./subject.js";
import { armsOf, interimAnalysis, stillHelps } from "./trial.js";
import { wilson } from "./wilson.js";

/** A fault that is not surely this common is noise, and not worth a line in every prompt. */
const LEAST_RATE = 0.005;
/** An example draws a model to its tool, which costs more jobs than it saves unless faults are surely this common. */
const LEAST_RATE_FOR_EXAMPLE = 0.05;
const MAX_DOUBLINGS = 5;
const MAX_HISTORY = 24;
/** A store never deletes a record, and tools' names have no bound of their own. */
const MAX_LESSONS = 250;

export function onNewTrial({ confirmed: _, ...rule }: RuleRecord): RuleRecord {
  return { ...rule, trial: rule.trial + 1, verdict: "unmeasured" };
}

export function withEvent<Life extends { history: LifeEvent[] }>(record: Life, event: LifeEvent): Life {
  return { ...record, history: [...record.history.slice(1 - MAX_HISTORY), event] };
}

export function enter(rule: RuleRecord, state: RuleRecord["state"], event: LifeEvent["event"], at: number): RuleRecord {
  return withEvent({ ...rule, state, since: at }, { at, event });
}

export const isLive = (rule: RuleRecord): boolean => rule.state === "active" || rule.state === "waiting";

/** When a lesson retires if its fault comes no more. */
export function retiresAt(profile: Profile, subject: string, rule: RuleRecord, policy: Policy, now: number): number {
  const restored = recordOf(profile, "removal", subject)?.value.history.findLast(({ event }) => event === "restored");
  const restoredAt = restored && restored.at <= now + CLOCK_SLACK_MS ? restored.at : Number.NEGATIVE_INFINITY;
  const quietSince = Math.max(lastFiring(profile, subject, now) ?? rule.since, restoredAt);
  return quietSince + policy.retireAfterDays * DAY_MS * 2 ** Math.min(rule.returns, MAX_DOUBLINGS);
}

const recurs = (faults: number, chances: number, leastRate: number, policy: Policy) =>
  faults >= policy.graduateAfter && wilson(faults, Math.max(faults, chances))[0] >= leastRate;

/** Judged as of the last firing, so that the result does not depend on when somebody looks. */
function graduate(profile: Profile, subject: string, rule: RuleRecord | undefined, policy: Policy, now: number) {
  if (rule && rule.state !== "retired") return rule;
  const at = lastFiring(profile, subject, now);
  if (at === undefined || (rule && at < rule.since)) return rule;
  const { fired, chances } = recentCounts(profile, subject, at, rule?.since);
  if (!recurs(fired, chances, LEAST_RATE, policy)) return rule;
  if (!rule && subjectsOf(profile, "rule").length >= MAX_LESSONS) return undefined;
  const graduand: RuleRecord = rule
    ? { ...rule, returns: rule.returns + 1 }
    : { state: "waiting", since: at, returns: 0, wording: 0, trial: 0, looks: 0, verdict: "unmeasured", history: [] };
  return enter(graduand, "waiting", "graduated", at);
}

/** Any fault counts towards an example, and only a failure towards turns. Both are kept, since they hide what earned them. */
function earnForms(profile: Profile, subject: string, rule: RuleRecord, policy: Policy, now: number): RuleRecord {
  if (rule.earnedTurns || toolOf(subject) === undefined) return rule;
  const { fired, refused, chances } = recentCounts(profile, subject, now);
  const isCommon = (count: number) => recurs(count, chances, LEAST_RATE_FOR_EXAMPLE, policy);
  if (isCommon(refused)) return { ...rule, earnedExample: true, earnedTurns: true };
  return !rule.earnedExample && isCommon(fired) ? { ...rule, earnedExample: true } : rule;
}

/** The wording or form to try after a failed trial. Harm ends a lesson, unless it came from turns, which steer hardest. */
function nextWording(profile: Profile, subject: string, rule: RuleRecord, wordings: number): number | undefined {
  const form = recordOf(profile, "lesson", subject)?.value.form;
  if (rule.verdict === "harms" && form !== "turns") return undefined;
  const next = Math.max(rule.wording, form ? FORMS.indexOf(form) : 0) + 1;
  return next < wordings ? next : undefined;
}

function judge(profile: Profile, subject: string, rule: RuleRecord, wordings: number, now: number): RuleRecord {
  const arms = armsOf(profile, subject, rule);
  if (rule.verdict === "helps") {
    const holds = stillHelps(arms, rule.confirmed);
    if (holds === undefined) return rule;
    if (holds) return { ...rule, confirmed: arms, looks: rule.looks + 1 };
    return withEvent(onNewTrial(rule), { at: now, event: "judged", verdict: "unmeasured" });
  }
  const verdict = interimAnalysis(arms, rule);
  if (verdict === "unmeasured") return rule;
  const judged = withEvent({ ...rule, verdict }, { at: now, event: "judged", verdict });
  if (verdict === "helps") return { ...judged, confirmed: arms, looks: 0 };
  const wording = nextWording(profile, subject, judged, wordings);
  if (wording === undefined) return enter(judged, "parked", "parked", now);
  return withEvent({ ...onNewTrial(judged), wording }, { at: now, event: "reworded" });
}

/** A retirement that lies in the future was made by a clock that had jumped ahead. */
function undoFutureRetirement(rule: RuleRecord | undefined, now: number): RuleRecord | undefined {
  if (rule?.state !== "retired" || rule.since <= now + CLOCK_SLACK_MS) return rule;
  return { ...rule, state: "waiting", since: now, history: rule.history.slice(0, -1) };
}

/** One lesson's record as it should stand now, the cap aside: the stored record itself when nothing is due. */
export function ruleNow(profile: Profile, subject: string, catalogue: LessonCatalogue, policy: Policy, now: number) {
  const wordings = (toolOf(subject) === undefined ? catalogue.wordingsOf(subject) : FORMS).length;
  let rule = undoFutureRetirement(recordOf(profile, "rule", subject)?.value, now);
  if (wordings > 0) rule = graduate(profile, subject, rule, policy, now);
  if (!rule || !isLive(rule)) return rule;
  const due = retiresAt(profile, subject, rule, policy, now);
  if (due <= now) return enter(rule, "retired", "retired", due);
  return wordings > 0 ? judge(profile, subject, earnForms(profile, subject, rule, policy, now), wordings, now) : rule;
}
