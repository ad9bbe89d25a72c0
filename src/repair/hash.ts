const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, "0");

/** The state of a hash that has read some text. It is fast and stable, but not cryptographic. */
export type Hashing = readonly [low: number, high: number];

export function hashOn(text: string, [low, high]: Hashing = [0x811c9dc5, 0x9e3779b9]): Hashing {
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 15;
  }
  return [low, high];
}

/** Sixteen hex digits. */
export const digitsOf = ([low, high]: Hashing): string => hex(high) + hex(low ^ (low >>> 16));

export const shortHash = (text: string): string => digitsOf(hashOn(text));
