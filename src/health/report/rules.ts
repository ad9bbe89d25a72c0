import type { ArmCounts } from "../../../store/index.js";
import { TRIAL_CONFIDENCE, type Trial } from "../../teaching/index.js";
import type { ModeHealth, ModelHealth } from "../types.js";
import { counted, outOf, percent } from "../words.js";
import { ago, span } from "./time.js";

export type RuledMode = ModeHealth & { readonly ruleDetail: NonNullable<ModeHealth["ruleDetail"]> };

export const VERDICTS = { unmeasured: "unmeasured", helps: "helps", "no-effect": "no effect", harms: "harms" } as const;

export const isActive = ({ rule }: ModeHealth): boolean => rule === "active";

/** Every mode that has or had a rule, those in the prompt first. */
export function ruledModes({ modes }: ModelHealth): RuledMode[] {
  return modes
    .filter((mode): mode is RuledMode => mode.ruleDetail !== null)
    .sort((a, b) => Number(isActive(b)) - Number(isActive(a)));
}

export const stateOf = ({ rule, ruleDetail }: ModeHealth): string => (ruleDetail?.waiting ? "waiting" : rule);

/** A rule's state, its age and its time to retirement. */
export function standingOf(mode: RuledMode, now: number): string {
  const { since, retiresAt } = mode.ruleDetail;
  if (retiresAt === null) return `${mode.rule} ${ago(since, now)}`;
  return `${stateOf(mode)} for ${span(now - since)}, retires in ${span(retiresAt - now)}`;
}

function shortfallOf({ needed }: Trial): string {
  if (!needed) return "not enough data, and no trial is running";
  if (needed.intro > 0) return `not enough data: the trial starts after ${counted(needed.intro, "more conversation")}`;
  return "not enough data yet";
}

function armOf({ faults, chances, conversations }: ArmCounts): string {
  const rate = chances === 0 ? "no calls" : `${percent(faults, chances)} faults (${outOf(faults, chances)} calls)`;
  return `${rate} in ${counted(conversations, "conversation")}`;
}

function ratioOf({ ratio, interval }: Trial): string | undefined {
  if (ratio === null || !interval) return undefined;
  const [low, high] = interval;
  const range = high === null ? `${low.toFixed(2)} or more` : `${low.toFixed(2)} to ${high.toFixed(2)}`;
  return `${ratio.toFixed(2)} times the faults with the rule (${percent(TRIAL_CONFIDENCE, 1)} interval ${range})`;
}

/** A label with its sentence. Either may hold recorded names, which the renderer escapes. */
export type Fact = readonly [label: string, text: string];

export const knownFacts = (facts: readonly (readonly [string, string | false | null | undefined])[]): Fact[] =>
  facts.flatMap(([label, text]) => (text ? [[label, text] as const] : []));

/** The verdict or what it still needs, then both arms and their ratio. */
export function trialFacts({ verdict, ruleDetail: { trial, wording } }: RuledMode): Fact[] {
  if (!trial) return [];
  const begun = trial.shown.conversations + trial.withheld.conversations > 0;
  const result = verdict === "unmeasured" ? shortfallOf(trial) : VERDICTS[verdict];
  return knownFacts([
    ["verdict", wording > 0 ? `${result} (wording ${wording + 1})` : result],
    ["shown", begun && armOf(trial.shown)],
    ["withheld", begun && armOf(trial.withheld)],
    ["ratio", ratioOf(trial)],
  ]);
}
