import { DAY_MS } from "../../../store/index.js";
import { counted } from "../words.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

export function span(ms: number): string {
  if (ms < MINUTE_MS) return "under a minute";
  if (ms < HOUR_MS) return `${Math.floor(ms / MINUTE_MS)} min`;
  return ms < 2 * DAY_MS ? counted(Math.round(ms / HOUR_MS), "hour") : counted(Math.round(ms / DAY_MS), "day");
}

/** In UTC, like the store's days. */
export const dateOf = (time: number): string => new Date(time).toJSON()?.slice(0, 10) ?? "an unknown date";

export function ago(time: number | null, now: number): string {
  if (time === null) return "never";
  if (time > now + HOUR_MS) return `on ${dateOf(time)}`;
  return now - time < MINUTE_MS ? "just now" : `${span(now - time)} ago`;
}
