import type { Cursor } from "./cursor.js";
import { type Found, firstOf, isLabel, NO_NAME, type Reading } from "./dialect.js";
import { deepseek } from "./dialects/deepseek.js";
import { gemma } from "./dialects/gemma.js";
import { glm } from "./dialects/glm.js";
import { harmony } from "./dialects/harmony.js";
import { jsonCall } from "./dialects/json-call.js";
import { kimi } from "./dialects/kimi.js";
import { llamaFunction } from "./dialects/llama-function.js";
import { mistral } from "./dialects/mistral.js";
import { namedJson } from "./dialects/named-json.js";
import { pythonic } from "./dialects/pythonic.js";
import { nameElement, toolElement, xmlCall } from "./dialects/xml-call.js";
import { takeFence } from "./fence.js";
import { CALL_TAG } from "./grammar.js";
import { closesCallMarkup, closesCalls, endsCalls, mayNameCalls, opensCalls } from "./tag-kinds.js";
import { closes, endsHere, nextTag, opens, seekTag, skipElement, type TagTest, tagFollows, takeTag } from "./tags.js";

/** The dialects that an opening tag may hold. */
const WRAPPED = [
  llamaFunction,
  xmlCall,
  nameElement,
  toolElement,
  jsonCall,
  gemma,
  glm,
  deepseek,
  kimi,
  mistral,
  pythonic,
  namedJson,
];

/** A section tag, a call tag and padding. The bound keeps a row of openers linear. */
const MAX_OPENERS = 3;
const STRAY_CLOSERS = /[\s}]*/y;
const SEPARATORS = /[\s,;]*/y;
const UP_TO_MARKUP = /[^<]{0,120}/y;
/** Such as `, "limit": 5}`: the model closed the call too early. */
const ARGUMENTS_GO_ON = /^\s*(?:[,:]\s*["'\d[{]|,\s*\w+\s*[:=]|["'{(])/;

/** In such an element as `<tools>`, this is how a prompt defines a tool that has no fields. */
const NO_PARAMETERS = /"parameters": ?\{\}/;

const isPadding: TagTest = (tag) => opens("plugin", "im")(tag) && tag.form === "token";
/** A tag with a name or other arguments in it is a call, not a wrapper. */
const isPlain: TagTest = (tag) => tag.label === "" && [...tag.attributes].every(isLabel);

/** Phi-4 writes `functools` before its list, and GigaChat makes `function call` the role of a message. */
function takeOpeningWords(cursor: Cursor): boolean {
  return cursor.attempt(() => {
    if (cursor.eat("functools")) return cursor.peek() === "[";
    if (takeTag(cursor, opens("message_sep"))) cursor.space();
    return cursor.eat("function call") && takeTag(cursor, opens("role_sep")) !== undefined;
  });
}

function takeOpeners({ cursor, fenced }: Reading): { inFence: boolean } | undefined {
  if (fenced && cursor.attempt(() => takeFence(cursor)?.language === CALL_TAG)) return { inFence: true };
  if (!takeOpeningWords(cursor) && !takeTag(cursor, (tag) => opensCalls(tag) && isPlain(tag))) return undefined;
  for (let count = 1; count < MAX_OPENERS; count += 1) {
    if (!nextTag(cursor, (tag) => (opensCalls(tag) && isPlain(tag)) || isPadding(tag))) break;
  }
  return { inFence: takeFence(cursor) !== undefined };
}

/** An opening tag with nothing readable after it is a failed call if the text ends or closes it, and else a mention. */
function unreadable(cursor: Cursor): Found[] | undefined {
  const start = cursor.at;
  const cutOff = () => {
    cursor.eat("call:");
    cursor.name();
    return endsHere(cursor);
  };
  const sentenceGoesOn = cursor.text.charAt(start - 1) === " " && /\p{L}/u.test(cursor.peek());
  if (sentenceGoesOn) return undefined;
  if (cursor.ahead(cutOff)) {
    cursor.at = cursor.text.length;
    return [{ name: NO_NAME, text: "", fault: "cut-off" }];
  }
  const next = seekTag(cursor, (tag) => opensCalls(tag) || endsCalls(tag));
  if (!next || opensCalls(next.tag)) return undefined;
  cursor.at = next.start;
  const text = cursor.since(start);
  takeClosingTags(cursor);
  return [{ name: NO_NAME, text, fault: "malformed" }];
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
    const isBroken = cursor.peek() === "{" && !cursor.ahead(() => cursor.value().ok);
    return (
      firstOf([llamaFunction, xmlCall, toolElement], reading) ??
      firstOf([nameElement], { ...reading, bare: true }) ??
      firstOf([jsonCall], { ...reading, bare: !isBroken }) ??
      (afterPython ? firstOf([pythonic], { ...reading, bare: true }) : undefined)
    );
  });
}

function takeClosingTags(cursor: Cursor): boolean {
  const start = cursor.at;
  while (nextTag(cursor, closesCallMarkup));
  return cursor.at > start;
}

/** Takes what closes an envelope. False if it holds more than the calls that were read, which may be an argument. */
function takeClosers(cursor: Cursor, inFence: boolean): boolean {
  const end = cursor.at;
  do cursor.run(STRAY_CLOSERS);
  while (!tagFollows(cursor, () => true) && cursor.eat("]"));
  if (ARGUMENTS_GO_ON.test(cursor.ahead(() => cursor.run(UP_TO_MARKUP)))) return false;
  cursor.run(SEPARATORS);
  const fenceClosed = inFence && takeFence(cursor) !== undefined;
  if (takeClosingTags(cursor) || fenceClosed || endsHere(cursor) || tagFollows(cursor, endsCalls)) return true;
  const next = cursor.ahead(() => seekTag(cursor, (tag) => opensCalls(tag) || endsCalls(tag)));
  cursor.at = end;
  return !next || !closesCalls(next.tag);
}

/** Such as `<function>{...}</function>`. */
function inOtherElement(reading: Reading): Found[] | undefined {
  const { cursor } = reading;
  const tag = takeTag(cursor, (next) => !next.closing && mayNameCalls(next) && isPlain(next));
  if (!tag) return undefined;
  cursor.space();
  const start = cursor.at;
  const calls = firstOf([jsonCall, pythonic], { ...reading, bare: true });
  if (!calls || calls.some(({ fault }) => fault) || NO_PARAMETERS.test(cursor.since(start))) return undefined;
  return nextTag(cursor, closes(tag.name)) || endsHere(cursor) ? calls : undefined;
}

/** Reads one vendor's envelope, with every call in it. Gives undefined, with the cursor anywhere, if there is none. */
export function readEnvelope(reading: Reading): Found[] | undefined {
  const { cursor } = reading;
  const opener = takeOpeners(reading);
  if (opener) cursor.space();
  const start = cursor.at;
  const calls = opener
    ? firstOf(WRAPPED, reading)
    : (firstOf([harmony], reading) ?? firstOf([llamaFunction, xmlCall, inOtherElement], { ...reading, bare: true }));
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
    skipElement(cursor, opensCalls, endsCalls);
    const text = last.unfinished ? last.text + cursor.since(stopped) : cursor.since(start);
    takeClosingTags(cursor);
    calls.splice(-1, 1, { name: last.name, text, fault: last.fault ?? "malformed" });
  }
  return calls;
}
