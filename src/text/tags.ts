import { Cursor } from "./cursor.js";

/** An XML tag or a special token. */
export interface Tag {
  /** One name for every vendor's spelling: `<minimax:tool_call>`, `[TOOL_CALL]` and `<｜tool▁call▁begin｜>` share one. */
  readonly name: string;
  /** The name as it was spelt. */
  readonly written: string;
  readonly closing: boolean;
  /** `<element>`, `<|token|>` or `[BRACKET]`. */
  readonly form: "element" | "token" | "bracket";
  /** Closes itself, like `<br/>`. */
  readonly empty: boolean;
  /** The `x` of `<function=x>` or `<invoke name="x">`, or "". */
  readonly label: string;
  /** All but the label. */
  readonly attributes: ReadonlyMap<string, string>;
  /** Written `<function=x>`. */
  readonly assigned: boolean;
}

export type TagTest = (tag: Tag) => boolean;

/** MiniMax M3 writes this token before each of its tags. */
export const MINIMAX_PREFIX = "]<]minimax[>[";

const TAG_NAME = /[\p{L}\p{N}_▁|｜:/?-]{0,48}/uy;
const BRACKET_NAME = /[A-Z_/]{0,24}/y;
const ATTRIBUTE_NAME = /[\w:-]{0,48}/y;
const ASSIGNED = /[^<>\n{(]{0,200}/y;
const UNQUOTED = /[^\s<>"']{0,200}/y;
const QUOTED: Readonly<Record<string, RegExp>> = { '"': /[^"\n]{0,1000}/y, "'": /[^'\n]{0,1000}/y };
const MAX_ATTRIBUTES = 32;
const LABELS = ["", "name", "tool", "key"];
const UP_TO_TAG = /[^<[\]◁]*/y;
const STARTS = /^(?:start|begin)_(?:of_)?|_(?:start|begin|prefix)$/;
const ENDS = /^end_(?:of_)?|_(?:end|suffix)$/;

export const opens =
  (...names: string[]): TagTest =>
  (tag) =>
    !tag.closing && names.includes(tag.name);
export const closes =
  (...names: string[]): TagTest =>
  (tag) =>
    tag.closing && names.includes(tag.name);

function tagOf(spelling: string, form: Tag["form"], attributes = new Map<string, string>()): Tag | undefined {
  const written = spelling.replace(/\|+DSML\|+/, "").replace(/^[|/?]+|[|/?]+$/g, "");
  if (!/^[\p{L}_][^/]*$/u.test(written)) return undefined;
  const word = written
    .toLowerCase()
    .replace(/[▁-]/g, "_")
    // Hy3 puts its namespace last, as in `<tool_call:opensource>`.
    .replace(/^((?:tool_|arg_|think)\w*):.*/, "$1")
    .replace(/^\w+:|^longcat_/, "");
  const labelKey = LABELS.find((key) => attributes.has(key));
  return {
    name: word.replace(STARTS, "").replace(ENDS, ""),
    written,
    // Gemma closes `<|tool_call>` with `<tool_call|>`.
    closing: /^\|*\/|^[^|]+\|$/.test(spelling) || ENDS.test(word),
    form,
    empty: /^\?|\/$/.test(spelling),
    label: attributes.get(labelKey ?? "") ?? "",
    attributes: new Map([...attributes].filter(([key]) => key !== labelKey)),
    assigned: labelKey === "",
  };
}

function attributeValue(cursor: Cursor): string | undefined {
  const quote = cursor.peek();
  const inside = QUOTED[quote];
  if (!inside) return cursor.run(UNQUOTED);
  cursor.at += 1;
  const value = cursor.run(inside);
  return cursor.eat(quote) ? value : undefined;
}

/** Stops if the first word has no value, so that prose such as `a <b or c` is soon known to be no tag. */
function takeAttributes(cursor: Cursor): Map<string, string> | undefined {
  const attributes = new Map<string, string>();
  if (cursor.eat("="))
    attributes.set(
      "",
      cursor
        .run(ASSIGNED)
        .trim()
        .replace(/^["']|["']$/g, ""),
    );
  while (cursor.space() !== "" && attributes.size < MAX_ATTRIBUTES) {
    const key = cursor.run(ATTRIBUTE_NAME);
    if (key === "") break;
    const hasValue = cursor.attempt(() => {
      cursor.blanks();
      return cursor.eat("=");
    });
    if (!hasValue) {
      attributes.set(key, "");
      if (attributes.size > 1) continue;
      cursor.blanks();
      break;
    }
    cursor.blanks();
    const value = attributeValue(cursor);
    if (value === undefined || attributes.has(key)) return undefined;
    attributes.set(key, value);
  }
  return attributes;
}

function angleTag(cursor: Cursor): Tag | undefined {
  let spelling = cursor.run(TAG_NAME).replaceAll("｜", "|");
  // DeepSeek V4 also writes `<｜｜DSML｜｜ invoke>`.
  if (/DSML\|+$/.test(spelling) && cursor.eat(" ")) spelling += cursor.run(TAG_NAME);
  const attributes = /\p{L}/u.test(spelling) ? takeAttributes(cursor) : undefined;
  if (cursor.eat("/") || cursor.eat("?")) spelling += "/";
  return attributes && cursor.eat(">")
    ? tagOf(spelling, spelling.includes("|") ? "token" : "element", attributes)
    : undefined;
}

/** Kimi K3 builds each tag from tokens: `<|open|>call tool="x"<|sep|>` and `<|close|>call<|sep|>`. */
function kimiTag(cursor: Cursor, slash: string): Tag | undefined {
  const name = cursor.run(ATTRIBUTE_NAME);
  const attributes = takeAttributes(cursor);
  return attributes && cursor.eat("<|sep|>") ? tagOf(slash + name, "token", attributes) : undefined;
}

function enclosedName(cursor: Cursor, pattern: RegExp, end: string, form: Tag["form"]): Tag | undefined {
  const spelling = cursor.run(pattern);
  return cursor.eat(end) ? tagOf(spelling, form) : undefined;
}

function readTag(cursor: Cursor): Tag | undefined {
  cursor.eat(MINIMAX_PREFIX);
  if (cursor.eat("<|open|>")) return kimiTag(cursor, "");
  if (cursor.eat("<|close|>")) return kimiTag(cursor, "/");
  if (cursor.eat("<")) return angleTag(cursor);
  if (cursor.eat("◁")) return enclosedName(cursor, TAG_NAME, "▷", "token");
  return cursor.eat("[") ? enclosedName(cursor, BRACKET_NAME, "]", "bracket") : undefined;
}

/** Takes the tag at the cursor, if there is one and it is wanted. */
export function takeTag(cursor: Cursor, wanted: TagTest = () => true): Tag | undefined {
  return cursor.attempt(() => {
    const tag = readTag(cursor);
    return tag && wanted(tag) ? tag : undefined;
  });
}

/** Like `takeTag`, after any white space. */
export function nextTag(cursor: Cursor, wanted: TagTest): Tag | undefined {
  return cursor.attempt(() => {
    cursor.space();
    return takeTag(cursor, wanted);
  });
}

/** Like `nextTag`, without moving. */
export const tagFollows = (cursor: Cursor, wanted: TagTest): boolean =>
  cursor.ahead(() => nextTag(cursor, wanted)) !== undefined;

/** Moves past the first wanted tag, however far on, or else to the end. */
export function seekTag(cursor: Cursor, wanted: TagTest): { tag: Tag; start: number } | undefined {
  for (cursor.run(UP_TO_TAG); !cursor.ended(); cursor.run(UP_TO_TAG)) {
    const start = cursor.at;
    const tag = takeTag(cursor, wanted);
    if (tag) return { tag, start };
    cursor.at += 1;
  }
  return undefined;
}

/** Moves to the tag that closes the current element. Elements inside it are skipped whole, so none of them runs. */
export function skipElement(cursor: Cursor, opener: TagTest, closer: TagTest): void {
  for (let depth = 1; depth > 0; ) {
    const found = seekTag(cursor, (tag) => opener(tag) || closer(tag));
    if (!found) return;
    depth += opener(found.tag) ? 1 : -1;
    if (depth === 0) cursor.at = found.start;
  }
}

/** True at the end of the text, and before a tag that the end has cut short. */
export function endsHere(cursor: Cursor): boolean {
  const rest = new Cursor(cursor.text, cursor.at);
  rest.space();
  const ends = !takeTag(rest) && rest.starved;
  cursor.starved ||= rest.starved;
  return ends;
}
