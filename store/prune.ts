import { dayOf, keepsGreater, rowOf, type Table } from "./format.js";
import type { Profile } from "./schema.js";

export const MAX_PROFILES = 1000;
const MAX_STORED_ROWS = 100_000;

/** The rows that a profile keeps of each table and, in daily tables, the days. */
const BOUNDS: Record<Table, { rows: number; days?: number }> = {
  total: { rows: 1 },
  day: { rows: 90, days: 90 },
  mode: { rows: 600 },
  modeDay: { rows: 5000, days: 35 },
  fault: { rows: 2000, days: 35 },
  name: { rows: 300 },
  retryDay: { rows: 400, days: 35 },
  tool: { rows: 300 },
  toolDay: { rows: 1000, days: 21 },
  field: { rows: 300 },
  shape: { rows: 100 },
  arm: { rows: 600 },
};

type Row = Readonly<Record<string, number | undefined>>;

const weightOf = (row: Row) =>
  Object.entries(row).reduce((sum, [cell, n = 0]) => (keepsGreater(cell) ? sum : sum + n), 0);

/**
 * The busiest and the latest, in turn. So a flood of new names cannot push out the ones in real use, and a full table
 * still admits a newcomer. Lateness is distance from now, so that a clock that once jumped ahead earns no place for ever.
 */
function byWorth<Item>(items: Item[], now: number, rowFor: (item: Item) => Row): Item[] {
  const scored = items.map((item) => {
    const row = rowFor(item);
    return { item, weight: weightOf(row), age: Math.abs(now - (row.at ?? 0)) };
  });
  const latest = scored.toSorted((a, b) => a.age - b.age);
  const busiest = scored.sort((a, b) => b.weight - a.weight);
  return [...new Set(busiest.flatMap((entry, rank) => [entry.item, (latest[rank] ?? entry).item]))];
}

function excessDailyRows(profile: Profile, names: string[], today: number, rows: number, days: number): string[] {
  const dayIn = (name: string) => Number.parseInt(name.slice(name.indexOf("|") + 1), 10);
  const present = new Set(names.map(dayIn));
  if (present.size <= days && names.length <= rows) return [];
  const nearest = [...present].sort((a, b) => Math.abs(a - today) - Math.abs(b - today));
  const ranked = names
    .map((name) => ({ name, rank: nearest.indexOf(dayIn(name)), weight: weightOf(profile.rows[name] ?? {}) }))
    .sort((a, b) => a.rank - b.rank || b.weight - a.weight);
  return ranked.filter(({ rank }, index) => rank >= days || index >= rows).map(({ name }) => name);
}

/** The names of the rows to delete. Records need no bound here: there are a few for each lesson. */
export function excessRows(profile: Profile, now: number): string[] {
  const names = Object.keys(profile.rows);
  return Object.entries(BOUNDS).flatMap(([table, { rows, days }]) => {
    const prefix = `${table}|`;
    const inTable = names.filter((name) => name.startsWith(prefix));
    if (days) return excessDailyRows(profile, inTable, dayOf(now), rows, days);
    return inTable.length > rows ? byWorth(inTable, now, (name) => profile.rows[name] ?? {}).slice(rows) : [];
  });
}

export function prune(profile: Profile, now: number): Profile {
  for (const name of excessRows(profile, now)) delete profile.rows[name];
  return profile;
}

/** The profiles to delete from a store. One with a rule, a probe verdict or a person's decision counts as busiest. */
export function excessProfiles(profiles: Profile[], now: number): Profile[] {
  const sizeOf = (profile: Profile) => Object.keys(profile.rows).length;
  const allRows = profiles.reduce((sum, profile) => sum + sizeOf(profile), 0);
  if (profiles.length <= MAX_PROFILES && allRows <= MAX_STORED_ROWS) return [];
  const ranked = byWorth(profiles, now, (profile) => ({
    ...rowOf(profile, "total"),
    records: Object.keys(profile.records).filter((name) => !name.startsWith("policy|")).length * 2 ** 40,
  }));
  let rows = 0;
  return ranked.filter((profile, rank) => {
    rows += sizeOf(profile);
    return rank >= MAX_PROFILES || rows > MAX_STORED_ROWS;
  });
}
