import type { Cursor } from "./cursor.js";
import { type Found, firstOf, type Reading } from "./dialect.js";
import { gemma } from "./dialects/gemma.js";
import { harmony } from "./dialects/harmony.js";
import { jsonCall } from "./dialects/json-call.js";
import { kimi } from "./dialects/kimi.js";
import { mistral } from "./dialects/mistral.js";
import { namedJson } from "./dialects/named-json.js";
import { pythonic } from "./dialects/pythonic.js";
import { nameElement, toolElement } from "./dialects/xml-call.js";
import { readEnvelope } from "./envelope.js";
import { takeFence } from "./fence.js";
import {
  closesCallMarkup,
  closesThinking,
  endsTurn,
  opensCalls,
  opensOthersTurn,
  opensResult,
  opensThinking,
  opensTurn,
} from "./tag-kinds.js";
import { closes, endsHere, nextTag, opens, type TagTest, tagFollows, takeTag } from "./tags.js";

/** Calls with nothing but markup between them. The cursor is left after the last. */
export interface CallSequence {
  readonly calls: Found[];
  /** The text of each envelope. */
  readonly envelopes: string[];
  /** What comes next: nothing, a token or a result that ends the model's turn, or anything else. */
  readonly next: "end" | "turn" | "prose";
}

const BARE = [jsonCall, gemma, harmony, pythonic, namedJson, mistral, kimi, nameElement, toolElement];
const SEPARATORS = /[\s,;]*/y;
const REST_OF_LINE = /[^\n]*/y;
const ENDS_LIKE_A_CALL = /[)\]}]$/;

/** Like a fence, these say only how a call with no envelope is written. */
const isNotation: TagTest = ({ name }) => name === "json" || name === "xml";
const isLeakedToken: TagTest = (tag) =>
  tag.form === "token" &&
  !opensCalls(tag) &&
  !opensOthersTurn(tag) &&
  !opensThinking(tag) &&
  !closesThinking(tag) &&
  !opens("start", "channel")(tag);

/** Some models write `<|im_start|>` between calls. With a role after it, it begins a turn. */
const takeEmptyTurn = (cursor: Cursor) =>
  cursor.attempt(() => takeTag(cursor, opens("im")) !== undefined && !/\p{L}/u.test(cursor.peek()));

/** Skips what may stand between calls, and whatever else `takeOther` takes. */
function skipPadding(cursor: Cursor, takeOther: () => unknown = () => false): void {
  do cursor.run(SEPARATORS);
  while (takeEmptyTurn(cursor) || takeTag(cursor, closesCallMarkup) || takeOther());
}

function whatFollows(cursor: Cursor): CallSequence["next"] {
  if (endsHere(cursor)) return "end";
  const leavesTurn: TagTest = (tag) =>
    endsTurn(tag) || opensTurn(tag) || opensResult(tag) || opensOthersTurn(tag) || closes("s")(tag);
  // After a token that we do not know, an object may be the rest of the arguments.
  const endsInToken = () => nextTag(cursor, isLeakedToken) && !/^\s*\{/.test(cursor.space() + cursor.peek());
  return tagFollows(cursor, leavesTurn) || cursor.ahead(endsInToken) ? "turn" : "prose";
}

/** Where a broken call with no envelope ends is unknown, so it must be cut off or end the reply as a call would. */
function brokenCall(cursor: Cursor, call: Found): Found | undefined {
  const stopped = cursor.at;
  // A line that is empty or begins with a word is prose or other code, which must not wait for the end.
  do cursor.run(REST_OF_LINE);
  while (cursor.eat("\n") && !/[\p{L}\n]/u.test(cursor.peek()));
  const text = call.text + cursor.since(stopped);
  const last = text.trimEnd().replace(/```$/, "").trimEnd();
  cursor.space();
  return cursor.ended() && (call.fault === "cut-off" || ENDS_LIKE_A_CALL.test(last)) ? { ...call, text } : undefined;
}

/** Reads the envelope at the cursor and those that follow it. */
export function readEnvelopes(reading: Reading): CallSequence | undefined {
  const { cursor } = reading;
  const calls: Found[] = [];
  const envelopes: string[] = [];
  for (;;) {
    const end = cursor.at;
    if (calls.length > 0) skipPadding(cursor);
    const start = cursor.at;
    const found =
      firstOf([readEnvelope], reading) ??
      (calls.length > 0 ? firstOf([jsonCall], { ...reading, bare: true }) : undefined);
    if (!found) {
      if (calls.length === 0) return undefined;
      const next = whatFollows(cursor);
      cursor.at = end;
      return { calls, envelopes, next };
    }
    for (const call of found) calls.push(call);
    envelopes.push(cursor.since(start));
  }
}

/** Reads the calls with no envelope, fenced or not, that begin a reply. Prose on the same line makes them a mention. */
export function readBareReply(reading: Reading): CallSequence | undefined {
  const { cursor } = reading;
  const calls: Found[] = [];
  const envelopes: string[] = [];
  const takeNotation = () =>
    cursor.attempt(() => {
      // Command R heads its list with this word.
      cursor.eat("Action:");
      return takeFence(cursor) ?? takeTag(cursor, isNotation);
    });
  skipPadding(
    cursor,
    () => takeNotation() ?? takeTag(cursor, (tag) => opens("s")(tag) || (isLeakedToken(tag) && !opensResult(tag))),
  );
  let endsLine = false;
  for (;;) {
    const start = cursor.at;
    const found = firstOf(BARE, { ...reading, bare: true });
    if (!found) break;
    const last = found.at(-1);
    if (last?.unfinished) {
      const broken = brokenCall(cursor, last);
      return broken && { calls: [broken], envelopes: [cursor.since(start)], next: "end" };
    }
    for (const call of found) calls.push(call);
    envelopes.push(cursor.since(start));
    endsLine = cursor.endsLine();
    skipPadding(cursor, takeNotation);
  }
  if (calls.length === 0) return undefined;
  const next = whatFollows(cursor);
  return next === "prose" && !endsLine ? undefined : { calls, envelopes, next };
}
