const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, "0");

/** Sixteen hex digits. It is fast, and stable since fingerprints are stored, but not cryptographic. */
export function shortHash(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 15;
  }
  return hex(high) + hex(low ^ (low >>> 16));
}
