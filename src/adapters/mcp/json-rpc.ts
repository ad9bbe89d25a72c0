import { type Fields, isRecord } from "../../../registry/index.js";
import { record, string } from "../../history/fields.js";
import { parseNatively } from "../../repair/syntax/native.js";
import type { LongLine } from "./lines.js";
import { RawObject } from "./raw-json.js";

export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** One message, parsed for reading and as text for editing. */
export interface Rpc {
  readonly text: string;
  /** As JSON text, so that 1 and "1" stay apart. Absent on a notification. */
  readonly id: string | undefined;
  /** Absent on a response. */
  readonly method: string | undefined;
  readonly params: Fields;
  readonly result: Fields | undefined;
  readonly error: Fields | undefined;
}

export type Send = (line: string | Buffer) => void;

function digitsOf(id: number, message: string): string | undefined {
  return Number.isSafeInteger(id) ? String(id) : new RawObject(message).get("id");
}

/** Undefined for a line that is not one JSON object. */
export function readRpc(line: Buffer): Rpc | undefined {
  const text = line.toString();
  const message = parseNatively(text);
  if (!isRecord(message)) return undefined;
  const { id } = message;
  return {
    text,
    id: typeof id === "string" ? JSON.stringify(id) : typeof id === "number" ? digitsOf(id, text) : undefined,
    method: string(message.method) || undefined,
    params: record(message.params),
    result: isRecord(message.result) ? message.result : undefined,
    error: isRecord(message.error) ? message.error : undefined,
  };
}

export function resultLine(id: string, result: object): string {
  return `{"jsonrpc":"2.0","id":${id},"result":${JSON.stringify(result)}}`;
}

export function errorLine(id: string, code: number, message: string): string {
  return `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code, message })}}`;
}

/** A message has one large member. The small ones around it say whose it is. */
export function identify({ head, tail }: LongLine): { id: string | undefined; isResponse: boolean } {
  const [, before, large] = /^(.*?)"(params|result|error)"\s*:/s.exec(head) ?? [];
  const after = /[}\]]\s*,([^{}[\]]*\})\s*$/.exec(tail)?.[1];
  const envelope = `${before}"large":0${after === undefined ? "}" : `,${after}`}`;
  return { id: readRpc(Buffer.from(envelope))?.id, isResponse: large !== "params" };
}
