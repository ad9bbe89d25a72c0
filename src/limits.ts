const MIB = 1024 * 1024;

/** Input past one of these is refused by name. Below them, time and memory are linear. */
export const LIMITS = { argumentBytes: 16 * MIB, nesting: 128, schemaBytes: MIB, bodyBytes: 64 * MIB } as const;

/** Measures only when the length cannot tell: a UTF-16 unit is at most three bytes. */
export function exceedsBytes(text: string, limit: number): boolean {
  return text.length * 3 > limit && (text.length > limit || Buffer.byteLength(text) > limit);
}
