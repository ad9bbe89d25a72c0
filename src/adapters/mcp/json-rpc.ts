import { type Fields, isRecord } from "../../../registry/index.js";
import type { LongLine } from "../../lines.js";
import { parseNatively } from "../../repair/syntax/native.js";
import { record, string } from "../../wire/json.js";
import { arrayOf, itemsOf, RawObject } from "./raw-json.js";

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

/** What one line holds: a message, a batch of them, or neither. */
export interface Packet {
  /** A member that is no JSON object has only its text. */
  readonly messages: readonly Rpc[];
  /** The line that holds other texts in the place of those messages. */
  lineOf(texts: readonly string[]): string;
}

export function readPacket(line: Buffer): Packet {
  const text = line.toString();
  const value = parseNatively(text);
  if (!Array.isArray(value)) return { messages: [rpcOf(text, value)], lineOf: (texts) => texts.join("") };
  return { messages: itemsOf(text.trimStart()).map((item, index) => rpcOf(item, value[index])), lineOf: arrayOf };
}

function rpcOf(text: string, value: unknown): Rpc {
  const message = record(value);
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
  return { id: rpcOf(envelope, parseNatively(envelope)).id, isResponse: large !== "params" };
}
