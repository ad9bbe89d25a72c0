import type { Cursor } from "./cursor.js";

/** An XML tag or a special token. `<｜DSML｜tool_calls>`, `<minimax:tool_calls>` and `[TOOL_CALLS]` share one name. */
export interface Tag {
  readonly name: string;
  readonly closing: boolean;
  /** Written with bars, like `<|im_end|>`. */
  readonly special: boolean;
  /** The `x` of `<function=x>` or `<invoke name="x">`, or "". */
  readonly label: string;
  readonly attributes: string;
}

const TAG_NAME = /[\w▁|｜:/?]{0,48}/y;
const TOKEN_NAME = /[A-Z_/]{0,24}/y;
const ATTRIBUTES = /[^<>\n]{0,300}/y;
const UP_TO_TAG = /[^<[]*/y;
const LABEL = /(?:^|\sname)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))/;
const WITH_ATTRIBUTES = new Set([
  "function",
  "invoke",
  "parameter",
  "param",
  "tool_call",
  "function_call",
  "tool_use",
  "xml",
]);

const CALL_OPENERS = new Set([
  "tool_call",
  "tool_calls",
  "toolcall",
  "tool_use",
  "tool_request",
  "function_call",
  "function_calls",
  "functioncall",
  "longcat_tool_call",
  "tool_call_start",
  "tool_call_begin",
  "tool_calls_begin",
  "tool_calls_section_begin",
  "start_function_call",
  "python_tag",
  "python_start",
  "action_start",
  "start_action",
  "tools_prefix",
]);

const CALL_ENDS = new Set([
  "tool_call_end",
  "tool_calls_end",
  "tool_calls_section_end",
  "end_function_call",
  "end_tool_request",
  "python_end",
  "action_end",
  "end_action",
  "tools_suffix",
  "call",
  "eom_id",
  "eom",
  "eot_id",
  "eot",
  "im_end",
  "end_of_turn",
  "end_of_sentence",
]);

export const opensCalls = (tag: Tag): boolean => !tag.closing && CALL_OPENERS.has(tag.name);
export const closesCalls = (tag: Tag): boolean => (tag.closing ? CALL_OPENERS : CALL_ENDS).has(tag.name);
export const opens =
  (...names: string[]) =>
  (tag: Tag): boolean =>
    !tag.closing && names.includes(tag.name);
export const closes =
  (...names: string[]) =>
  (tag: Tag): boolean =>
    tag.closing && names.includes(tag.name);

function angleTag(cursor: Cursor): Tag | undefined {
  let written = cursor.run(TAG_NAME).replaceAll("｜", "|");
  // DeepSeek V4 also writes `<｜｜DSML｜｜ invoke>` and `<｜DSML｜calls>`.
  if (/DSML\|+$/.test(written) && cursor.eat(" ")) written += cursor.run(TAG_NAME);
  const name = written
    .toLowerCase()
    .replaceAll("▁", "_")
    .replace(/\|calls$/, "|tool_calls")
    .replace(/\|dsml\||[|/?]/g, "")
    .replace(/^\w+:/, "");
  const attributes = WITH_ATTRIBUTES.has(name) ? cursor.run(ATTRIBUTES) : "";
  if (name === "" || !cursor.eat(">")) return undefined;
  const label = LABEL.exec(attributes);
  return {
    name,
    // Gemma closes `<|tool_call>` with `<tool_call|>`.
    closing: /^\|?\/|^[^|]+\|$/.test(written),
    special: /[|?]/.test(written),
    label: label?.[1] ?? label?.[2] ?? label?.[3] ?? "",
    attributes,
  };
}

function bracketToken(cursor: Cursor): Tag | undefined {
  const written = cursor.run(TOKEN_NAME);
  if (written === "" || !cursor.eat("]")) return undefined;
  const name = written.replace("/", "").toLowerCase();
  return { name, closing: written.startsWith("/"), special: false, label: "", attributes: "" };
}

/** Takes the tag at the cursor, if there is one and it is wanted. */
export function takeTag(cursor: Cursor, wanted: (tag: Tag) => boolean = () => true): Tag | undefined {
  return cursor.attempt(() => {
    const tag = cursor.eat("<") ? angleTag(cursor) : cursor.eat("[") ? bracketToken(cursor) : undefined;
    return tag && wanted(tag) ? tag : undefined;
  });
}

/** Like `takeTag`, after any white space. */
export function nextTag(cursor: Cursor, wanted: (tag: Tag) => boolean): Tag | undefined {
  return cursor.attempt(() => {
    cursor.space();
    return takeTag(cursor, wanted);
  });
}

/** Moves past the first wanted tag, however far on, or else to the end. */
export function seekTag(cursor: Cursor, wanted: (tag: Tag) => boolean): { tag: Tag; start: number } | undefined {
  for (cursor.run(UP_TO_TAG); !cursor.ended(); cursor.run(UP_TO_TAG)) {
    const start = cursor.at;
    const tag = takeTag(cursor, wanted);
    if (tag) return { tag, start };
    cursor.at += 1;
  }
  return undefined;
}

/** Moves past the tag that closes the current element. Elements inside it are skipped whole, so none of them runs. */
export function skipElement(cursor: Cursor, opener = opensCalls, closer = closesCalls): void {
  for (let depth = 1; depth > 0; ) {
    const found = seekTag(cursor, (tag) => opener(tag) || closer(tag));
    if (!found) return;
    depth += opener(found.tag) ? 1 : -1;
  }
}

/** True at the end of the text, and before a tag that the end has cut short. */
export function endsHere(cursor: Cursor): boolean {
  return cursor.ahead(() => {
    cursor.space();
    if (cursor.eat("<")) cursor.run(ATTRIBUTES);
    else if (cursor.eat("[")) cursor.run(TOKEN_NAME);
    return cursor.ended();
  });
}
