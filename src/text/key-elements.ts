import { LIMITS } from "../limits.js";
import type { KnownTool } from "../repair/types.js";
import type { Cursor } from "./cursor.js";
import { objectText } from "./list.js";
import { closedValue } from "./stray-markup.js";
import { endsCalls } from "./tag-kinds.js";
import { MINIMAX_PREFIX, seekTag, type Tag, takeTag } from "./tags.js";
import type { Member } from "./xml-parameters.js";
import { typedValue, withoutCdata } from "./xml-value.js";

/** Spelt with a slash or not: `<end_date>` opens a field. */
function takeElementTag(cursor: Cursor, closing: boolean): Tag | undefined {
  return cursor.attempt(() => {
    cursor.space();
    cursor.eat(MINIMAX_PREFIX);
    if (cursor.ahead(() => cursor.eat("</")) !== closing) return undefined;
    return takeTag(
      cursor,
      (tag) => tag.form === "element" && !tag.empty && tag.label === "" && tag.attributes.size === 0,
    );
  });
}

const prefixFollows = (cursor: Cursor) =>
  cursor.ahead(() => {
    cursor.space();
    return cursor.eat(MINIMAX_PREFIX);
  });

/** The text up to the element's closing tag. With MiniMax's prefix, only a tag that has it is markup. */
function takeText(cursor: Cursor, key: string, prefixed: boolean): string | undefined {
  const start = cursor.at;
  const closer = `${prefixed ? MINIMAX_PREFIX : ""}</${key}>`;
  for (let found = seekTag(cursor, () => true); found; found = seekTag(cursor, () => true)) {
    const written = cursor.since(found.start);
    if (written === closer) {
      const text = cursor.text.slice(start, found.start);
      if (prefixed) return text;
      return closedValue(text, key, endsCalls) === undefined ? undefined : withoutCdata(text);
    }
    if (written.startsWith(MINIMAX_PREFIX)) return undefined;
  }
  return undefined;
}

/** A list is a row of `<item>` elements. */
const containerText = (children: Member[]) =>
  children.every(([key]) => key === "item") ? `[${children.map(([, json]) => json).join(",")}]` : objectText(children);

/**
 * Reads `<KEY>VALUE</KEY>` elements, as MiniMax M3 writes them. Gives undefined if one is broken.
 * Values below the top level stay text, for the judge to convert.
 */
export function takeKeyElements(cursor: Cursor, tool: KnownTool | undefined, depth = 0): Member[] | undefined {
  const members: Member[] = [];
  for (;;) {
    const prefixed = prefixFollows(cursor);
    const key = takeElementTag(cursor, false)?.written;
    if (key === undefined) return members;
    const field = depth === 0 ? tool : undefined;
    // With no prefix, only a field's name shows that an element is an argument.
    if (depth >= LIMITS.nesting || (!prefixed && field && !field.fields().declared.has(key))) return undefined;
    const kinds = field?.kindsOf(key);
    const mayNest = prefixed ? prefixFollows(cursor) : depth > 0 || kinds?.has("string") === false;
    let json: string | undefined;
    if (mayNest && cursor.ahead(() => takeElementTag(cursor, false))) {
      const children = takeKeyElements(cursor, tool, depth + 1);
      json = children && takeElementTag(cursor, true)?.written === key ? containerText(children) : undefined;
    } else {
      const text = takeText(cursor, key, prefixed);
      const isEmptyList = text === "" && kinds?.size === 1 && kinds.has("array");
      json = isEmptyList ? "[]" : text === undefined ? text : typedValue(field, key, text, false);
    }
    if (json === undefined) return undefined;
    members.push([key, json]);
  }
}
