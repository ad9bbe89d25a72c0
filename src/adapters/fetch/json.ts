import { isRecord, put } from "../../../registry/index.js";
import type { Json } from "../../history/fields.js";
import { parseExact } from "../../repair/syntax/exact-json.js";

export { type Json, record, records, string } from "../../history/fields.js";

export function parseRecord(text: string): Json | undefined {
  const value = parseExact(text);
  return isRecord(value) ? value : undefined;
}

export function without(source: Json, ...keys: string[]): Json {
  const rest: Record<string, unknown> = {};
  for (const key in source) if (!keys.includes(key)) put(rest, key, source[key]);
  return rest;
}
