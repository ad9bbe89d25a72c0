import type { Cursor } from "./cursor.js";
import {
  afterMarkup,
  afterText,
  type Enclosure,
  followsColon,
  isMidSentence,
  newLine,
  type Surroundings,
} from "./surroundings.js";
import { endsTurn, opensCalls, opensOthersTurn, opensResult, opensThinking, opensTurn } from "./tag-kinds.js";
import { closes, opens, type Tag, type TagTest, takeTag } from "./tags.js";

/** Each mark that opens a quotation, with those that close it. */
const QUOTES: Readonly<Record<string, string>> = {
  '"': '"”',
  "“": '”"',
  "„": '“”"',
  "”": "”",
  "‹": "›",
  "《": "》",
  "〝": "〞〟",
  "«": "»",
  "»": "«",
  "‘": "’'",
  "「": "」",
  "『": "』",
  "＂": "＂",
};
const RAW_SECTIONS = [
  ["<!--", "-->"],
  ["<![CDATA[", "]]>"],
  ["'''", "'''"],
] as const;
const VOID_ELEMENTS = new Set(["br", "hr", "img", "input", "link", "meta"]);

/** Stops at all that may open or close something, and at an `f` that may begin `functools[` or `function call`. */
const PLAIN = /[^\n<[\]{\\/=◁`~"＂“”„«»‘’'「」『』‹›《》〝〞〟>f*-]*/y;
const RUNS: Readonly<Record<string, RegExp>> = { "`": /`*/y, "~": /~*/y };
/** A line that only opens or closes a block: `[quote]`, `{% raw %}`, `\begin{verbatim}` or `--- begin mail ---`. */
const DELIMITER_LINE = /^(?:\[\/?\p{L}+(?:=.*)?\]|\{%.*%\}|\\\w+\{.*\}|[-=]{3,} ?\p{L}.*[-=]{3})\s*$/u;
const UP_TO_BRACKET = /[^\n\]]{0,80}/y;
const SHORT_LINE = /[^\n]{0,80}/y;

const never = () => false;
const until = (kind: Enclosure["kind"], closer: TagTest, lapses?: Enclosure["lapses"]): Enclosure => ({
  kind,
  lapses,
  closes: (cursor) => takeTag(cursor, closer),
});

/** Whether the model has gone on to write what only a tool or the user can. */
function leavesOwnTurn(tag: Tag, cursor: Cursor, state: Surroundings): boolean {
  if (opensResult(tag) || opensOthersTurn(tag)) return true;
  if (endsTurn(tag) || closes("s")(tag)) return state.lastSaid !== "";
  return opensTurn(tag) && !/^(?:assistant|model|)$/.test(cursor.ahead(() => cursor.name()));
}

function openedByTag(tag: Tag, cursor: Cursor, state: Surroundings): Enclosure | undefined {
  // In a sentence, a tag is talked about, unless its content follows at once or it is a token stuck to a word.
  const isUsed = () => (state.spaced ? /[\p{L}\p{N}{]/u.test(cursor.peek()) : tag.form === "token" || tag.closing);
  const mentioned = isMidSentence(state) && !isUsed();
  const opener: TagTest = (other) => opens(tag.name)(other) && !other.empty;
  if (!mentioned && leavesOwnTurn(tag, cursor, state)) return { kind: "later turn", closes: never };
  if (tag.closing || tag.empty) return undefined;
  if (opensThinking(tag) && !(mentioned && state.spaced)) return { ...until("thought", closes(tag.name)), opener };
  if (tag.name === "channel" && cursor.eat("thought")) return until("thought", closes("channel"));
  if (tag.name === "channel" && cursor.eat("analysis")) return until("thought", opens("end"));
  // Harmony and Cohere mark what is said to the user.
  if (tag.name === "channel" && cursor.eat("final")) return until("element", opens("end"));
  if (tag.form === "token" && tag.name === "response") return until("element", closes(tag.name));
  if (tag.form !== "element" || opensCalls(tag) || opensTurn(tag) || VOID_ELEMENTS.has(tag.name)) return undefined;
  const isBlock =
    state.last === "" ||
    followsColon(state) ||
    (state.spaced && isUsed()) ||
    ((!mentioned || state.spaced) && cursor.endsLine());
  return { ...until("element", closes(tag.name), isBlock ? undefined : "line"), opener };
}

function takeRun(cursor: Cursor): string {
  const run = RUNS[cursor.peek()];
  return run ? cursor.run(run) : "";
}

function takeDelimiterLine(cursor: Cursor, { last }: Surroundings): boolean {
  const takeText = () => {
    if (cursor.peek() === "[") return cursor.run(UP_TO_BRACKET) + (cursor.eat("]") ? "]" : "");
    // Other lines must not wait for their end.
    const mayBeOne = ["{%", "\\", "---", "==="].some((start) => cursor.ahead(() => cursor.eat(start)));
    return mayBeOne ? cursor.run(SHORT_LINE) : "";
  };
  return last === "" && cursor.attempt(() => DELIMITER_LINE.test(takeText()) && cursor.endsLine());
}

const DELIMITED_BLOCK: Enclosure = {
  kind: "element",
  closes: (cursor, state) => takeDelimiterLine(cursor, state) || cursor.eat("[/"),
};

/** Takes the start of a comment or a like section, and gives what ends it. A glob such as `src/*` starts none. */
function takeRawOpener(cursor: Cursor, { last, spaced }: Surroundings): string | undefined {
  const startsComment = () => cursor.eat("/*") && /[\s*]/.test(cursor.peek());
  if ((last === "" || spaced) && cursor.attempt(startsComment)) return "*/";
  return RAW_SECTIONS.find(([opener]) => cursor.eat(opener))?.[1];
}

function openedByMark(mark: string, state: Surroundings): Enclosure | undefined {
  const { last, line } = state;
  if (mark.startsWith("```") || (mark.startsWith("~~~") && last === "")) {
    return {
      kind: "code",
      closes: (rest, now) => takeRun(rest).startsWith(mark) && (now.line === line || rest.endsLine()),
    };
  }
  if (mark.startsWith("`")) return { kind: "quotation", lapses: "paragraph", closes: (rest) => takeRun(rest) === mark };
  if (mark === ">" && last === "") return { kind: "code", lapses: "line", closes: never };
  const closers = mark === "'" && followsColon(state) ? mark : QUOTES[mark];
  const isInches = /["”]/.test(mark) && /\d/.test(last) && !state.spaced;
  if (closers === undefined || isInches) return undefined;
  const isBlock = last === "" || followsColon(state);
  return {
    kind: "quotation",
    lapses: isBlock ? undefined : "paragraph",
    closes: (rest) => [...closers].some((one) => rest.eat(one)),
  };
}

/** Takes the next piece of prose, and gives the state after it. */
export function stepOverProse(cursor: Cursor, state: Surroundings): Surroundings {
  const { inside } = state;
  const start = cursor.at;
  if (cursor.eat("\n")) return newLine(state);
  PLAIN.lastIndex = start;
  // Not a cursor read: plain text may be released in any pieces, so reaching the end is no reason to wait.
  cursor.at += PLAIN.exec(cursor.text)?.[0].length ?? 0;
  if (cursor.at > start) return afterText(cursor.since(start), state);

  const depth = inside?.depth ?? 0;
  if (inside?.opener && takeTag(cursor, inside.opener))
    return { ...afterMarkup(state), inside: { ...inside, depth: depth + 1 } };
  if (inside && cursor.attempt(() => inside.closes(cursor, state))) {
    if (depth > 0) return { ...afterMarkup(state), inside: { ...inside, depth: depth - 1 } };
    if (inside.kind === "thought") return { ...state, inside: undefined, indent: 0, last: "", worded: false };
    const closed = afterText(cursor.since(start), state);
    return { ...(inside.kind === "element" ? afterMarkup(closed) : closed), inside: undefined };
  }
  if (!inside) {
    const closer = takeRawOpener(cursor, state);
    if (closer) return { ...afterMarkup(state), inside: { kind: "element", closes: (rest) => rest.eat(closer) } };
    const isDelimiter = cursor.ahead(() => takeDelimiterLine(cursor, state));
    const otherwise = isDelimiter && !cursor.text.startsWith("[/", start) ? DELIMITED_BLOCK : undefined;
    const tag = takeTag(cursor);
    if (tag) {
      const opened = openedByTag(tag, cursor, state) ?? (tag.closing ? undefined : otherwise);
      return { ...(isMidSentence(state) && state.spaced ? state : afterMarkup(state)), inside: opened };
    }
    if (takeDelimiterLine(cursor, state)) return { ...afterMarkup(state), inside: otherwise };
  }
  if (takeRun(cursor) === "") cursor.at += 1;
  const mark = cursor.since(start);
  const opened = inside ?? openedByMark(mark, state);
  return { ...afterText(mark, state), inside: opened, ...(opened && { brackets: state.brackets }) };
}
