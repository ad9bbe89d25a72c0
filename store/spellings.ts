import { emptyProfile, type ProfileKey, profileId } from "./format.js";
import { mergeInto } from "./merge.js";
import type { Profile, RecordValues } from "./schema.js";
import type { Store } from "./store.js";

/*
 * One model can be addressed in several ways. Coaches write under the canonical spelling, and what a store holds under
 * the others is merged in whenever it is read. So nothing is rewritten, and any back end is served.
 */

/** The first is the canonical one. Servers print the last two as their address, and clients reach loopback by them. */
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]", "0.0.0.0", "[::]"];
const DEFAULT_TAG = ":latest";

export const canonicalModel = (model: string): string =>
  model.endsWith(DEFAULT_TAG) ? model.slice(0, -DEFAULT_TAG.length) : model;

function endpointSpellings(endpoint: string): string[] {
  const [, scheme = "", host = "", port = ""] = /^(\w+:\/\/)?(.*?)(:\d+)?$/.exec(endpoint) ?? [];
  return LOOPBACK.includes(host) ? LOOPBACK.map((each) => scheme + each + port) : [endpoint];
}

export const canonicalEndpoint = (endpoint: string): string => endpointSpellings(endpoint)[0] ?? endpoint;

export function canonicalKey({ host, endpoint, model }: ProfileKey): ProfileKey {
  return { host, endpoint: canonicalEndpoint(endpoint), model: canonicalModel(model) };
}

/** When a person made the decision that a record holds, or 0. */
function decidedAt(name: string, value: unknown): number {
  if (name.startsWith("probe|")) return (value as RecordValues["probe"]).at;
  return name.startsWith("removal|") ? ((value as RecordValues["removal"]).history.at(-1)?.at ?? 0) : 0;
}

/** Each spelling numbered its own revisions, so between two decisions the time tells which is the later. */
function absorb(merged: Profile, profile: Profile): void {
  const before = { ...merged.records };
  mergeInto(merged, profile);
  for (const [name, theirs] of Object.entries(profile.records)) {
    const ours = before[name];
    const lead = ours ? decidedAt(name, ours.value) - decidedAt(name, theirs.value) : 0;
    if (!ours || lead === 0) continue;
    merged.records[name] = { ...(lead > 0 ? ours : theirs), revision: Math.max(ours.revision, theirs.revision) };
  }
}

/** One profile for each model, under its canonical key. */
export function mergeSpellings(profiles: readonly Profile[]): Profile[] {
  const merged = new Map<string, Profile>();
  // In a fixed order, so that every reader settles a tie between records in the same way.
  for (const profile of profiles.toSorted((a, b) => (profileId(a) < profileId(b) ? -1 : 1))) {
    const key = canonicalKey(profile);
    const into = merged.get(profileId(key)) ?? emptyProfile(key);
    merged.set(profileId(key), into);
    absorb(into, profile);
  }
  return [...merged.values()];
}

/** The profile of a canonical key, with those of its other spellings. */
export async function readMerged(store: Store, { host, endpoint, model }: ProfileKey): Promise<Profile | undefined> {
  const keys = endpointSpellings(endpoint).flatMap((endpoint) =>
    [model, model + DEFAULT_TAG].map((model) => ({ host, endpoint, model })),
  );
  const found = await Promise.all(keys.map((key) => store.read(key)));
  return mergeSpellings(found.filter((profile) => profile !== undefined))[0];
}
