import type { Cursor } from "./cursor.js";
import { type Found, stuck } from "./dialect.js";
import { takeFence } from "./fence.js";
import { endsCalls } from "./tag-kinds.js";
import { endsHere, seekTag, type TagTest, tagFollows } from "./tags.js";

/** Reads the JSON that follows a tool's name. It stays the model's own text, for the judge to repair and count. */
export function jsonArguments(cursor: Cursor, name: string, closer: TagTest = endsCalls): Found {
  if (tagFollows(cursor, closer)) return { name, text: "{}" };
  if (endsHere(cursor)) cursor.at = cursor.text.length;
  const fence = takeFence(cursor);
  cursor.space();
  const start = cursor.at;
  if (!cursor.value().ok) return stuck(cursor, name, start);
  // An object that follows at once is a repeat or a rival, which the judge decides.
  if (cursor.peek() === "{") cursor.at = seekTag(cursor, closer)?.start ?? cursor.at;
  const text = cursor.since(start);
  if (fence) takeFence(cursor);
  return { name, text };
}
