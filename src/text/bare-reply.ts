import type { Cursor } from "./cursor.js";
import { type Found, firstOf, type Reading } from "./dialect.js";
import { gemma } from "./dialects/gemma.js";
import { harmony } from "./dialects/harmony.js";
import { jsonCall } from "./dialects/json-call.js";
import { namedJson } from "./dialects/named-json.js";
import { pythonic } from "./dialects/pythonic.js";
import { readEnvelope } from "./envelope.js";
import { takeFence } from "./fence.js";
import { closesCalls, opensCalls, type Tag, takeTag } from "./tags.js";

const BARE = [jsonCall, gemma, harmony, pythonic, namedJson];
const SEPARATORS = /[\s,;]*/y;
const ENDS_LIKE_A_CALL = /[)\]}]$/;

/** Leaked tokens such as `<|im_start|>` say nothing. Those that begin a channel or a thought do. */
const isPadding = (tag: Tag) =>
  closesCalls(tag) ||
  ["s", "tools"].includes(tag.name) ||
  (tag.special && !opensCalls(tag) && !/^start$|channel|th(ink|ought)|response/.test(tag.name));

function skipPadding(cursor: Cursor): void {
  do cursor.run(SEPARATORS);
  while (
    // Phi-4 puts the word `functools` before its list.
    takeFence(cursor) ||
    takeTag(cursor, isPadding) ||
    cursor.eat("functools")
  );
}

/** Where a broken call ends is unknown, so the reply counts as one only if it is cut off or ends as a call would. */
function brokenReply(cursor: Cursor, call: Found): Found[] | undefined {
  const stopped = cursor.at;
  cursor.at = cursor.text.length;
  const text = call.text + cursor.since(stopped);
  const last = text.trimEnd().replace(/```$/, "").trimEnd();
  return cursor.ended() && (call.fault === "cut-off" || ENDS_LIKE_A_CALL.test(last)) ? [{ ...call, text }] : undefined;
}

/** Reads a reply that is nothing but calls, fenced or not. One word of prose makes them all examples. */
export function readBareReply(reading: Reading): Found[] | undefined {
  const { cursor } = reading;
  const calls: Found[] = [];
  for (skipPadding(cursor); !cursor.ended(); skipPadding(cursor)) {
    const found = cursor.attempt(() => readEnvelope(reading)) ?? firstOf(BARE, { ...reading, bare: true });
    if (!found) return undefined;
    const last = found.at(-1);
    if (last?.unfinished) return brokenReply(cursor, last);
    for (const call of found) calls.push(call);
  }
  return calls.length > 0 ? calls : undefined;
}
