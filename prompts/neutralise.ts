const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const LOOKALIKES: Record<string, string> = { "<": "‹", ">": "›", "`": "'" };
/** An angle bracket is left only where it can be no part of a tag, as in `"<="` or `"> 5"`. */
const MARKUP = new RegExp(`${INVISIBLE.source}|\`|<(?![<=>-]{0,2}(?:"| ?\\d))|(?<!"[<=>-]{0,2})>`, "gu");

const bounded = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;

/** Prose from a model or a tool server as one bounded line that can open no tag, code span or terminal escape. */
export function neutralise(text: string, maxLength = 80): string {
  return bounded(text, maxLength)
    .replace(INVISIBLE, " ")
    .replace(/[<>`]/g, (mark) => LOOKALIKES[mark] ?? mark);
}

const unitEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** The same for a name, a value or JSON that a model must reproduce: JSON's own escapes keep what it spells. */
export function escapeMarkup(text: string, maxLength = 80): string {
  return bounded(text, maxLength).replace(MARKUP, (mark) => mark.split("").map(unitEscape).join(""));
}
