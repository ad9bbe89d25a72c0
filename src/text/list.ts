import type { Cursor } from "./cursor.js";
import { type Found, NO_NAME, stuck } from "./dialect.js";
import { closesCalls } from "./tag-kinds.js";
import { tagFollows } from "./tags.js";

/** Reads one item or a bracketed list of them, one at a time, so that a fault spares the calls before it. */
export function oneOrList(cursor: Cursor, item: (first: boolean) => Found[] | undefined): Found[] | undefined {
  if (!cursor.eat("[")) return item(true);
  const calls: Found[] = [];
  for (cursor.space(); !cursor.eat("]"); cursor.space()) {
    const start = cursor.at;
    const found = item(calls.length === 0);
    if (!found) return calls.length === 0 ? undefined : [...calls, stuck(cursor, NO_NAME, start)];
    for (const call of found) calls.push(call);
    if (calls.at(-1)?.unfinished) return calls;
    cursor.space();
    // Nemotron leaves out the last bracket.
    if (!cursor.eat(",") && tagFollows(cursor, closesCalls)) break;
  }
  return calls.length === 0 ? undefined : calls;
}

/** The JSON text of named values that are already JSON. Undefined if one name was given two different values. */
export function objectText(members: readonly (readonly [key: string, json: string])[]): string | undefined {
  const unique = new Map(members);
  if (members.some(([key, json]) => unique.get(key) !== json)) return undefined;
  return `{${[...unique].map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(",")}}`;
}
