import { SourceNumber } from "../../registry/index.js";
import { parseNatively } from "../repair/syntax/native.js";
import { scanValue } from "../repair/syntax/scan.js";
import { writeJson } from "../repair/syntax/write.js";

const SPELT_OUT = JSON.stringify(new SourceNumber("")).slice(0, -2);
const LONG_NUMBER = /[:,[]\s*-?\d(?:[\d.]{15}|[\d.]{0,15}[eE][+-]?\d{3})/;

/** Whether `JSON.parse` might change a number in this text. */
export function mayLoseDigits(text: string): boolean {
  return LONG_NUMBER.test(text);
}

/** `parseNatively`, except that a number which a double would change keeps its digits for `writeExact`. */
export function parseExact(text: string): unknown {
  const value = parseNatively(text);
  if (value === undefined || !mayLoseDigits(text)) return value;
  const scanned = scanValue(text);
  return scanned.ok ? scanned.value : value;
}

/** `JSON.stringify` is many times faster, and right unless it has spelt out one of those numbers as an object. */
export function writeExact(value: unknown): string {
  const text = JSON.stringify(value);
  return text.includes(SPELT_OUT) ? writeJson(value) : text;
}
