import { type Arm, type Profile, type RuleRecord, rowOf, type Verdict } from "../../store/index.js";
import { type Interval, wilson } from "./wilson.js";

/** A new rule goes to this many conversations before any is denied it, so that light use is predictable. */
const INTRO_CONVERSATIONS = 20;
/** The first faults, in both arms together, at which a trial is judged. Looking at other times would find luck. */
const LOOKS = [30, 60, 120, 240, 400];
/** A placebo gets ten chances to look good: five looks at two wordings. At 99.5% it did so in 5% of simulated runs. */
export const TRIAL_CONFIDENCE = 0.999;
const TRIAL_Z = 3.291;
/** An interval inside this one rules out both a useful effect and a serious harm. */
const NEGLIGIBLE: Interval = [0.6, 2];
/** What is left of the holdout once a rule has proved itself: enough to see that the fault is still there. */
const PROVEN_HOLDOUT = 0.25;

export interface ArmCounts {
  readonly conversations: number;
  /** Calls that could have had the fault, up to each conversation's first one. */
  readonly chances: number;
  readonly faults: number;
}

export interface Trial {
  readonly shown: ArmCounts;
  readonly withheld: ArmCounts;
  /** The fault rate with the rule over the rate without. Null until the withheld arm has a fault. */
  readonly ratio: number | null;
  /** At `TRIAL_CONFIDENCE`. A null upper end is unbounded. */
  readonly interval: readonly [low: number, high: number | null] | null;
  /** What is missing before the next look, or null when none is due. `conversations` is an estimate. */
  readonly needed: { readonly intro: number; readonly faults: number; readonly conversations: number | null } | null;
}

export function armOf(profile: Profile, mode: string, rule: RuleRecord, arm: Arm): ArmCounts {
  const { conversations = 0, chances = 0, faults = 0 } = rowOf(profile, "arm", mode, String(rule.trial), arm);
  return { conversations, chances, faults };
}

/** Given the faults in both arms, those in the shown arm are binomial, with odds of the rate ratio times the exposure. */
function ratioInterval(shown: ArmCounts, withheld: ArmCounts): Interval | undefined {
  if (shown.chances === 0 || withheld.chances === 0) return undefined;
  const [low, high] = wilson(shown.faults, shown.faults + withheld.faults, TRIAL_Z);
  const toRatio = (share: number) => (share / (1 - share)) * (withheld.chances / shown.chances);
  return [toRatio(low), toRatio(high)];
}

const introLeft = (profile: Profile, mode: string, rule: RuleRecord) =>
  Math.max(0, INTRO_CONVERSATIONS - armOf(profile, mode, rule, "intro").conversations);

export function trialOf(profile: Profile, mode: string, rule: RuleRecord, running: boolean): Trial {
  const shown = armOf(profile, mode, rule, "shown");
  const withheld = armOf(profile, mode, rule, "withheld");
  const interval = ratioInterval(shown, withheld);
  const seen = shown.faults + withheld.faults;
  const faults = Math.max(1, (LOOKS[rule.looks] ?? 0) - seen);
  const conversations = seen > 0 ? Math.ceil((faults * (shown.conversations + withheld.conversations)) / seen) : null;
  return {
    shown,
    withheld,
    ratio:
      interval && withheld.faults > 0 ? (shown.faults * withheld.chances) / (shown.chances * withheld.faults) : null,
    interval: interval ? [interval[0], Number.isFinite(interval[1]) ? interval[1] : null] : null,
    needed:
      running && rule.verdict === "unmeasured"
        ? { intro: introLeft(profile, mode, rule), faults, conversations }
        : null,
  };
}

/** The result of the next look, once its sample size has been reached. */
export function interimAnalysis(
  profile: Profile,
  mode: string,
  rule: RuleRecord,
): { looks: number; verdict: Verdict } | undefined {
  if (rule.verdict !== "unmeasured") return undefined;
  const shown = armOf(profile, mode, rule, "shown");
  const withheld = armOf(profile, mode, rule, "withheld");
  const looks = LOOKS.filter((size) => size <= shown.faults + withheld.faults).length;
  const interval = ratioInterval(shown, withheld);
  if (looks <= rule.looks || !interval) return undefined;
  const [low, high] = interval;
  if (high < 1) return { looks, verdict: "helps" };
  if (low > 1) return { looks, verdict: "harms" };
  const settled = looks === LOOKS.length || (low > NEGLIGIBLE[0] && high < NEGLIGIBLE[1]);
  return { looks, verdict: settled ? "no-effect" : "unmeasured" };
}

/** A new conversation's arm, or undefined with trials off. `draw` is in [0, 1) and fixed by the conversation's id. */
export function assignArm(
  profile: Profile,
  mode: string,
  rule: RuleRecord,
  holdout: number,
  draw: number,
): Arm | undefined {
  if (holdout === 0) return undefined;
  if (introLeft(profile, mode, rule) > 0) return "intro";
  return draw < holdout * (rule.verdict === "helps" ? PROVEN_HOLDOUT : 1) ? "withheld" : "shown";
}
