import type { Cursor } from "./cursor.js";
import { RESULT_TAG } from "./grammar.js";
import { withProse } from "./lead-in.js";
import { opens, type Tag, takeTag } from "./tags.js";

const THINKING = new Set(["think", "thinking", "thought", "reasoning", "reflection", "scratchpad", "analysis"]);
const QUOTING = new Set([RESULT_TAG, "tool_result", "function_results", "code", "pre", "blockquote", "example"]);
/** Blocks whose closing token has a name of its own. */
const THINKING_PAIRS = new Map([
  ["begin_of_thought", "end_of_thought"],
  ["start_thinking", "end_thinking"],
]);
const QUOTE_PAIRS = new Map([
  ['"', '"'],
  ["“", "”"],
  ["«", "»"],
  ["「", "」"],
]);

const PLAIN = /[^\n\r<[`~"“”«»「」'>◁-]*/y;
const BLANKS = /[ \t\r]*/y;
const RUNS: Readonly<Record<string, RegExp>> = { "`": /`*/y, "~": /~*/y };

/** What the text so far has opened. Inside any of these, nothing is a call. */
type Enclosure =
  | { readonly kind: "block"; readonly thinking: boolean; closes(cursor: Cursor): unknown }
  | { readonly kind: "fence"; readonly marker: string; readonly line: number }
  | { readonly kind: "inline"; readonly marker: string }
  | { readonly kind: "line" };

/** A plain value, so that a step which ran out of text can be taken again from the state before it. */
export interface Surroundings {
  readonly inside: Enclosure | undefined;
  readonly line: number;
  /** The last visible character on this line, or "". */
  readonly last: string;
  readonly indent: number;
  /** The line before was blank or indented code, so an indented line is code. */
  readonly afterGap: boolean;
  /** Something other than thinking has been said. */
  readonly spoken: boolean;
  /** The last words of the prose, without thinking or envelopes. */
  readonly leadIn: string;
}

export const START: Surroundings = {
  inside: undefined,
  line: 0,
  last: "",
  indent: 0,
  afterGap: false,
  spoken: false,
  leadIn: "",
};

const isIndentedCode = (state: Surroundings) => state.spoken && state.afterGap && state.indent >= 4;
export const isQuoted = (state: Surroundings): boolean => state.inside !== undefined || isIndentedCode(state);
export const isThinking = ({ inside }: Surroundings): boolean => inside?.kind === "block" && inside.thinking;
export const endsThinking = (tag: Tag): boolean => tag.closing && tag.name === "think";

const untilTag = (thinking: boolean, closer: (tag: Tag) => boolean): Enclosure => ({
  kind: "block",
  thinking,
  closes: (cursor) => takeTag(cursor, closer),
});

function blockOpenedAt(cursor: Cursor): Enclosure | undefined {
  if (cursor.eat("<!--")) return { kind: "block", thinking: false, closes: (rest) => rest.eat("-->") };
  if (cursor.eat("◁think▷")) return { kind: "block", thinking: true, closes: (rest) => rest.eat("◁/think▷") };
  const tag = takeTag(cursor, ({ closing }) => !closing);
  if (!tag) return undefined;
  const closesIt = (next: Tag) => next.closing && next.name === tag.name;
  if (THINKING.has(tag.name) || QUOTING.has(tag.name)) return untilTag(THINKING.has(tag.name), closesIt);
  const closer = THINKING_PAIRS.get(tag.name);
  if (closer) return untilTag(true, opens(closer));
  if (tag.name !== "channel") return undefined;
  if (cursor.eat("thought")) return untilTag(true, closesIt);
  return cursor.eat("analysis") ? untilTag(true, opens("end")) : undefined;
}

function newLine(state: Surroundings): Surroundings {
  const blank = state.last === "";
  const ends = state.inside?.kind === "line" || (state.inside?.kind === "inline" && blank);
  const inside = ends ? undefined : state.inside;
  return { ...state, inside, line: state.line + 1, last: "", indent: 0, afterGap: blank || isIndentedCode(state) };
}

function enclosureAfter(marker: string, cursor: Cursor, { inside, line, last }: Surroundings): Enclosure | undefined {
  if (inside?.kind === "inline")
    return marker === inside.marker && (marker !== "'" || last === ">") ? undefined : inside;
  if (inside?.kind === "fence") {
    const endsLine = () => cursor.ahead(() => cursor.run(BLANKS) !== undefined && /^\n?$/.test(cursor.peek()));
    return marker.startsWith(inside.marker) && (inside.line === line || endsLine()) ? undefined : inside;
  }
  if (inside) return inside;
  if (marker.startsWith("```") || (marker.startsWith("~~~") && last === "")) return { kind: "fence", marker, line };
  if (marker.startsWith("`") || (marker === "'" && cursor.peek() === "<")) return { kind: "inline", marker };
  if (marker === ">" && last === "") return { kind: "line" };
  // After a digit, the mark means inches.
  const closer = marker === '"' && /\d/.test(last) ? undefined : QUOTE_PAIRS.get(marker);
  return closer === undefined ? undefined : { kind: "inline", marker: closer };
}

/** Takes the next piece of prose, and gives the state after it. */
export function stepOverProse(cursor: Cursor, state: Surroundings): Surroundings {
  const start = cursor.at;
  const after = stepOverPiece(cursor, state);
  const isSpoken = !isThinking(state) && !isThinking(after);
  return isSpoken ? { ...after, leadIn: withProse(state.leadIn, cursor.since(start)) } : after;
}

function stepOverPiece(cursor: Cursor, state: Surroundings): Surroundings {
  const { inside } = state;
  const start = cursor.at;
  PLAIN.lastIndex = start;
  // Not a cursor read: plain text may be released in any pieces, so reaching the end is no reason to wait.
  const plain = PLAIN.exec(cursor.text)?.[0] ?? "";
  const spoken = state.spoken || !isThinking(state);
  if (plain !== "") {
    cursor.at += plain.length;
    const visible = plain.trimStart();
    const margin =
      state.last === "" ? plain.slice(0, plain.length - visible.length).replaceAll("\t", "    ").length : 0;
    const indent = state.indent + margin;
    return visible === "" ? { ...state, indent } : { ...state, indent, spoken, last: visible.trimEnd().slice(-1) };
  }
  if (inside?.kind === "block" && inside.closes(cursor))
    return { ...state, inside: undefined, last: "", afterGap: false };
  const block = inside ? undefined : cursor.attempt(() => blockOpenedAt(cursor));
  if (block) return { ...state, inside: block };

  const next = cursor.peek();
  const run = RUNS[next];
  if (run) cursor.run(run);
  else cursor.at += 1;
  if (next === "\n") return newLine(state);
  if (next === "\r") return state;
  return { ...state, inside: enclosureAfter(cursor.since(start), cursor, state), last: next, spoken };
}

/** True when the sentence that an envelope stands in goes on after it, as in "write <...> to call a tool". */
export function sentenceGoesOn(cursor: Cursor, { last }: Surroundings): boolean {
  if (/[.!?。]/.test(last)) return false;
  return cursor.ahead(() => {
    cursor.run(BLANKS);
    const next = cursor.peek();
    return /\p{Ll}/u.test(next) || (last !== "" && /[.,;)]/.test(next));
  });
}
