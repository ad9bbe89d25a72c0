import { DAY_MS, dayOf } from "../../store/index.js";
import type { DayHealth, Outcomes } from "./types.js";

export function outcomesOf({ clean = 0, repaired = 0, bounced = 0 }: Partial<Outcomes>): Outcomes {
  return { calls: clean + repaired + bounced, clean, repaired, bounced };
}

export const faultsIn = ({ repaired, bounced }: Outcomes): number => repaired + bounced;

export function sumOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

export function totalOf(parts: readonly Outcomes[]): Outcomes {
  return outcomesOf({
    clean: sumOf(parts, ({ clean }) => clean),
    repaired: sumOf(parts, ({ repaired }) => repaired),
    bounced: sumOf(parts, ({ bounced }) => bounced),
  });
}

/** The start of the last `count` UTC days, today included. */
export const startOfLastDays = (count: number, now: number): number => (dayOf(now) + 1 - count) * DAY_MS;

export function lastDays(days: readonly DayHealth[], count: number, now: number): Outcomes {
  return totalOf(days.filter(({ day }) => day >= startOfLastDays(count, now) && day <= now));
}

/** `Map.groupBy` needs Node 21. */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Sorts by weight and then by name, so that the order in which a store returns rows never shows. */
export function heaviestFirst<Item>(
  items: Item[],
  weight: (item: Item) => number,
  name: (item: Item) => string,
): Item[] {
  return items.sort((a, b) => weight(b) - weight(a) || (name(a) < name(b) ? -1 : 1));
}
