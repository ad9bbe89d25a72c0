import { isCallWord, isRecord } from "../../registry/index.js";
import type { Toolset } from "../repair/types.js";
import type { Cursor } from "./cursor.js";

/** A call as a dialect read it. */
export interface Found {
  readonly name: string;
  /** The arguments as text or, with a fault, the text that could not be read. */
  readonly text: string;
  readonly fault?: "cut-off" | "malformed";
  /** The dialect stopped at a fault in the middle of the call, so the rest of it has yet to be skipped. */
  readonly unfinished?: boolean;
}

export interface Reading {
  readonly cursor: Cursor;
  readonly toolset: Toolset;
  /** A fence labelled `tool_call` is an envelope, because the primer asked for it. */
  readonly fenced: boolean;
  /** No envelope says that this is a call, so only an unmistakable one counts. */
  readonly bare: boolean;
}

/** Reads the calls at the cursor. Gives undefined, with the cursor anywhere, if the text is not in this dialect. */
export type Dialect = (reading: Reading) => Found[] | undefined;

export const NO_NAME = "unknown";

/** The keys or elements under which models put the name of a tool. */
export const NAME_KEYS = ["name", "tool_name", "tool", "function", "function_name", "recipient_name", "action"];
/** What numbers or labels a call, and is no argument. */
export const LABEL_KEYS = ["id", "type", "index", "call_id", "tool_call_id"];

/** A `type` labels a call only by saying that it is one. */
export const isLabel = ([key, value]: readonly [string, unknown]): boolean =>
  key === "type" ? isCallWord(value) : LABEL_KEYS.includes(key) && !isRecord(value);

export function firstOf(dialects: readonly Dialect[], reading: Reading): Found[] | undefined {
  for (const dialect of dialects) {
    const found = reading.cursor.attempt(() => dialect(reading));
    if (found) return found;
  }
  return undefined;
}

/** A call that cannot be read past the cursor. */
export function stuck(cursor: Cursor, name: string, start: number): Found {
  return { name, text: cursor.since(start), fault: cursor.ended() ? "cut-off" : "malformed", unfinished: true };
}
