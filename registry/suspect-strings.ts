import type { Site } from "./mode.js";
import { LINK_MARK } from "./modes/markdown-link-unwrap.js";
import { COMMAND_KEYS, descriptionOf, holdsFreeText, isPathField, isTextKey } from "./roles.js";
import { CALL_MARKUP, fold, TEMPLATE_TOKEN } from "./spelling.js";

type Field = Pick<Site, "tool" | "key" | "shape">;

const CONTROL = /\p{Cc}/u;
/** `"C:\temp"` is legal JSON for a drive, a tab and `emp`. */
const MANGLED_DRIVE_PATH = /^[A-Za-z]:(?:\\\S{0,260})?[\b\t\n\f\r][a-z]/;
/** Outside a path, `Q:` and a line break may begin a text. A usual drive or a backslash shows that it does not. */
const SURE_DRIVE_PATH = /^(?:[C-Fc]:[\t\n][a-z]{2}|[A-Za-z]:(?:[\b\f\r]|\\\S{0,260}[\b\t\n\f\r])[a-z])[^ ]*$/;
/** A path further into a string, and what `\bword`, `\frac`, `\rho` and `a \times b` leave. */
const MANGLED_ANYWHERE =
  /[\b\f]|(?:\r|\S \t|\$\t)[a-z]|(?:^|[ "'=])(?:[A-Z]:(?:\\\S{0,260})?[\t\n]|\.\.?\t)[a-z]|^\.\.?\n[a-z]/;
/** A tab inside a word, in a value of one line. */
const TAB_IN_WORD = /^[^\t\n]*\S\t[a-z].*$/;
/** A line break in one word that is a path by its marks or its extension, or an account such as `CORP\nancy`. */
const BREAK_IN_NAME = /^(?:(?=\S*[/%~])\S+|[A-Z]{2,})\n[a-z]\S*$|^\S+\n[a-z]\S*\.\w{1,5}$/;
/** A gap in a template, such as `<name>`, `[your name]` or `{{name}}`. */
const GAP = /^(?:\.{3,}|…|\?{3,}|<[\p{L}\p{N}_ '-]+>|\[\p{L}+(?: \p{L}+)+\]|\$?\{\{? ?[\w.]+ ?\}?\}|your_\w+)$/iu;
const GAP_IN_PATH = /<[\p{L}\p{N}_ -]+>|\{\{ ?\w+ ?\}\}|(?:^|\/)(?:path\/to|\.\.\.)\//u;
/** A path in quotes, a list of paths or a link: the notation is no part of any name. */
const NOTATION = /^(["'`]).*\1$|^\[\s*["']|\]\(\w+:\/\//;
/** A string that ran on into the next field. */
const NEXT_FIELD = /^[^{"]*", ?"\w+" ?:/;
/** A type's name, or a word that says that there is no value. */
const NO_VALUE =
  /^(?:str|string|array|list|null|nil|nan|none|nothing|undefined|unknown|unspecified|empty|tbd|n\/a|not applicable)\.?$/i;
const OPENING_TAG = /<\w[^<>]{0,200}>/;
const LAST_TAG = /<[^<>]{1,42}>(?=\s*$)/;

/** True for every path that is repaired or bounced in a valid call. The fast check asks this. */
export const isSuspectPath = (text: string): boolean => text.includes(LINK_MARK) || CONTROL.test(text);

/** The same for a string in any other field. */
export const isSuspectString = (text: string): boolean => text[1] === ":" && SURE_DRIVE_PATH.test(text);

/** A `file` may be a file's content, and `paths` a list with one on each line. */
const mayHoldLines = (text: string, key: string): boolean =>
  /(?:files?|paths)$/i.test(key) && text.includes("\n") && /\s\S+\s|\.\w{1,5}\n|\n(?![a-z])/.test(text);

/** Whether a path holds a control character, most likely from a backslash that was not doubled. */
export function isMangledPath(text: string, field: Field): boolean {
  if (!CONTROL.test(text)) return false;
  if (isPathField(field)) return MANGLED_DRIVE_PATH.test(text) || !mayHoldLines(text, field.key);
  return SURE_DRIVE_PATH.test(text) && !holdsFreeText(field.key);
}

/** The wider test, for a call that needed repair. */
export const mayHaveLostBackslash = (text: string, field: Field): boolean =>
  CONTROL.test(text) &&
  (isPathField(field) ||
    MANGLED_ANYWHERE.test(text) ||
    MANGLED_DRIVE_PATH.test(text) ||
    (COMMAND_KEYS.has(field.key) && TAB_IN_WORD.test(text)) ||
    (!holdsFreeText(field.key) && (TAB_IN_WORD.test(text) || BREAK_IN_NAME.test(text))));

export const looksLikePlaceholder = (text: string): boolean => GAP.test(text.trim()) || NO_VALUE.test(text.trim());

/** `[city]` or `<city>` for `city`. */
const echoesKey = (text: string, key: string): boolean =>
  /^[<[{].{1,64}[>\]}]$/.test(text) && fold(text.slice(1, -1)) === fold(key);

/** Whether a string only repeats what the schema says of its field, as an example or a definition would. */
export function echoesSchema(text: string, field: Field): boolean {
  const { key, shape } = field;
  if (shape.members || text === shape.keyword("default") || text === "") return false;
  if (text === descriptionOf(shape)) return true;
  if (holdsFreeText(key) && !isTextKey(key)) return false;
  return text === "..." || echoesKey(text, key) || (text === "string" && isPathField(field));
}

/** Whether a string stands in for a value. Free text may hold any word, and so may a field that names this word. */
export function isPlaceholder(text: string, field: Field): boolean {
  const { key, shape } = field;
  if (echoesSchema(text, field)) return true;
  if (shape.members || text === shape.keyword("default") || holdsFreeText(key)) return false;
  if (descriptionOf(shape).includes(text)) return false;
  return looksLikePlaceholder(text) || (isPathField(field) && (text === key || GAP_IN_PATH.test(text)));
}

export const isPathInNotation = (text: string, field: Field): boolean =>
  isPathField(field) && !mayHoldLines(text, field.key) && NOTATION.test(text);

/** Whether a value holds a template's token, or a closing tag with no opening one, as a server's parser leaves them. */
export function holdsCallMarkup(text: string, field: Field): boolean {
  if (holdsFreeText(field.key)) {
    // Free text may hold any tag, so only the call's own count, and only at its end.
    const last = LAST_TAG.exec(text.slice(-64))?.[0] ?? "";
    const wasOpened = last.startsWith("</") && text.includes(`<${last.slice(2, -1)}`);
    return CALL_MARKUP.test(last) && !wasOpened;
  }
  return (
    (TEMPLATE_TOKEN.test(text) && !OPENING_TAG.test(text)) || NEXT_FIELD.test(text) || isPathInNotation(text, field)
  );
}
