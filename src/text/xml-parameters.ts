import type { KnownTool } from "../repair/types.js";
import { Cursor } from "./cursor.js";
import type { Found, Reading } from "./dialect.js";
import { objectText } from "./list.js";
import { closedValue, isMention, unclosedValue } from "./stray-markup.js";
import { closesCallMarkup, closesCalls, endsCalls, endsTurn, opensCalls } from "./tag-kinds.js";
import { endsHere, nextTag, seekTag, skipElement, type TagTest, tagFollows } from "./tags.js";
import { typedValue, withoutCdata } from "./xml-value.js";

export type Member = [key: string, json: string];

interface Parameter {
  readonly key: string;
  /** Set where the markup says whether the value is text. */
  readonly isText?: boolean | undefined;
  /** The vendor puts a line break on each side of a value. */
  readonly padded?: boolean;
  /** Other vendors write values raw, so there CDATA belongs to the value. */
  readonly mayBeCdata?: boolean;
}

/** How one vendor writes a call's parameters as elements. */
export interface Markup {
  /** Takes everything up to a parameter's value. */
  parameter(cursor: Cursor): Parameter | undefined;
  readonly opensParameter: TagTest;
  readonly closesValue: TagTest;
  readonly opensCall: TagTest;
  readonly closesCall: TagTest;
}

const LONGEST_CLOSER = 48;

/** Whether a broken call was at least written to its end. */
function endsWithCloser(text: string): boolean {
  const tail = new Cursor(text.trimEnd().slice(-LONGEST_CLOSER));
  while (seekTag(tail, closesCallMarkup)) if (tail.ended()) return true;
  return false;
}

const unpadded = (text: string): string =>
  text.replace(/^\r?\n/, "").replace(text.startsWith("\r") ? /\r?\n$/ : /\n$/, "");

function endsEnvelope(cursor: Cursor): boolean {
  return cursor.ahead(() => {
    while (nextTag(cursor, closesCalls));
    return endsHere(cursor) || tagFollows(cursor, (tag) => opensCalls(tag) || endsTurn(tag));
  });
}

/** Values are not escaped, so a closing tag ends one only if what follows continues the call. Undefined if in doubt. */
function takeValue(cursor: Cursor, markup: Markup, parameter: Parameter, isUnusedField: (key: string) => boolean) {
  const start = cursor.at;
  const endsCall: TagTest = (tag) => markup.closesCall(tag) || endsCalls(tag);
  const isMarkup: TagTest = (tag) =>
    markup.opensParameter(tag) || markup.closesValue(tag) || markup.opensCall(tag) || endsCall(tag);
  const callGoesOn = () => endsHere(cursor) || tagFollows(cursor, (tag) => markup.opensParameter(tag) || endsCall(tag));

  let depth = 0;
  let holdsCall = false;
  let holdsField = false;
  for (let found = seekTag(cursor, isMarkup), first = true; found; found = seekTag(cursor, isMarkup), first = false) {
    const { tag, start: end } = found;
    if (markup.closesValue(tag)) {
      // A closing tag that is written twice holds no value.
      while (depth === 0 && nextTag(cursor, markup.closesValue));
      if (depth === 0 && callGoesOn())
        return holdsField ? undefined : closedValue(cursor.text.slice(start, end), parameter.key, isMarkup);
      depth = Math.max(0, depth - 1);
      continue;
    }
    // Models forget the closing tag. That is certain only if the value holds no other markup.
    const before = cursor.text.charAt(end - 1);
    const onOwnLine = parameter.padded && before === "\n";
    const glued = /\S/.test(before) && end > start && !isMention(cursor.text, end);
    const closerForgotten =
      first &&
      (markup.opensParameter(tag)
        ? onOwnLine && isUnusedField(tag.label)
        : (onOwnLine || glued) && endsCall(tag) && !endsTurn(tag) && endsEnvelope(cursor));
    if (closerForgotten) {
      cursor.at = end;
      return unclosedValue(cursor.text.slice(start, end), parameter.key);
    }
    holdsCall ||= markup.opensCall(tag);
    if (!markup.opensParameter(tag)) continue;
    holdsField ||= !holdsCall && (tag.label === "" || isUnusedField(tag.label));
    depth += 1;
  }
  return undefined;
}

/** Reads a row of parameter elements. Gives undefined if a value is in doubt or never ends. */
export function takeParameters(cursor: Cursor, tool: KnownTool | undefined, markup: Markup): Member[] | undefined {
  const members: Member[] = [];
  const used = new Set<string>();
  const isUnusedField = (key: string) => !used.has(key) && tool?.fields().declared.has(key) === true;
  for (;;) {
    const parameter = cursor.attempt(() => markup.parameter(cursor));
    if (!parameter) return members;
    const { key, isText, padded, mayBeCdata } = parameter;
    used.add(key);
    const written = takeValue(cursor, markup, parameter, isUnusedField);
    if (written === undefined) return undefined;
    const isPath = tool?.fields().paths.has(key);
    const text = mayBeCdata ? withoutCdata(written) : padded && !isPath ? unpadded(written) : written;
    if (text === undefined) return undefined;
    members.push([key, isText ? JSON.stringify(text) : typedValue(tool, key, text, isText === false)]);
  }
}

/** A value's closing tag after the call means that what closed the call was part of a value. */
function endedEarly(cursor: Cursor, markup: Markup): boolean {
  const isMarkup: TagTest = (tag) => markup.closesValue(tag) || markup.opensParameter(tag) || markup.opensCall(tag);
  const next = cursor.ahead(() => seekTag(cursor, isMarkup));
  return next !== undefined && markup.closesValue(next.tag);
}

/** Whether the call ends here. A tag that ends its whole envelope is left for the envelope. */
export const takeCallCloser = (cursor: Cursor, closesCall: TagTest): boolean =>
  tagFollows(cursor, endsCalls) || nextTag(cursor, closesCall) !== undefined;

/** Reads a call's arguments with `takeMembers`, and then its closing tag. */
export function xmlArguments(
  { cursor, toolset }: Reading,
  name: string,
  markup: Markup,
  takeMembers: (tool: KnownTool | undefined) => Member[] | undefined,
): Found {
  const start = cursor.at;
  const hasParameters = tagFollows(cursor, markup.opensParameter);
  const members = takeMembers(toolset.find(name));
  // Until a closing tag comes, more parameters might have followed.
  if (takeCallCloser(cursor, markup.closesCall)) {
    const text = members && !(hasParameters && endedEarly(cursor, markup)) ? objectText(members) : undefined;
    return text === undefined ? { name, text: cursor.since(start), fault: "malformed" } : { name, text };
  }
  skipElement(cursor, markup.opensCall, markup.closesCall);
  const text = cursor.since(start);
  const isCutOff = cursor.ended() && !endsWithCloser(text);
  takeCallCloser(cursor, markup.closesCall);
  return { name, text, fault: isCutOff ? "cut-off" : "malformed" };
}
