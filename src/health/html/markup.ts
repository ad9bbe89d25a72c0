/** Text that is already safe in a page. Only `html` and constants make it. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** Control and direction characters could hide or reorder the text around a name. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}]/gu;

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "number") return String(Number(content.toFixed(2)));
  if (typeof content !== "string") return content ? content.map(sourceOf).join("") : "";
  return content.replace(INVISIBLE, " ").replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Escapes every string that is put in, for element text and quoted attributes alike. */
export function html(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(literals.map((literal, index) => literal + sourceOf(contents[index])).join(""));
}
