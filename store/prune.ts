import { dayOf, keepsGreater, rowOf, type Table } from "./format.js";
import type { Profile } from "./schema.js";
import { bytesOf } from "./size.js";

export const MAX_PROFILES = 1000;
const ALL_PROFILE_BYTES = 16 * 2 ** 20;
/** Unless it says otherwise, a table has this much room for each row that it may keep, so one with long names keeps fewer. */
const BYTES_PER_ROW = 256;

/** The rows that a profile keeps of each table and, in daily tables, the days. */
const BOUNDS: Record<Table, { rows: number; days?: number; bytes?: number }> = {
  total: { rows: 1, bytes: 4096 },
  day: { rows: 90, days: 90, bytes: 90 * 1024 },
  mode: { rows: 600 },
  modeDay: { rows: 5000, days: 35 },
  fault: { rows: 2000, days: 35 },
  name: { rows: 300 },
  meant: { rows: 300 },
  retryDay: { rows: 400, days: 35 },
  tool: { rows: 300 },
  toolDay: { rows: 1500, days: 35 },
  field: { rows: 300 },
  shape: { rows: 100, bytes: 100 * 1024 },
  arm: { rows: 600 },
};

type Row = Readonly<Record<string, number | undefined>>;

const dayIn = (name: string) => Number.parseInt(name.slice(name.indexOf("|") + 1), 10);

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

/** The rows of the nearest days, and within a day the busiest first. */
function byDay(profile: Profile, names: string[], today: number, days: number): string[] {
  const nearest = [...new Set(names.map(dayIn))].sort((a, b) => Math.abs(a - today) - Math.abs(b - today));
  return names
    .map((name) => ({ name, rank: nearest.indexOf(dayIn(name)), weight: weightOf(profile.rows[name] ?? {}) }))
    .filter(({ rank }) => rank < days)
    .sort((a, b) => a.rank - b.rank || b.weight - a.weight)
    .map(({ name }) => name);
}

/** Takes items in their order, and passes over one that does not fit, so that it cannot push out all that follow. */
function thoseThatFit<Item>(items: Item[], count: number, bytes: number, sizeOf: (item: Item) => number): Set<Item> {
  const kept = new Set<Item>();
  let room = bytes;
  for (const item of items) {
    if (kept.size === count) break;
    const size = sizeOf(item);
    if (size > room) continue;
    room -= size;
    kept.add(item);
  }
  return kept;
}

/** The names of the rows to delete. Records need no bound here: there are a few for each lesson. */
export function excessRows(profile: Profile, now: number): string[] {
  const names = Object.keys(profile.rows);
  const rowNamed = (name: string) => profile.rows[name] ?? {};
  const sizeOf = (name: string) => bytesOf([name, rowNamed(name)]);
  return Object.entries(BOUNDS).flatMap(([table, { rows, days, bytes = rows * BYTES_PER_ROW }]) => {
    const inTable = names.filter((name) => name.startsWith(`${table}|`));
    const fits = (ranked: string[]) => thoseThatFit(ranked, rows, bytes, sizeOf);
    const hasOldDays = days !== undefined && new Set(inTable.map(dayIn)).size > days;
    if (!hasOldDays && fits(inTable).size === inTable.length) return [];
    const kept = fits(days ? byDay(profile, inTable, dayOf(now), days) : byWorth(inTable, now, rowNamed));
    return inTable.filter((name) => !kept.has(name));
  });
}

export function prune(profile: Profile, now: number): Profile {
  for (const name of excessRows(profile, now)) delete profile.rows[name];
  return profile;
}

/** The profiles to delete from a store. One with a rule, a probe verdict or a person's decision counts as busiest. */
export function excessProfiles(profiles: Profile[], now: number): Profile[] {
  if (profiles.length <= MAX_PROFILES && bytesOf(profiles) <= ALL_PROFILE_BYTES) return [];
  const ranked = byWorth(profiles, now, (profile) => ({
    ...rowOf(profile, "total"),
    records: Object.keys(profile.records).filter((name) => !name.startsWith("policy|")).length * 2 ** 40,
  }));
  const kept = thoseThatFit(ranked, MAX_PROFILES, ALL_PROFILE_BYTES, bytesOf);
  return profiles.filter((profile) => !kept.has(profile));
}
