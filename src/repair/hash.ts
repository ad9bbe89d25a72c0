/** Sixteen hex digits from two multiplicative hashes: fast and stable, but not cryptographic. */
export function shortHash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 15;
  }
  return hex(high) + hex(low ^ (low >>> 16));
}

const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, "0");
