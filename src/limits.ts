const MIB = 1024 * 1024;

/** Input past one of these is refused or skipped by name. Below them, time and memory are linear. */
export const LIMITS = {
  argumentBytes: 16 * MIB,
  nesting: 128,
  schemaBytes: MIB,
  bodyBytes: 64 * MIB,
  /** The work of one call, or of compiling one schema. */
  steps: 50_000_000,
  /** The time that one call, or compiling one schema, may spend on patterns. */
  patternMs: 500,
  patternLength: 5000,
} as const;

/** Measures only when the length cannot tell: a UTF-16 unit is at most three bytes. */
export function exceedsBytes(text: string, limit: number): boolean {
  return text.length * 3 > limit && (text.length > limit || Buffer.byteLength(text) > limit);
}
