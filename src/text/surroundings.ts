import type { Cursor } from "./cursor.js";
import type { TagTest } from "./tags.js";

export const CODE_INDENT = 4;

/** A lone surrogate is the end of an emoji. */
const SENTENCE_END = /[\p{Sentence_Terminal}\p{Extended_Pictographic}\p{Cs}…:：]|\ufe0f/u;
/** Both halves of a surrogate pair count, since a stream may split them. */
const WORDED = /[\p{L}\p{Cs}\u{10000}-\u{10ffff}]/u;
const QUESTION = /\?[\s*_!]|[？؟❓]/;
/** Its dot, as in `e.g.`, ends no sentence. */
const ABBREVIATION = /(?:^|\P{L})\p{L}\.\p{L}\.\s?$/u;
const TAIL_LENGTH = 6;
const BRACKETS = /(\p{Ps})|\p{Pe}/gu;

/** What the text so far has opened. Inside any of these, nothing is a call. */
export interface Enclosure {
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
  /** The last few characters on this line. */
  readonly tail: string;
  /** How many brackets this paragraph has left open. */
  readonly brackets: number;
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
  tail: "",
  brackets: 0,
};

export const isThinking = ({ inside }: Surroundings): boolean => inside?.kind === "thought";
export const isMidSentence = ({ last, worded, tail }: Surroundings): boolean =>
  last !== "" && (!(worded && SENTENCE_END.test(last)) || ABBREVIATION.test(tail));
export const followsQuestion = ({ lastSaid }: Surroundings): boolean => /[?？؟]/.test(lastSaid);
export const followsColon = ({ lastSaid }: Surroundings): boolean => /[:：]/.test(lastSaid);

export function newLine(state: Surroundings): Surroundings {
  const lapses = state.inside?.lapses;
  const inside = lapses === "line" || (lapses === "paragraph" && state.last === "") ? undefined : state.inside;
  const brackets = state.last === "" ? 0 : state.brackets;
  return {
    ...state,
    inside,
    brackets,
    line: state.line + 1,
    indent: 0,
    last: "",
    tail: "",
    spaced: false,
    worded: false,
  };
}

function bracketsAfter(text: string, { inside, brackets }: Surroundings): number {
  let open = brackets;
  for (const [, opener] of text.matchAll(BRACKETS)) {
    if (!opener) open = Math.max(0, open - 1);
    else if (!inside) open += 1;
  }
  return open;
}

export function afterText(text: string, state: Surroundings): Surroundings {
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
    tail: (state.tail + text).slice(-TAIL_LENGTH),
    brackets: bracketsAfter(text, state),
    asked: asks || (state.asked && !(state.last === "" && visible !== "")),
  };
}

/** The state after markup, which ends a sentence and says nothing. */
export const afterMarkup = (state: Surroundings): Surroundings => ({
  ...state,
  last: ".",
  tail: "",
  spaced: false,
  worded: true,
});
