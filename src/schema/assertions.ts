import { isRecord } from "../../registry/index.js";
import { spend } from "./budget.js";
import type { Schema } from "./schema.js";

const STEPS_TO_SERIALISE = 16;

/** The same text for equal JSON values, so that a list of them is searched through a set. */
function canonical(value: unknown): string {
  let text: string;
  if (Array.isArray(value)) text = `[${value.map(canonical).join()}]`;
  else if (isRecord(value)) {
    const keys = Object.keys(value).filter((key) => value[key] !== undefined);
    text = `{${keys.sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
  } else text = typeof value === "string" ? JSON.stringify(value) : String(value?.valueOf() ?? null);
  spend(STEPS_TO_SERIALISE + text.length / 16);
  return text;
}

/** Sorted, because V8 hashes a very long string by its length alone, which makes a set of them quadratic. */
export const areDistinct = (values: readonly unknown[]): boolean =>
  values
    .map(canonical)
    .sort()
    .every((text, index, sorted) => text !== sorted[index + 1]);

const memberSets = new WeakMap<readonly unknown[], Set<string>>();

export function isMember(value: unknown, members: readonly unknown[]): boolean {
  const set = memberSets.get(members) ?? new Set(members.map(canonical));
  memberSets.set(members, set);
  return set.has(canonical(value));
}

export const isWithin = (size: number, least = Number.NEGATIVE_INFINITY, most = Number.POSITIVE_INFINITY): boolean =>
  size >= least && size <= most;

/** A double cannot hold 0.01, so 19.99 is a multiple of it only to within rounding. */
function isMultiple(value: number, step: number): boolean {
  if (value % step === 0) return true;
  const quotient = value / step;
  return (
    !Number.isInteger(step) && Math.abs(quotient - Math.round(quotient)) <= 4 * Number.EPSILON * Math.abs(quotient)
  );
}

export function isInRange(value: number, schema: Schema): boolean {
  const { exclusiveMinimum = Number.NEGATIVE_INFINITY, exclusiveMaximum = Number.POSITIVE_INFINITY } = schema;
  return (
    isWithin(value, schema.minimum, schema.maximum) &&
    value > exclusiveMinimum &&
    value < exclusiveMaximum &&
    (!schema.multipleOf || isMultiple(value, schema.multipleOf))
  );
}

/** Lengths are in code points, which take one or two UTF-16 units. */
export function hasLength(text: string, { minLength, maxLength }: Schema): boolean {
  if (isWithin(text.length, minLength, maxLength) && isWithin(text.length / 2, minLength)) return true;
  spend(text.length / 4);
  let length = 0;
  for (const _ of text) length++;
  return isWithin(length, minLength, maxLength);
}
