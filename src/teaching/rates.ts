import { DAY_MS, dayOf, type Profile, type RuleRecord, rowOf } from "../../store/index.js";
import { toolOf } from "./subject.js";
import { armOf } from "./trial.js";
import { type Interval, wilson } from "./wilson.js";

export const WINDOW_DAYS = 30;
/** Clocks in a fleet differ a little. A time further ahead than this comes from a clock that jumped. */
export const CLOCK_SLACK_MS = 3_600_000;

export interface RecentCounts {
  readonly fired: number;
  /** Of a tool's faults, those that surely did not run. */
  readonly refused: number;
  readonly chances: number;
}

/** A subject's faults in the 30 days up to `until`, leaving out the days before `from`. */
export function recentCounts(
  profile: Profile,
  subject: string,
  until: number,
  from = Number.NEGATIVE_INFINITY,
): RecentCounts {
  const sums = { fired: 0, refused: 0, chances: 0 };
  for (let back = 0; back < WINDOW_DAYS && dayOf(until) - back >= dayOf(from); back++) {
    const { fired = 0, refused = 0, chances = 0 } = rowOf(profile, "modeDay", String(dayOf(until) - back), subject);
    sums.fired += fired;
    sums.refused += refused;
    sums.chances += chances;
  }
  return sums;
}

export interface Cost {
  readonly estimate: number;
  readonly interval: Interval;
}

const shareOf = (faults: number, chances: number) => (faults === 0 ? 0 : faults / Math.max(faults, chances));

/**
 * What lessons of one kind are ranked by: a tool's faults in 30 days, or a mode's rate. A lesson that works hides its
 * own fault, so its withheld arm speaks for it.
 */
export function costOf(profile: Profile, subject: string, rule: RuleRecord, now: number): Cost {
  const recent = recentCounts(profile, subject, now);
  const withheld = armOf(profile, subject, rule, "withheld");
  const isHidden = shareOf(withheld.faults, withheld.chances) > shareOf(recent.fired, recent.chances);
  const [faults, chances] = isHidden ? [withheld.faults, withheld.chances] : [recent.fired, recent.chances];
  const scale = toolOf(subject) === undefined ? 1 : recent.chances;
  const [low, high] = wilson(faults, chances);
  return { estimate: scale * shareOf(faults, chances), interval: [scale * low, scale * high] };
}

/** When a subject's fault last happened. If the stored time lies in the future, the daily counts tell instead. */
export function lastFiring(profile: Profile, subject: string, now: number): number | undefined {
  const { fired, at = 0 } = rowOf(profile, "mode", subject);
  if (!fired) return undefined;
  if (at <= now + CLOCK_SLACK_MS) return at;
  for (let day = dayOf(now); day > dayOf(now) - WINDOW_DAYS; day--) {
    if (rowOf(profile, "modeDay", String(day), subject).fired) return Math.min(now, (day + 1) * DAY_MS - 1);
  }
  return undefined;
}
