import { writeExact } from "../../repair/syntax/exact-json.js";
import { scanValue } from "../../repair/syntax/scan.js";
import type { Cursor } from "../cursor.js";
import { type Dialect, type Found, stuck } from "../dialect.js";
import { endsCalls } from "../tag-kinds.js";
import { opens, seekTag, takeTag } from "../tags.js";
import { argumentList } from "./pythonic.js";

/** FunctionGemma has the same syntax with `<escape>` around its strings. */
function escapeDelimited(cursor: Cursor, name: string, start: number): Found {
  cursor.at = seekTag(cursor, endsCalls)?.start ?? cursor.at;
  const text = cursor.since(start).trimEnd().replaceAll("<escape>", '<|"|>');
  const scan = scanValue(text);
  return scan.ok && scan.end === text.length ? { name, text: writeExact(scan.value) } : stuck(cursor, name, start);
}

/** `call:NAME{key:<|"|>text<|"|>}`, or with parentheses. Bare keys are this dialect's own syntax, so they count as no fault. */
export const gemma: Dialect = (reading) => {
  const { cursor, toolset, bare } = reading;
  if (!cursor.eat("call:")) return undefined;
  let name = cursor.name();
  while (name.length < 200 && cursor.eat(":")) name += `:${cursor.name()}`;
  cursor.space();
  if (name === "" || (bare && !toolset.find(name))) return undefined;
  const start = cursor.at;
  if (cursor.eat("(")) return [argumentList(reading, name, start)];
  if (cursor.peek() !== "{") return undefined;
  const scan = cursor.value();
  if (!scan.ok && takeTag(cursor, opens("escape"))) return [escapeDelimited(cursor, name, start)];
  return [scan.ok ? { name, text: writeExact(scan.value) } : stuck(cursor, name, start)];
};
