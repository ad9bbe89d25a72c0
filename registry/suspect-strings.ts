import type { Site } from "./mode.js";
import { LINK_MARK } from "./modes/markdown-link-unwrap.js";
import { descriptionOf, holdsFreeText, isPathField, isTextKey } from "./roles.js";
import { fold, TEMPLATE_TOKEN } from "./spelling.js";

type Field = Pick<Site, "tool" | "key" | "shape">;

const CONTROL = /\p{Cc}/u;
/** `"C:\temp"` is legal JSON for a drive, a tab and `emp`. */
const MANGLED_DRIVE_PATH = /^[A-Za-z]:(?:\\\S{0,260})?[\b\t\n\f\r][a-z]/;
/** The same further into a string or after `.`, and the backspace and form feed that `\bword` and `\frac` leave. */
const MANGLED_ANYWHERE = /[\b\f]|(?:^|[ "'=])(?:[A-Z]:(?:\\\S{0,260})?[\t\n\r]|\.\.?\t)[a-z]|^\.\.?[\n\r][a-z]/;
/** One word with a tab in it, or with a line break before a file's name: a relative path in any field. */
const MANGLED_WORD = /^[\w.-]+(?:[\t\r][a-z]\S*|\n[a-z]\S*\.\w{1,5})$/;
/** A gap in a template, such as `<name>` or `{{name}}`. */
const GAP = /^(?:\.{3,}|…|<[\w -]+>|\$?\{\{? ?[\w.]+ ?\}?\}|YOUR_\w+)$/;
const GAP_IN_PATH = /<[\w -]+>|\{\{ ?\w+ ?\}\}|(?:^|\/)path\/to\//;
/** A type's name, or a word that says that there is no value. */
const NO_VALUE =
  /^(?:str|string|array|list|null|nil|nan|none|nothing|undefined|unknown|unspecified|empty|tbd|n\/a|not applicable)\.?$/i;
const OPENING_TAG = /<\w[^<>]{0,200}>/;

/** True for every path that is repaired or bounced in a valid call. The fast check asks this. */
export const isSuspectPath = (text: string): boolean => text.includes(LINK_MARK) || CONTROL.test(text);

/** The same for a string in any other field. */
export const isSuspectString = (text: string): boolean => text[1] === ":" && MANGLED_DRIVE_PATH.test(text);

/** A `file` may be a file's content, and `paths` a list with one on each line. */
const mayHoldLines = (text: string, key: string): boolean =>
  /(?:files?|paths)$/i.test(key) && text.includes("\n") && /\s\S+\s|\n$/.test(text);

/** Whether a path holds a control character, most likely from a backslash that was not doubled. */
export function isMangledPath(text: string, field: Field): boolean {
  if (!CONTROL.test(text)) return false;
  if (isPathField(field)) return MANGLED_DRIVE_PATH.test(text) || !mayHoldLines(text, field.key);
  // With a space in it, `Q:` and a line break may as well begin a text.
  return MANGLED_DRIVE_PATH.test(text) && !holdsFreeText(field.key) && !text.includes(" ");
}

/** The wider test, for a call that needed repair. */
export const mayHaveLostBackslash = (text: string, field: Field): boolean =>
  CONTROL.test(text) &&
  (isPathField(field) ||
    MANGLED_ANYWHERE.test(text) ||
    MANGLED_DRIVE_PATH.test(text) ||
    (!holdsFreeText(field.key) && MANGLED_WORD.test(text)));

export const looksLikePlaceholder = (text: string): boolean => GAP.test(text.trim()) || NO_VALUE.test(text.trim());

/** `[city]` or `<city>` for `city`. */
const echoesKey = (text: string, key: string): boolean =>
  /^[<[{].{1,64}[>\]}]$/.test(text) && fold(text.slice(1, -1)) === fold(key);

/** Whether a string stands in for a value. Free text may hold any word, and so may a field that names this word. */
export function isPlaceholder(text: string, field: Field): boolean {
  const { key, shape } = field;
  if (shape.members || text === shape.keyword("default")) return false;
  const description = descriptionOf(shape);
  if (description.includes(text)) return text === description && text !== "";
  if (holdsFreeText(key)) return isTextKey(key) && (text === "..." || echoesKey(text, key));
  return looksLikePlaceholder(text) || echoesKey(text, key) || (GAP_IN_PATH.test(text) && isPathField(field));
}

/** Whether a value holds a template's token, or a closing tag with no opening one, as a server's parser leaves them. */
export const holdsCallMarkup = (text: string, { key }: Field): boolean =>
  !holdsFreeText(key) && TEMPLATE_TOKEN.test(text) && !OPENING_TAG.test(text);
