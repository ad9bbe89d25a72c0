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
/** Python reads these as a bell, a vertical tab, an octal code or a continued line; a regex or a path means otherwise. */
const PYTHON_ONLY = "av01234567\n";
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

/**
 * The content of a string literal. One unknown escape shows that the model was not escaping at all, so a `\n` or `\\`
 * beside it has two readings and gives undefined, except in a Windows path, where no control character belongs.
 */
export function unescaped(source: string, python: boolean, isFreeText: boolean): Unescaped | undefined {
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
  if (isPath && !isFreeText) return { text: source, backslashes: "kept" };
  // Outside code, a model that escapes every apostrophe and nothing else unknown means apostrophes.
  if (!isFreeText && unknown.size === 1 && unknown.has("'") && !known.has("\\") && !BARE_APOSTROPHE.test(source)) {
    const plain = unescaped(source.replaceAll("\\'", "'"), python, isFreeText);
    return plain?.backslashes === "decoded" ? { ...plain, backslashes: "needless" } : undefined;
  }
  if (python && [...unknown].some((code) => PYTHON_ONLY.includes(code))) return undefined;
  // In JSON, \' may be a needless escape or a shell's own. Nobody means a backspace by \b.
  if (unknown.has("'") || [...known].some((code) => !`b"'`.includes(code))) return undefined;
  return { text: source.replace(/\\(["'])/g, "$1"), backslashes: "kept" };
}
