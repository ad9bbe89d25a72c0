import { isRecord } from "../../../registry/index.js";
import { writeExact } from "../../repair/syntax/exact-json.js";
import { Cursor } from "../cursor.js";
import { type Dialect, type Found, type Reading, stuck } from "../dialect.js";
import { objectText, oneOrList } from "../list.js";
import { toolName } from "../tool-name.js";

/** `KEY=VALUE`, or one object whose keys are all fields. Other positional arguments have no certain name. */
function argument({ cursor, toolset }: Reading, name: string): [string, string][] | undefined {
  const spread = cursor.eat("**");
  if (cursor.peek() === "{") {
    const scan = cursor.value();
    if (!scan.ok || !isRecord(scan.value)) return undefined;
    const members = Object.entries(scan.value);
    const declared = toolset.find(name)?.fields().declared;
    if (!spread && !members.every(([key]) => declared?.has(key))) return undefined;
    return members.map(([key, value]) => [key, writeExact(value)]);
  }
  const key = cursor.name();
  cursor.space();
  if (key === "" || !(cursor.eat("=") || cursor.eat(":"))) return undefined;
  cursor.space();
  const scan = cursor.value();
  return scan.ok ? [[key, writeExact(scan.value)]] : undefined;
}

/** The cursor is just after the opening parenthesis. */
export function argumentList(reading: Reading, name: string, start: number): Found {
  const { cursor } = reading;
  const members: [string, string][] = [];
  for (cursor.space(); !cursor.eat(")"); cursor.space()) {
    const read = argument(reading, name);
    if (!read) return stuck(cursor, name, start);
    for (const member of read) members.push(member);
    cursor.space();
    // Anything else after a value, such as `* 2`, makes it an expression, which is never evaluated.
    if (!cursor.eat(",") && cursor.peek() !== ")") return stuck(cursor, name, start);
  }
  const text = objectText(members);
  return text === undefined ? { name, text: cursor.since(start), fault: "malformed" } : { name, text };
}

function call(reading: Reading): Found[] | undefined {
  const { cursor } = reading;
  const start = cursor.at;
  const printed = cursor.attempt(() => cursor.eat("print(") && !reading.toolset.find("print"));
  const name = toolName(reading);
  if (name === "" || !cursor.eat("(")) return undefined;
  const found = argumentList(reading, name, start);
  return [printed && !found.fault && !cursor.eat(")") ? stuck(cursor, name, start) : found];
}

/** Some models put each call of the list in quotes. */
function quotedCall(reading: Reading): Found[] | undefined {
  const { cursor } = reading;
  const start = cursor.at;
  const name = cursor.ahead(() => {
    if (!cursor.eat("'") && !cursor.eat('"')) return "";
    const written = toolName(reading);
    return cursor.eat("(") ? written : "";
  });
  if (name === "") return undefined;
  const scan = cursor.value();
  if (scan.ok && typeof scan.value === "string") {
    const inner = new Cursor(`[${scan.value}]`);
    const found = oneOrList(inner, () => call({ ...reading, cursor: inner }));
    if (found?.every(({ fault }) => !fault) && inner.ended()) return found;
  }
  return [stuck(cursor, name, start)];
}

/** `NAME(KEY=VALUE, ...)`, alone or in a list: Llama 3.2 and 4, LFM2, OLMo and Gemini's `tool_code`. */
export const pythonic: Dialect = (reading) => {
  const { cursor } = reading;
  const listed = cursor.peek() === "[";
  return oneOrList(cursor, (first) => {
    // Once one item has named a tool, the list is one of calls, and an unknown name in it bounces.
    const item = first ? reading : { ...reading, bare: false };
    return (listed ? quotedCall(item) : undefined) ?? call(item);
  });
};
