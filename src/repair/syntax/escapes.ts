import { COMMAND_KEYS, holdsFreeText, isPathKey, isPatternKey } from "../../../registry/index.js";
import { parseNatively } from "./native.js";

/** From here on, trying `JSON.parse` first pays for the times that it fails. */
const LONG_TEXT = 512;
const JSON_ESCAPES: Record<string, string> = {
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  "/": "/",
  "\\": "\\",
  '"': '"',
};
const JSON_ESCAPE = /\\(u[\da-fA-F]{4}|.)/gs;
const PYTHON_ESCAPE = /\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|U(?:000[\da-fA-F]|0010)[\da-fA-F]{4}|.)/gs;
/** A character by its code, as in `\x1b`, `\U0001F600`, `\u{e9}` or `\033`. */
const FOREIGN_ESCAPE = /\\(?:x[\da-fA-F]{2}|U[\da-fA-F]{8}|u\{|[0-3][0-7]{2}(?!\d))/;
const REGEX_CLASSES = "dDwWsS";
const REGEX_MARKS = ".^$*+?()[]{}|/-";
/** A shell reads `\$` and `$` differently, and a model may have escaped either for no reason. */
const SHELL_MARKS = ".*?()[]{}|;+ ";
const HOLDS_DRIVE = /(?:^|[ "'=])[A-Za-z]:\\/;
const BARE_APOSTROPHE = /(?<!\\)'/;
/** `C:\` or `.\`, with a backslash that was not doubled. */
const BARE_WINDOWS_PATH = /^(?:[A-Za-z]:|\.\.?)\\(?!\\)/;

export interface Unescaped {
  readonly text: string;
  /** `kept`: the model did not escape its backslashes. `doubtful`: legal, but it reads as if it had not. */
  readonly backslashes: "decoded" | "needless" | "kept" | "doubtful";
}

function decoded(code: string, python: boolean): string | undefined {
  if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
  if (python && (code === "'" || code === "/")) return code === "'" ? code : undefined;
  return JSON_ESCAPES[code];
}

/** Whether a string is written in something that has backslashes of its own: a path, a regex or a command. */
function ownsBackslashes(source: string, codes: readonly string[], key: string): boolean {
  const allIn = (marks: string) => codes.every((code) => marks.includes(code));
  if (FOREIGN_ESCAPE.test(source)) return false;
  if (isPathKey(key) || HOLDS_DRIVE.test(source)) return codes.every((code) => /[\p{L}\p{N}]/u.test(code));
  if (COMMAND_KEYS.has(key) && allIn(SHELL_MARKS)) return true;
  return (
    allIn(REGEX_CLASSES + REGEX_MARKS) && (isPatternKey(key) || codes.some((code) => REGEX_CLASSES.includes(code)))
  );
}

/**
 * The content of a string literal. One unknown escape shows that the model was not escaping at all, so a `\n` or `\\`
 * beside it has two readings and gives undefined, except in a Windows path, where no control character belongs.
 */
export function unescaped(source: string, python: boolean, key: string): Unescaped | undefined {
  if (!python && source.length > LONG_TEXT && !source.includes("\\b") && !BARE_WINDOWS_PATH.test(source)) {
    const native = parseNatively(`"${source}"`);
    if (typeof native === "string") return { text: native, backslashes: "decoded" };
  }
  const unknown = new Set<string>();
  const known = new Set<string>();
  const text = source.replace(python ? PYTHON_ESCAPE : JSON_ESCAPE, (_, code: string) => {
    const character = decoded(code, python);
    (character === undefined ? unknown : known).add(code.charAt(0));
    return character ?? "";
  });
  const isPath = BARE_WINDOWS_PATH.test(source) && !["\\", '"', "'"].some((code) => known.has(code));
  if (unknown.size === 0) return { text, backslashes: isPath || known.has("b") ? "doubtful" : "decoded" };
  if (isPath && (isPathKey(key) || !(holdsFreeText(key) || /\s/.test(source))))
    return { text: source, backslashes: "kept" };
  // Outside code, a model that escapes every apostrophe and nothing else unknown means apostrophes.
  if (
    !holdsFreeText(key) &&
    unknown.size === 1 &&
    unknown.has("'") &&
    !known.has("\\") &&
    !BARE_APOSTROPHE.test(source)
  ) {
    const plain = unescaped(source.replaceAll("\\'", "'"), python, key);
    return plain?.backslashes === "decoded" ? { ...plain, backslashes: "needless" } : undefined;
  }
  // Nobody means a backspace by \b.
  if ([...known].some((code) => !`b"'`.includes(code)) || !ownsBackslashes(source, [...unknown], key)) return undefined;
  return { text: source.replace(/\\(["'])/g, "$1"), backslashes: "kept" };
}
