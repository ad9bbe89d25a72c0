import { isDeepStrictEqual } from "node:util";
import { isEmptyRecord, isRecord, type Quirk, TEMPLATE_TOKEN } from "../../../registry/index.js";
import { type Scan, scanValue } from "./scan.js";

const FENCE = /`{3,8}(?:[A-Za-z]\w{0,15}(?=\s*[[{"']))?|`/;
/** What may stand around a value without carrying any meaning. */
const WRAPPING = new RegExp(`\\s+|(${FENCE.source})|(${TEMPLATE_TOKEN.source}|\\\\n)|([}\\]);])`, "y");

function skipWrapping(text: string, start: number, afterValue: boolean, quirks: Set<Quirk>): number {
  for (let at = start; ; ) {
    WRAPPING.lastIndex = at;
    const [found, fence, token, closer] = WRAPPING.exec(text) ?? [];
    if (found === undefined || (closer && !afterValue)) return at;
    if (fence) quirks.add("codeFenceStrip");
    else if (token || closer) quirks.add("strayTokenStrip");
    else if (/[^ \t\r\n]/.test(found)) quirks.add("looseJsonParse");
    at += found.length;
  }
}

/** Reads a whole text that should be one value. The value is undefined when the text holds none. */
export function readText(text: string): Scan {
  const quirks = new Set<Quirk>();
  let value: unknown;
  let at = skipWrapping(text, 0, false, quirks);
  while (at < text.length) {
    if (value !== undefined && !(isRecord(value) && text[at] === "{")) return { ok: false, reason: "unparsable", at };
    const scan = scanValue(text, at);
    if (!scan.ok) return scan;
    if (value !== undefined) {
      const isRepeat = isEmptyRecord(value) || isDeepStrictEqual(value, scan.value);
      if (!isRepeat) return { ok: false, reason: "unparsable", at, doubt: "several-values" };
      quirks.add("repeatedObjectCollapse");
    }
    value = scan.value;
    for (const quirk of scan.quirks) quirks.add(quirk);
    at = skipWrapping(text, scan.end, true, quirks);
  }
  // An opening fence or token with nothing after it is the start of a call, not an empty one.
  if (value === undefined && quirks.size > 0) return { ok: false, reason: "cut-off", at };
  return { ok: true, value, end: at, quirks };
}
