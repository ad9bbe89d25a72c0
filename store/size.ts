import type { Profile } from "./schema.js";
import type { Memo } from "./store.js";

/** A larger memo is not stored, so that no single one can break a bound. */
export const MAX_MEMO_BYTES = 32 * 1024;

/** The size of a memo or a profile as JSON, which is the unit of every bound. */
export const bytesOf = (stored: Memo | Profile): number => Buffer.byteLength(JSON.stringify(stored));
