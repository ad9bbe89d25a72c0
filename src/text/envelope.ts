import type { Cursor } from "./cursor.js";
import { type Found, firstOf, NO_NAME, type Reading } from "./dialect.js";
import { deepseek } from "./dialects/deepseek.js";
import { gemma } from "./dialects/gemma.js";
import { glm } from "./dialects/glm.js";
import { harmony } from "./dialects/harmony.js";
import { jsonCall } from "./dialects/json-call.js";
import { kimi } from "./dialects/kimi.js";
import { mistral } from "./dialects/mistral.js";
import { namedJson } from "./dialects/named-json.js";
import { pythonic } from "./dialects/pythonic.js";
import { xmlCall } from "./dialects/xml-call.js";
import { takeFence } from "./fence.js";
import { CALL_TAG } from "./grammar.js";
import { jsonArguments } from "./json-arguments.js";
import { closesCalls, endsHere, nextTag, opens, opensCalls, seekTag, skipElement, type Tag } from "./tags.js";

/** Dialects whose own markup is an envelope, and those that need an opening tag around them. */
const SELF_MARKED = [xmlCall, harmony];
const WRAPPED = [xmlCall, jsonCall, gemma, deepseek, kimi, mistral, pythonic, namedJson, glm];

/** A section tag and a call tag. The bound keeps a run of openers linear. */
const MAX_OPENERS = 3;
const STRAY_CLOSERS = /[\s\]}]*/y;
const SEPARATORS = /[\s,;]*/y;
const UP_TO_MARKUP = /[^<]{0,120}/y;
/** Such as `, "limit": 5}`: the model closed the call too early. */
const ARGUMENTS_GO_ON = /^\s*(?:[,:]\s*["'\d[{]|,\s*\w+\s*[:=]|["'{(])/;

const isPadding = (tag: Tag) => opens("plugin", "im_start")(tag) && tag.special;

/** Takes the opening tags. Gives the name that one of them carries, which is usually "", or undefined for none. */
function takeOpeners({ cursor, fenced }: Reading): { label: string; inFence: boolean } | undefined {
  if (fenced && cursor.attempt(() => takeFence(cursor)?.language === CALL_TAG)) return { label: "", inFence: true };
  let last: Tag | undefined;
  for (let count = 0; count < MAX_OPENERS; count += 1) {
    const tag = nextTag(cursor, (next) => opensCalls(next) || (last !== undefined && isPadding(next)));
    if (!tag) break;
    last = tag;
  }
  return last && { label: last.label, inFence: takeFence(cursor) !== undefined };
}

/** An opening tag with nothing readable after it is a failed call if the text ends or closes it, and else a mention. */
function unreadable(cursor: Cursor): Found[] | undefined {
  const start = cursor.at;
  const cutOff = () => {
    cursor.eat("call:");
    cursor.name();
    return endsHere(cursor);
  };
  if (cursor.ahead(cutOff)) {
    cursor.at = cursor.text.length;
    return [{ name: NO_NAME, text: "", fault: "cut-off" }];
  }
  if (cursor.text.charAt(start - 1) === " " && /\p{Ll}/u.test(cursor.peek())) return undefined;
  const next = seekTag(cursor, (tag) => opensCalls(tag) || closesCalls(tag));
  if (!next || opensCalls(next.tag)) return undefined;
  return [{ name: NO_NAME, text: cursor.text.slice(start, next.start), fault: "malformed" }];
}

/** Many envelopes have no closing tag, so only forms that prose cannot resemble may follow a first call. */
function followingCalls(reading: Reading): Found[] | undefined {
  const { cursor } = reading;
  const afterPython = ")]".includes(cursor.text.charAt(cursor.at - 1));
  return cursor.attempt(() => {
    cursor.run(SEPARATORS);
    nextTag(cursor, isPadding);
    cursor.space();
    // Whole JSON that is no call is left for `takeClosers` to weigh. Broken JSON is a broken call.
    const isBroken = /[[{]/.test(cursor.peek()) && !cursor.ahead(() => cursor.value().ok);
    return (
      firstOf(SELF_MARKED, reading) ??
      firstOf([jsonCall], { ...reading, bare: !isBroken }) ??
      (afterPython ? firstOf([pythonic], { ...reading, bare: true }) : undefined)
    );
  });
}

function takeClosingTags(cursor: Cursor): boolean {
  const start = cursor.at;
  while (nextTag(cursor, closesCalls));
  return cursor.at > start;
}

/** Takes what closes an envelope. False if the arguments seem to go on outside the call that was read. */
function takeClosers(cursor: Cursor, inFence: boolean): boolean {
  const end = cursor.at;
  cursor.run(STRAY_CLOSERS);
  if (ARGUMENTS_GO_ON.test(cursor.ahead(() => cursor.run(UP_TO_MARKUP)))) return false;
  cursor.run(SEPARATORS);
  const fenceClosed = inFence && takeFence(cursor) !== undefined;
  const closed = takeClosingTags(cursor) || fenceClosed;
  if (endsHere(cursor)) cursor.at = cursor.text.length;
  else if (!closed) cursor.at = end;
  return true;
}

/** Reads one vendor's envelope, with every call in it. Gives undefined, with the cursor anywhere, if there is none. */
export function readEnvelope(reading: Reading): Found[] | undefined {
  const { cursor } = reading;
  const opener = takeOpeners(reading);
  if (opener) cursor.space();
  const start = cursor.at;
  const calls =
    opener?.label && cursor.peek() === "{"
      ? [jsonArguments(cursor, opener.label)]
      : firstOf(opener ? WRAPPED : SELF_MARKED, reading);
  if (!calls) return opener && unreadable(cursor);

  while (opener && !calls.at(-1)?.unfinished) {
    const more = followingCalls(reading);
    if (!more) break;
    for (const call of more) calls.push(call);
  }
  const last = calls.at(-1);
  const selfClosed = !opener && cursor.text.charAt(cursor.at - 1) === ">";
  if (selfClosed && !last?.unfinished) takeClosingTags(cursor);
  else if (last && (last.unfinished || !takeClosers(cursor, opener?.inFence === true))) {
    const stopped = cursor.at;
    skipElement(cursor);
    takeClosingTags(cursor);
    const text = last.unfinished ? last.text + cursor.since(stopped) : cursor.since(start);
    calls.splice(-1, 1, { name: last.name, text, fault: last.fault ?? "malformed" });
  }
  return calls;
}
