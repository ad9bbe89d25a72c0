import { DAY_MS, dayOf, type Profile, type RuleRecord, rowOf } from "../../store/index.js";
import { armOf } from "./trial.js";

const WINDOW_DAYS = 30;
/** Clocks in a fleet differ a little. A time further ahead than this comes from a clock that jumped. */
export const CLOCK_SLACK_MS = 3_600_000;

export interface Rate {
  readonly fired: number;
  readonly chances: number;
}

export const shareOf = ({ fired, chances }: Rate): number => (fired === 0 ? 0 : fired / Math.max(fired, chances));

/** A mode's firings in the 30 days up to `until`, leaving out the days before `from`. */
export function recentRate(profile: Profile, mode: string, until: number, from = Number.NEGATIVE_INFINITY): Rate {
  const rate = { fired: 0, chances: 0 };
  for (let back = 0; back < WINDOW_DAYS && dayOf(until) - back >= dayOf(from); back++) {
    const { fired = 0, chances = 0 } = rowOf(profile, "modeDay", String(dayOf(until) - back), mode);
    rate.fired += fired;
    rate.chances += chances;
  }
  return rate;
}

/** The rate by which rules are ranked. A rule that works hides its own fault, so its withheld arm speaks for it. */
export function rankingRate(profile: Profile, mode: string, rule: RuleRecord, now: number): Rate {
  const recent = recentRate(profile, mode, now);
  const { faults, chances } = armOf(profile, mode, rule, "withheld");
  const untaught = { fired: faults, chances };
  return shareOf(untaught) > shareOf(recent) ? untaught : recent;
}

/** When a mode last fired. If the stored time lies in the future, the daily counts tell instead. */
export function lastFiring(profile: Profile, mode: string, now: number): number | undefined {
  const { fired, at = 0 } = rowOf(profile, "mode", mode);
  if (!fired) return undefined;
  if (at <= now + CLOCK_SLACK_MS) return at;
  for (let day = dayOf(now); day > dayOf(now) - WINDOW_DAYS; day--) {
    if (rowOf(profile, "modeDay", String(day), mode).fired) return Math.min(now, (day + 1) * DAY_MS - 1);
  }
  return undefined;
}
