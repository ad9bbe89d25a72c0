import { isRecord } from "../../registry/index.js";

/** Messages come from clients and servers of every quality, so each field is read as "this type, or nothing". */
export type Json = Readonly<Record<string, unknown>>;

const NOTHING: Json = Object.freeze({});

export const record = (value: unknown): Json => (isRecord(value) ? value : NOTHING);
export const records = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isRecord) : []);
export const string = (value: unknown): string => (typeof value === "string" ? value : "");
