import type { Cursor } from "./cursor.js";
import { endsTurn, opensCalls, opensResult, opensThinking, opensTurn } from "./tag-kinds.js";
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
};
const RAW_SECTIONS = [
  ["<!--", "-->"],
  ["<![CDATA[", "]]>"],
  ["'''", "'''"],
] as const;
const VOID_ELEMENTS = new Set(["br", "hr", "img", "input", "link", "meta"]);
export const CODE_INDENT = 4;

/** Stops at all that may open or close something, and at an `f` that may begin `functools[` or `function call`. */
const PLAIN = /[^\n<[\]◁`~"“”„«»‘’'「」『』‹›《》〝〞〟>f-]*/y;
const RUNS: Readonly<Record<string, RegExp>> = { "`": /`*/y, "~": /~*/y };
/** A lone surrogate is the end of an emoji. */
const SENTENCE_END = /[\p{Sentence_Terminal}\p{Extended_Pictographic}\p{Cs}…:：]|\ufe0f/u;
/** Both halves of a surrogate pair count, since a stream may split them. */
const WORDED = /[\p{L}\p{Cs}\u{10000}-\u{10ffff}]/u;
const QUESTION = /\?[\s*_]|[？؟]/;

/** What the text so far has opened. Inside any of these, nothing is a call. */
interface Enclosure {
  readonly kind: "thought" | "element" | "quotation" | "code" | "later turn";
  /** Where it ends if nothing closes it, since a lone mark or `Vec<T>` must not hide the rest of the reply. */
  readonly lapses?: "line" | "paragraph" | undefined;
  /** An element's opening tag. Another like it inside needs a closing tag of its own. */
  readonly opener?: TagTest;
  readonly depth?: number;
  /** It holds a broken envelope, which would be read on past its end. */
  readonly holdsBroken?: boolean;
  /** Takes what closes it, if that is next. */
  closes(cursor: Cursor, state: Surroundings): unknown;
}

/** A plain value, so that a step which ran out of text can be taken again from the state before it. */
export interface Surroundings {
  readonly inside: Enclosure | undefined;
  readonly line: number;
  readonly indent: number;
  /** The last visible character on this line, or "". */
  readonly last: string;
  /** White space came after `last`. */
  readonly spaced: boolean;
  /** The last character of the prose, on any line, without thinking, tags or emphasis. "" if there has been none. */
  readonly lastSaid: string;
  /** This line holds a letter or a tag, unlike the marker of a list or a heading. */
  readonly worded: boolean;
  /** The last line of prose holds a question. */
  readonly asked: boolean;
}

export const START: Surroundings = {
  inside: undefined,
  line: 0,
  indent: 0,
  last: "",
  spaced: false,
  lastSaid: "",
  worded: false,
  asked: false,
};

export const isThinking = ({ inside }: Surroundings): boolean => inside?.kind === "thought";
export const isMidSentence = ({ last, worded }: Surroundings): boolean =>
  last !== "" && !(worded && SENTENCE_END.test(last));
export const followsQuestion = ({ lastSaid }: Surroundings): boolean => /[?？؟]/.test(lastSaid);
export const followsColon = ({ lastSaid }: Surroundings): boolean => /[:：]/.test(lastSaid);

const never = () => false;
const until = (kind: Enclosure["kind"], closer: TagTest, lapses?: Enclosure["lapses"]): Enclosure => ({
  kind,
  lapses,
  closes: (cursor) => takeTag(cursor, closer),
});

/** Whether the model has gone on to write what only a tool or the user can. */
function leavesOwnTurn(tag: Tag, cursor: Cursor, state: Surroundings): boolean {
  if (opensResult(tag) || opens("inst")(tag) || (tag.form === "token" && opens("user", "system")(tag))) return true;
  if (endsTurn(tag)) return state.lastSaid !== "";
  return opensTurn(tag) && !/^(?:assistant|model|)$/.test(cursor.ahead(() => cursor.name()));
}

function openedByTag(tag: Tag, cursor: Cursor, state: Surroundings): Enclosure | undefined {
  const mentioned = isMidSentence(state);
  if (!mentioned && leavesOwnTurn(tag, cursor, state)) return { kind: "later turn", closes: never };
  if (tag.closing || tag.empty) return undefined;
  if (opensThinking(tag) && !(mentioned && state.spaced)) return until("thought", closes(tag.name));
  if (tag.name === "channel" && cursor.eat("thought")) return until("thought", closes("channel"));
  if (tag.name === "channel" && cursor.eat("analysis")) return until("thought", opens("end"));
  // Harmony and Cohere mark what is said to the user.
  if (tag.name === "channel" && cursor.eat("final")) return until("element", opens("end"));
  if (tag.form === "token" && tag.name === "response") return until("element", closes(tag.name));
  if (tag.form !== "element" || opensCalls(tag) || opensTurn(tag) || VOID_ELEMENTS.has(tag.name)) return undefined;
  const isBlock = state.last === "" || ((!mentioned || state.spaced) && cursor.endsLine());
  const opener: TagTest = (other) => opens(tag.name)(other) && !other.empty;
  return { ...until("element", closes(tag.name), isBlock ? undefined : "line"), opener };
}

function takeRun(cursor: Cursor): string {
  const run = RUNS[cursor.peek()];
  return run ? cursor.run(run) : "";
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
  const closers = QUOTES[mark];
  const isInches = /["”]/.test(mark) && /\d/.test(last) && !state.spaced;
  if (closers === undefined || isInches) return undefined;
  const isBlock = last === "" || followsColon(state);
  return {
    kind: "quotation",
    lapses: isBlock ? undefined : "paragraph",
    closes: (rest) => [...closers].some((one) => rest.eat(one)),
  };
}

function newLine(state: Surroundings): Surroundings {
  const lapses = state.inside?.lapses;
  const inside = lapses === "line" || (lapses === "paragraph" && state.last === "") ? undefined : state.inside;
  return { ...state, inside, line: state.line + 1, indent: 0, last: "", spaced: false, worded: false };
}

function afterText(text: string, state: Surroundings): Surroundings {
  const visible = text.trim();
  const margin = state.last === "" ? text.slice(0, text.length - text.trimStart().length) : "";
  const said = isThinking(state) ? "" : text.replace(/[\s*_]/g, "");
  const asks = !isThinking(state) && QUESTION.test(state.last + text);
  return {
    ...state,
    indent: state.indent + margin.replaceAll("\r", "").replaceAll("\t", " ".repeat(CODE_INDENT)).length,
    last: visible.at(-1) ?? state.last,
    spaced: /\s/.test(text.slice(-1)),
    lastSaid: said.at(-1) ?? state.lastSaid,
    worded: state.worded || WORDED.test(text),
    asked: asks || (state.asked && !(state.last === "" && visible !== "")),
  };
}

/** The state after markup, which ends a sentence and says nothing. */
export const afterMarkup = (state: Surroundings): Surroundings => ({
  ...state,
  last: ".",
  spaced: false,
  worded: true,
});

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
    const closer = RAW_SECTIONS.find(([opener]) => cursor.eat(opener))?.[1];
    if (closer) return { ...afterMarkup(state), inside: { kind: "element", closes: (rest) => rest.eat(closer) } };
    const tag = takeTag(cursor);
    if (tag)
      return {
        ...(isMidSentence(state) && state.spaced ? state : afterMarkup(state)),
        inside: openedByTag(tag, cursor, state),
      };
  }
  if (takeRun(cursor) === "") cursor.at += 1;
  const mark = cursor.since(start);
  return { ...afterText(mark, state), inside: inside ?? openedByMark(mark, state) };
}
