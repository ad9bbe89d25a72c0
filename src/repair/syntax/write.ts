import { isRecord, SourceNumber } from "../../../registry/index.js";

/** `JSON.stringify` for scanned values: a `SourceNumber` is written with its own digits. */
export function writeJson(value: unknown): string {
  if (value instanceof SourceNumber) return value.digits;
  if (Array.isArray(value)) return `[${value.map(writeJson).join(",")}]`;
  if (!isRecord(value)) return JSON.stringify(value) ?? "null";
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${entries.map(([key, field]) => `${JSON.stringify(key)}:${writeJson(field)}`).join(",")}}`;
}
