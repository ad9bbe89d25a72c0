import { emptyProfile, partsOf } from "../format.js";
import type { Profile } from "../schema.js";

/** The names of the keys in Redis. */
export function keysUnder(prefix: string) {
  return {
    version: `${prefix}version`,
    /** A set of profile ids. */
    profiles: `${prefix}profiles`,
    /** A hash with one field for each cell and each record. */
    profile: (id: string) => prefix + id,
    /** Exists once the batch has been applied. */
    batch: (id: string) => `${prefix}batch|${id}`,
    /** `BYTES KEY` for each memo, sorted by expiry, and the sum of those bytes. */
    memoIndex: `${prefix}memo-index`,
    memoBytes: `${prefix}memo-bytes`,
    /** The index of version 0.1: bare keys. */
    oldMemoIndex: `${prefix}memos`,
    memo: (key: string) => `${prefix}memo|${key}`,
  };
}

export type Keys = ReturnType<typeof keysUnder>;

export const cellField = (row: string, cell: string): string => `cell:${cell}:${row}`;
export const recordField = (name: string): string => `record:${name}`;

/** Records and memos begin with the number that the server compares: a revision, or a time of expiry. */
export const stamped = (stamp: number, value: unknown): string => `${stamp}:${JSON.stringify(value)}`;

export function unstamped(text: string): { stamp: number; value: unknown } {
  const colon = text.indexOf(":");
  return { stamp: Number(text.slice(0, colon)), value: JSON.parse(text.slice(colon + 1)) };
}

export function profileFrom(id: string, fields: Readonly<Record<string, string>>): Profile | undefined {
  const entries = Object.entries(fields);
  if (entries.length === 0) return undefined;
  const [, host = "", endpoint = "", model = ""] = partsOf(id);
  const profile = emptyProfile({ host, endpoint, model });
  for (const [field, text] of entries) {
    const [, cell, name] = /^(?:cell:([^:]+)|record):(\w+\|.*)$/s.exec(field) ?? [];
    if (name === undefined) continue;
    if (cell === undefined) {
      const { stamp, value } = unstamped(text);
      profile.records[name] = { revision: stamp, value };
    } else {
      profile.rows[name] = { ...profile.rows[name], [cell]: Number(text) };
    }
  }
  return profile;
}
