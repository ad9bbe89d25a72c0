import { type Arm, type ArmCounts, type Profile, type RuleRecord, rowOf, type Verdict } from "../../store/index.js";
import { differenceInterval, ratioInterval, SEQUENTIAL_CONFIDENCE, sequentialZ } from "./intervals.js";
import type { Interval } from "./wilson.js";

/** A new lesson goes to this many conversations before any is denied it, so that light use is predictable. */
const INTRO_CONVERSATIONS = 20;
/** A ratio within this range rules out both a useful effect and a serious harm. */
const NEGLIGIBLE: Interval = [0.6, 2];
/** An effect that this many faults have not shown is too small to pay for. */
const MAX_FAULTS = 500;
/** `helps` waits until a rise in failures of this much is ruled out, because afterwards the control group is small. */
const TOLERATED_RISE = 0.05;
/** Harm needs less evidence than help, and less again from a lesson that has done harm in another form. */
const HARM_CONFIDENCE = 0.9;
const REPEATED_HARM_CONFIDENCE = 0.5;
/** Even arms decide soonest, and put fewer conversations at risk. */
const HOLDOUT_AFTER_HARM = 0.5;
/** What is left of the holdout once a lesson has proved itself: enough to see that the fault is still there. */
const PROVEN_HOLDOUT = 1 / 3;
/** A proven lesson must show its effect again on each further set of this many conversations. */
const RECHECK_CONVERSATIONS = 400;
const ONE_SIDED_95 = 1.645;
const ONE_SIDED_99 = 2.326;
const ONE_SIDED_999 = 3.09;

export const TRIAL_CONFIDENCE = SEQUENTIAL_CONFIDENCE;

interface Arms {
  readonly shown: ArmCounts;
  readonly withheld: ArmCounts;
}

export interface Trial extends Arms {
  /** The rate of its own faults with the lesson over the rate without. Null until the withheld arm has a fault. */
  readonly ratio: number | null;
  /** At `TRIAL_CONFIDENCE`, however often it is read. A null upper end is unbounded. */
  readonly interval: readonly [low: number, high: number | null] | null;
  /** The conversations that get the lesson before its trial starts. Null when no verdict is awaited. */
  readonly needed: { readonly intro: number } | null;
}

export function armOf(profile: Profile, subject: string, rule: RuleRecord, arm: Arm): ArmCounts {
  const cells = rowOf(profile, "arm", subject, String(rule.trial), arm);
  const { conversations = 0, chances = 0, faults = 0, attempts = 0, failures = 0 } = cells;
  return { conversations, chances, faults, attempts, failures };
}

export const armsOf = (profile: Profile, subject: string, rule: RuleRecord): Arms => ({
  shown: armOf(profile, subject, rule, "shown"),
  withheld: armOf(profile, subject, rule, "withheld"),
});

const both = ({ shown, withheld }: Arms, count: keyof ArmCounts) => shown[count] + withheld[count];

/** How many times as often the lesson's own faults come when it is shown. */
const faultRatio = (arms: Arms, z = sequentialZ(both(arms, "faults"))) =>
  ratioInterval([arms.shown.faults, arms.shown.chances], [arms.withheld.faults, arms.withheld.chances], z);

/** How much more often anything in the conversation fails when the lesson is shown. */
const failureRise = (arms: Arms, z: number) =>
  differenceInterval([arms.shown.failures, arms.shown.attempts], [arms.withheld.failures, arms.withheld.attempts], z);

/** Whether the trial before this one found harm. */
const hasHarmed = ({ wording, history }: RuleRecord) =>
  wording > 0 && history.findLast(({ event }) => event === "judged")?.verdict === "harms";

const introLeft = (profile: Profile, subject: string, rule: RuleRecord) =>
  hasHarmed(rule) ? 0 : Math.max(0, INTRO_CONVERSATIONS - armOf(profile, subject, rule, "intro").conversations);

export function trialOf(profile: Profile, subject: string, rule: RuleRecord, running: boolean): Trial {
  const arms = armsOf(profile, subject, rule);
  const { shown, withheld } = arms;
  const [low, high] = faultRatio(arms);
  const compared = shown.chances > 0 && withheld.chances > 0;
  return {
    ...arms,
    ratio:
      compared && withheld.faults > 0 ? (shown.faults * withheld.chances) / (shown.chances * withheld.faults) : null,
    interval: compared ? [low, Number.isFinite(high) ? high : null] : null,
    needed: running && rule.verdict === "unmeasured" ? { intro: introLeft(profile, subject, rule) } : null,
  };
}

/** What a running trial says so far. It may be asked after every conversation. */
export function interimAnalysis(arms: Arms, rule: RuleRecord): Verdict {
  const [low, high] = faultRatio(arms);
  const harmZ = (count: keyof ArmCounts) =>
    sequentialZ(both(arms, count), hasHarmed(rule) ? REPEATED_HARM_CONFIDENCE : HARM_CONFIDENCE);
  if (faultRatio(arms, harmZ("faults"))[0] > 1 || failureRise(arms, harmZ("failures"))[0] > 0) return "harms";
  if (high < 1) return failureRise(arms, ONE_SIDED_999)[1] < TOLERATED_RISE ? "helps" : "unmeasured";
  const isSettled = both(arms, "faults") >= MAX_FAULTS || (low > NEGLIGIBLE[0] && high < NEGLIGIBLE[1]);
  return isSettled ? "no-effect" : "unmeasured";
}

function since(now: ArmCounts, then: ArmCounts | undefined): ArmCounts {
  const added = (count: keyof ArmCounts) => Math.max(0, now[count] - (then?.[count] ?? 0));
  return {
    conversations: added("conversations"),
    chances: added("chances"),
    faults: added("faults"),
    attempts: added("attempts"),
    failures: added("failures"),
  };
}

/** Whether a proven lesson still helps, by the conversations since it was last confirmed. Undefined while they are few. */
export function stillHelps(arms: Arms, confirmed: Arms | undefined): boolean | undefined {
  const recent = { shown: since(arms.shown, confirmed?.shown), withheld: since(arms.withheld, confirmed?.withheld) };
  if (both(recent, "conversations") < RECHECK_CONVERSATIONS) return undefined;
  return faultRatio(recent, ONE_SIDED_95)[1] < 1 && failureRise(recent, ONE_SIDED_99)[0] <= 0;
}

/** A new conversation's arm, or undefined with trials off. `draw` is in [0, 1) and fixed by the conversation's id. */
export function assignArm(
  profile: Profile,
  subject: string,
  rule: RuleRecord,
  holdout: number,
  draw: number,
): Arm | undefined {
  if (holdout === 0) return undefined;
  if (introLeft(profile, subject, rule) > 0) return "intro";
  if (rule.verdict === "helps") return draw < holdout * PROVEN_HOLDOUT ? "withheld" : "shown";
  return draw < Math.max(holdout, hasHarmed(rule) ? HOLDOUT_AFTER_HARM : 0) ? "withheld" : "shown";
}
