import type { Site } from "./mode.js";
import { LINK_MARK } from "./modes/markdown-link-unwrap.js";
import { descriptionOf, holdsFreeText, isPathField } from "./roles.js";

type Field = Pick<Site, "tool" | "key" | "shape">;

const CONTROL = /\p{Cc}/u;
/** `"C:\temp"` is legal JSON for a drive, a tab and `emp`. */
const MANGLED_DRIVE_PATH = /^[A-Za-z]:(?:\\\S{0,260})?[\b\t\n\f\r][a-z]/;
/** The same further into a string or after `.`, and the backspace and form feed that `\bword` and `\frac` leave. */
const MANGLED_ANYWHERE = /[\b\f]|(?:^|[ "'=])(?:[A-Z]:(?:\\\S{0,260})?[\t\n\r]|\.\.?\t)[a-z]|^\.\.?[\n\r][a-z]/;
/** A gap in a template, a type's name, or a word that says that there is no value. */
const PLACEHOLDER =
  /^(?:\.{3,}|…|<[\w -]+>|\$?\{\{? ?[\w.]+ ?\}?\}|string|array|list|null|nil|none|undefined|unknown|empty|n\/a)$/i;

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
  MANGLED_ANYWHERE.test(text) || MANGLED_DRIVE_PATH.test(text) || (CONTROL.test(text) && isPathField(field));

export const looksLikePlaceholder = (text: string): boolean => PLACEHOLDER.test(text.trim());

/** Whether a string stands in for a value. Free text may hold anything, and so may a field that names this word. */
export function isPlaceholder(text: string, { key, shape }: Field): boolean {
  if (shape.members || text === shape.keyword("default")) return false;
  const description = descriptionOf(shape);
  if (text === description) return text !== "";
  return looksLikePlaceholder(text) && !holdsFreeText(key) && !description.includes(text);
}
