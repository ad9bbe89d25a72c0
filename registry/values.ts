export type Kind = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

export const SCALARS: readonly Kind[] = ["boolean", "integer", "number", "string"];
export const KINDS: readonly Kind[] = ["null", ...SCALARS, "array", "object"];

export type Fields = Record<string, unknown>;

/** A number whose spelling a double would lose, such as `3.10`, `007` or a 19-digit id. */
export class SourceNumber {
  constructor(readonly digits: string) {}

  valueOf(): number {
    return Number(this.digits);
  }
}

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof SourceNumber);
}

export function kindOf(value: unknown): Kind {
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  if (typeof value === "number" || value instanceof SourceNumber) {
    return Number.isInteger(Number(value)) ? "integer" : "number";
  }
  if (value === null || value === undefined) return "null";
  return Array.isArray(value) ? "array" : "object";
}

export const isEmptyRecord = (value: unknown): boolean => isRecord(value) && Object.keys(value).length === 0;

/** Reads a key that a model chose, which may well be `constructor`. */
export function own<T>(fields: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return fields !== undefined && Object.hasOwn(fields, key) ? fields[key] : undefined;
}

/** Writes a key that a model chose: assigning to `__proto__` would swap the prototype instead. */
export function put(fields: Fields, key: string, value: unknown): void {
  if (key !== "__proto__") fields[key] = value;
  else Object.defineProperty(fields, key, { value, enumerable: true, writable: true, configurable: true });
}

export function soleEntry(fields: Fields): [key: string, value: unknown] | undefined {
  return onlyOne(Object.entries(fields));
}

export function onlyOne<T>(candidates: readonly T[]): T | undefined {
  return candidates.length === 1 ? candidates[0] : undefined;
}

export function without(fields: Fields, keys: readonly string[]): Fields {
  const dropped = new Set(keys);
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !dropped.has(key)));
}
