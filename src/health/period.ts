import { copyOf, dayOf, mergeRow, nameOf, type Profile, partsOf, rowOf } from "../../store/index.js";
import { startOfLastDays } from "./counts.js";

export const RECENT_DAYS = 7;

/** The start of the period that findings and reports cover unless another is asked for. */
export const recentSince = (now: number): number => startOfLastDays(RECENT_DAYS, now);

const SUMS_OF_DAYS = new Map([
  ["day", "total"],
  ["modeDay", "mode"],
  ["toolDay", "tool"],
]);
const SUMMED = new Set(SUMS_OF_DAYS.values());

/**
 * The profile with its totals made from the days since a time. Fields and shapes are not counted by day, so they keep
 * their whole counts if they have happened since.
 */
export function inPeriod(profile: Profile, since: number): Profile {
  const period = copyOf(profile);
  for (const name in period.rows) if (SUMMED.has(partsOf(name)[0])) delete period.rows[name];
  for (const [name, cells] of Object.entries(profile.rows)) {
    const [table, day, ...key] = partsOf(name);
    const isEarlier = Number(day) < dayOf(since);
    const sum = SUMS_OF_DAYS.get(table);
    if (sum && !isEarlier) mergeRow(period, nameOf(sum, key), cells);
    if ((table === "fault" || table === "retryDay") && isEarlier) delete period.rows[name];
    if ((table === "field" || table === "shape") && (cells.at ?? 0) < since) delete period.rows[name];
  }
  mergeRow(period, nameOf("total", []), { at: rowOf(profile, "total").at });
  return period;
}
