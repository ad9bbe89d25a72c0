import { Cursor } from "./cursor.js";
import { seekTag, type TagTest } from "./tags.js";

const LAST_TAG = /<[^<>\n]{0,64}>?\s*$/;
/** A closer that has lost its first bracket, or has the wrong ones. */
const LAST_REMNANT = /(?:(?:^|\/)param\w{0,16}(?:[>\]]|&gt;)|^\[\/\w+\])\s*$/m;

/** Whether the tag at this position is talked about: it is quoted, or has a space before it within a line of text. */
export const isMention = (text: string, at: number): boolean =>
  /(?:["'`]|\S )$/.test(text.slice(Math.max(0, at - 2), at));

/** Whether one of these tags has no partner in the text, and is more than a mention. */
function hasLoneTag(text: string, wanted: TagTest): boolean {
  const cursor = new Cursor(text);
  /** For each name, whether each tag that is still open would be a fault. */
  const open = new Map<string, boolean[]>();
  for (let found = seekTag(cursor, () => true); found; found = seekTag(cursor, () => true)) {
    const { tag, start } = found;
    const needsPartner = wanted(tag) && !(isMention(text, start) && !cursor.endsLine());
    const openers = open.get(tag.name) ?? [];
    open.set(tag.name, openers);
    if (tag.closing && openers.pop() === undefined && needsPartner) return true;
    if (!tag.closing && !tag.empty) openers.push(needsPartner);
  }
  return [...open.values()].some((openers) => openers.includes(true));
}

/** A value that its closing tag ended. Undefined if it may hold a piece of the call's own markup. */
export function closedValue(text: string, key: string, isMarkup: TagTest): string | undefined {
  const closer = `</${key}>`;
  const closedTwice = text.includes(closer) && !text.includes(`<${key}>`) && !text.includes(`<${key} `);
  return closedTwice || hasLoneTag(text, (tag) => isMarkup(tag) || /^(?:param|arg_)/.test(tag.name)) ? undefined : text;
}

/** A value that lacks its closing tag. One named after the key stands for it, and any other lone tag may be it, misspelt. */
export function unclosedValue(text: string, key: string): string | undefined {
  const isWhole = (value: string) => {
    const last = LAST_TAG.exec(value)?.[0].trimEnd();
    const endsInRemnant = last?.startsWith("</") ? !/^<\/[\w:-]+>$/.test(last) : /^<\S*$|^<\\?\//.test(last ?? "");
    return !endsInRemnant && !LAST_REMNANT.test(value) && !hasLoneTag(value, ({ form }) => form !== "bracket");
  };
  const trimmed = text.trimEnd();
  const closer = `</${key}>`;
  return (trimmed.endsWith(closer) ? [text, trimmed.slice(0, -closer.length)] : [text]).find(isWhole);
}
