import { emptyProfile, keepsGreater, profileId } from "./format.js";
import { excessProfiles, prune } from "./prune.js";
import type { Profile, StoreDocument } from "./schema.js";
import type { Batch } from "./store.js";

const REMEMBERED_BATCHES = 256;

export function mergeRow(profile: Profile, name: string, cells: Readonly<Record<string, number | undefined>>): void {
  let row = profile.rows[name];
  for (const cell in cells) {
    const value = cells[cell];
    if (!value) continue;
    row ??= profile.rows[name] = {};
    row[cell] = keepsGreater(cell) ? Math.max(row[cell] ?? 0, value) : (row[cell] ?? 0) + value;
  }
}

/**
 * Changes `profile`, never `delta`. There are three operations: cells add, `at` and `atCall` keep the maximum, and a record
 * yields only to a higher revision. A person's removal is a record of its own, so no automatic change can undo it.
 */
export function mergeInto(profile: Profile, delta: Profile): Profile {
  for (const name in delta.rows) mergeRow(profile, name, delta.rows[name] ?? {});
  for (const [name, record] of Object.entries(delta.records)) {
    if (record.revision > (profile.records[name]?.revision ?? 0)) profile.records[name] = record;
  }
  return profile;
}

/** Records are replaced, never changed, so a copy shares them. */
export function copyOf(profile: Profile): Profile {
  const copy = { ...emptyProfile(profile), records: { ...profile.records } };
  for (const name in profile.rows) copy.rows[name] = { ...profile.rows[name] };
  return copy;
}

/** Merges a batch's deltas into `document` and keeps it within bounds, unless it has had that batch already. */
export function applyBatch(document: StoreDocument, batch: Batch): void {
  if (batch.deltas.length === 0 || document.batches.includes(batch.id)) return;
  const profiles = new Map(document.profiles.map((profile) => [profileId(profile), profile]));
  for (const delta of batch.deltas) {
    const id = profileId(delta);
    profiles.set(id, prune(mergeInto(profiles.get(id) ?? emptyProfile(delta), delta), batch.at));
  }
  for (const profile of excessProfiles([...profiles.values()], batch.at)) profiles.delete(profileId(profile));
  document.profiles = [...profiles.values()];
  document.batches = [...document.batches.slice(1 - REMEMBERED_BATCHES), batch.id];
}
