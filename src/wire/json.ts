import { isRecord } from "../../registry/index.js";
import { parseExact } from "../repair/syntax/exact-json.js";

/** Messages come from clients and servers of every quality, so each field is read as "this type, or nothing". */
export type Json = Readonly<Record<string, unknown>>;

const NOTHING: Json = Object.freeze({});

export const record = (value: unknown): Json => (isRecord(value) ? value : NOTHING);
export const records = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isRecord) : []);
export const string = (value: unknown): string => (typeof value === "string" ? value : "");
export const number = (value: unknown): number => (typeof value === "number" ? value : 0);

export const isRecordList = (value: unknown): value is Json[] => Array.isArray(value) && value.every(isRecord);

export function parseRecord(text: string): Json | undefined {
  const value = parseExact(text);
  return isRecord(value) ? value : undefined;
}

const NON_FINITE = /(?<="(?:logprob|\w*score)"\s*:\s*)(?:-?Infinity|NaN)/g;

/** A server's JSON. Python writes numbers that JSON lacks; every client reads 1e999 as infinite. */
export function parsePayload(text: string): Json | undefined {
  const inJson = (word: string) => (word === "NaN" ? "null" : word.replace("Infinity", "1e999"));
  return parseRecord(text) ?? parseRecord(text.replace(NON_FINITE, inJson));
}

export function without(source: Json, ...keys: string[]): Json {
  return Object.fromEntries(Object.entries(source).filter(([key]) => !keys.includes(key)));
}
