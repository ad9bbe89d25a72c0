import type { ProfileKey } from "./format.js";
import type { Profile } from "./schema.js";

/** Expiring state, such as a conversation's frozen rules. Until it expires, the first value written for a key stays. */
export interface Memo {
  readonly key: string;
  readonly value: string;
  /** On the clock of the batch's `at`. */
  readonly expiresAt: number;
}

/** How the key of a conversation's frozen rules begins. */
export const FROZEN_RULES = "rules:";

export interface Batch {
  /** A batch whose write failed is sent again unchanged, and must be applied only once. */
  readonly id: string;
  /** The writer's clock, in epoch milliseconds. */
  readonly at: number;
  /** Each holds only what changed in its profile. */
  readonly deltas: readonly Profile[];
  readonly memos: readonly Memo[];
}

/** Where a coach keeps what it learns. A method that cannot do its job rejects; the coach warns and carries on. */
export interface Store {
  /** The caller may change the profiles that `read` and `list` return. */
  read(key: ProfileKey): Promise<Profile | undefined>;
  list(): Promise<Profile[]>;
  /** Merges the deltas atomically, and keeps the memos. */
  write(batch: Batch): Promise<void>;
  /** The same while the process exits, for a back end that can. */
  writeSync?(batch: Batch): void;
  /** The values of the memos that have not expired by `now`. */
  recall(keys: readonly string[], now: number): Promise<(string | undefined)[]>;
  /** The host name of every coach that gives none, for a store that a fleet shares. */
  readonly defaultHost?: string;
  /** Releases connections. A store that is used again afterwards reopens them. */
  close?(): Promise<void>;
}

export function batchOf(at: number, deltas: readonly Profile[], memos: readonly Memo[] = []): Batch {
  return { id: crypto.randomUUID(), at, deltas, memos };
}
