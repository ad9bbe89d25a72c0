import type { Cursor } from "./cursor.js";
import type { Found, Reading } from "./dialect.js";
import { objectText } from "./list.js";
import { closesCalls, endsHere, nextTag, opensCalls, seekTag, skipElement, type Tag, takeTag } from "./tags.js";
import { typedValue } from "./xml-value.js";

const unpadded = (text: string): string =>
  text.replace(/^\r?\n/, "").replace(text.startsWith("\r") ? /\r?\n$/ : /\n$/, "");
/** A path on a line of its own is indented with its markup. */
const withoutLayout = (path: string): string => (path.includes("\n") ? path.trim() : path);

const ENDS_WITH_CLOSER = /<\/[^<>]*(calls?|invoke|function)>$/;

export interface Parameter {
  readonly key: string;
  /** Set where the markup says whether the value is text. */
  readonly isText?: boolean | undefined;
}

/** How one vendor writes a call's parameters as elements. */
export interface Markup {
  /** Takes everything up to a parameter's value. */
  parameter(cursor: Cursor): Parameter | undefined;
  opensParameter(tag: Tag): boolean;
  closesValue(tag: Tag): boolean;
  opensCall(tag: Tag): boolean;
  closesCall(tag: Tag): boolean;
  /** The vendor puts a line break on each side of a value. */
  readonly padded: boolean;
}

interface Value {
  readonly text: string;
  readonly doubled: boolean;
}

/** Values are not escaped, so a closing tag ends one only if what follows continues the call. */
function readValue(cursor: Cursor, markup: Markup, isUnusedField: (key: string) => boolean): Value | undefined {
  const start = cursor.at;
  const endsCall = (tag: Tag) => markup.closesCall(tag) || closesCalls(tag);
  const isMarkup = (tag: Tag) =>
    markup.opensParameter(tag) || markup.closesValue(tag) || markup.opensCall(tag) || endsCall(tag);
  const goesOn = (wanted: (tag: Tag) => boolean) => endsHere(cursor) || cursor.ahead(() => nextTag(cursor, wanted));

  let depth = 0;
  let doubled = false;
  for (let found = seekTag(cursor, isMarkup), first = true; found; found = seekTag(cursor, isMarkup), first = false) {
    const { tag, start: end } = found;
    if (markup.closesValue(tag)) {
      // Two closing tags in a row are a stutter or the value's own ending, and nothing says which.
      if (depth === 0 && cursor.ahead(() => nextTag(cursor, markup.closesValue))) doubled = true;
      if (depth === 0 && goesOn((next) => markup.opensParameter(next) || endsCall(next))) {
        return { text: cursor.text.slice(start, end), doubled };
      }
      depth = Math.max(0, depth - 1);
      continue;
    }
    // Models forget the closing tag. That is certain only if the value holds no other markup.
    const closerForgotten =
      first &&
      markup.padded &&
      cursor.text.charAt(end - 1) === "\n" &&
      (markup.opensParameter(tag) ? isUnusedField(tag.label) : markup.closesCall(tag) && endsEnvelope(cursor));
    if (closerForgotten) {
      cursor.at = end;
      return { text: cursor.text.slice(start, end), doubled };
    }
    if (markup.opensParameter(tag)) depth += 1;
  }
  return undefined;
}

function endsEnvelope(cursor: Cursor): boolean {
  return cursor.ahead(() => {
    const closed = nextTag(cursor, closesCalls);
    cursor.space();
    return cursor.ended() || Boolean(closed && takeTag(cursor, opensCalls));
  });
}

/** A value's closing tag after the call means that what closed the call was part of a value. */
function endedEarly(cursor: Cursor, markup: Markup): boolean {
  const isMarkup = (tag: Tag) => markup.closesValue(tag) || markup.opensParameter(tag) || markup.opensCall(tag);
  const next = cursor.ahead(() => seekTag(cursor, isMarkup));
  return next !== undefined && markup.closesValue(next.tag);
}

/** Reads a call's parameters and its closing tag. The cursor is just after the tool's name. */
export function xmlParameters({ cursor, toolset }: Reading, name: string, markup: Markup): Found {
  const start = cursor.at;
  const tool = toolset.find(name);
  const members: [string, string][] = [];
  let doubtful = false;
  const used = new Set<string>();
  const isUnusedField = (key: string) => !used.has(key) && tool?.fields().declared.has(key) === true;

  for (;;) {
    const parameter = cursor.attempt(() => markup.parameter(cursor));
    if (!parameter) break;
    const { key, isText } = parameter;
    used.add(key);
    const value = readValue(cursor, markup, isUnusedField);
    if (!value) {
      const text = cursor.since(start);
      return { name, text, fault: ENDS_WITH_CLOSER.test(text.trimEnd().slice(-48)) ? "malformed" : "cut-off" };
    }
    doubtful ||= value.doubled;
    const written = value.text;
    const text = tool?.fields().paths.has(key) ? withoutLayout(written) : markup.padded ? unpadded(written) : written;
    members.push([key, isText ? JSON.stringify(text) : typedValue(tool, key, text, isText === false)]);
  }

  // Until a closing tag comes, more parameters might have followed.
  if (cursor.ahead(() => nextTag(cursor, closesCalls)) || nextTag(cursor, markup.closesCall)) {
    const text = doubtful || endedEarly(cursor, markup) ? undefined : objectText(members);
    return text === undefined ? { name, text: cursor.since(start), fault: "malformed" } : { name, text };
  }
  const fault = endsHere(cursor) ? "cut-off" : "malformed";
  skipElement(cursor, markup.opensCall, markup.closesCall);
  return { name, text: cursor.since(start), fault };
}
