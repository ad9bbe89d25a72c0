import { type Profile, recordOf } from "../../store/index.js";
import type { Catalogue } from "../repair/catalogue.js";

export interface Policy {
  /** A note goes with the first firing of a mode on a tool in a conversation, and with every multiple of this. Default 5. */
  readonly noteEvery: number;
  /** Faults within 30 days that earn a lesson. Default 3. */
  readonly graduateAfter: number;
  /** The most learnt lessons in a conversation. Default 5. */
  readonly maxRules: number;
  /** The most tokens that they may take together, at four characters a token. Default 1,000. */
  readonly maxLessonTokens: number;
  /** Days with no fault after which a lesson retires. Default 30. */
  readonly retireAfterDays: number;
  /** The share of conversations from which a lesson on trial is withheld; 0 turns trials off. Default 0.2. */
  readonly holdout: number;
}

const DEFAULT_POLICY: Policy = {
  noteEvery: 5,
  graduateAfter: 3,
  maxRules: 5,
  maxLessonTokens: 1000,
  retireAfterDays: 30,
  holdout: 0.2,
};

/** What can be taught, and how. */
export interface LessonCatalogue {
  /** Leave it out to use the policy that the profile was last taught under. */
  readonly policy?: Policy | undefined;
  /** A mode's rule wordings. None for a mode that is unknown or never becomes a rule. */
  wordingsOf(mode: string): readonly string[];
}

export function lessonCatalogueOf(catalogue: Catalogue, policy?: Policy): LessonCatalogue {
  return { policy, wordingsOf: (mode) => catalogue.modes.get(mode)?.rules() ?? [] };
}

export function policyOf(profile: Profile, lessonCatalogue?: LessonCatalogue): Policy {
  return lessonCatalogue?.policy ?? { ...DEFAULT_POLICY, ...recordOf(profile, "policy")?.value };
}

type Range = [accepts: (value: number) => boolean, wanted: string];

const wholeFrom = (least: number): Range => [
  (n) => Number.isInteger(n) && n >= least,
  `a whole number from ${least} up`,
];

const RANGES: Record<keyof Policy, Range> = {
  noteEvery: wholeFrom(1),
  graduateAfter: wholeFrom(1),
  maxRules: wholeFrom(0),
  maxLessonTokens: wholeFrom(0),
  retireAfterDays: [(days) => days > 0 && Number.isFinite(days), "a number above 0"],
  holdout: [(share) => share >= 0 && share < 1, "a share from 0 to below 1"],
};

const isSetting = (name: string): name is keyof Policy => Object.hasOwn(RANGES, name);

/** Fills in the defaults, and throws on a developer's mistake. */
export function completePolicy(given: Partial<Policy> = {}): Policy {
  const policy = { ...DEFAULT_POLICY };
  for (const [name, value] of Object.entries(given)) {
    if (!isSetting(name)) throw new TypeError(`Unknown setting policy.${name}. Use ${Object.keys(RANGES).join(", ")}.`);
    if (value === undefined) continue;
    const [accepts, wanted] = RANGES[name];
    if (typeof value !== "number" || !accepts(value)) throw new RangeError(`policy.${name} must be ${wanted}.`);
    policy[name] = value;
  }
  return policy;
}
