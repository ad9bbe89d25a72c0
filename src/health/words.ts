import { neutralise } from "../../prompts/neutralise.js";

/** Long enough for a cloud provider's model id. */
const NAME_LENGTH = 160;

/** A recorded name as reports print it. Filters accept this spelling too. */
export const printable = (name: string): string => neutralise(name, NAME_LENGTH);

export const figure = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Never rounds a few to none, nor nearly all to all. */
export function percent(part: number, whole: number): string {
  if (whole === 0) return "-";
  if (part === 0) return "0%";
  if (part >= whole) return "100%";
  const share = (100 * part) / whole;
  return `${share < 0.1 ? share.toPrecision(1) : Math.min(share, 99.9).toFixed(1)}%`;
}

export const outOf = (part: number, whole: number): string => `${figure(part)} of ${figure(whole)}`;

/** The first few, and how many more there are. */
export function listed(items: readonly string[], limit: number): string {
  const rest = items.length - limit;
  return items.slice(0, limit).join(", ") + (rest > 0 ? ` and ${figure(rest)} more` : "");
}
