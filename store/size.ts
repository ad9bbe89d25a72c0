/** A larger memo is not stored, so that no single one can break a bound. */
export const MAX_MEMO_BYTES = 32 * 1024;

/** The size of something as JSON, which is the unit of every bound. */
export const bytesOf = (stored: object): number => Buffer.byteLength(JSON.stringify(stored));
