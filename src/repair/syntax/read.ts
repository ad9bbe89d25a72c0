import { isDeepStrictEqual } from "node:util";
import { CHANNEL_WORDS, isEmptyRecord, isRecord, type SyntaxFault, TEMPLATE_TOKEN } from "../../../registry/index.js";
import { parseNatively } from "./native.js";
import { type Scan, scanValue } from "./scan.js";

const FENCE = /`{3,8}(?:[A-Za-z]\w{0,15}(?=\s*[[{"']))?|`/;
const TOKEN = new RegExp(`(?:${TEMPLATE_TOKEN.source})(?:(?:${CHANNEL_WORDS.join("|")})\\b)?|\\\\n`);
/** What may stand around a value without carrying any meaning. */
const WRAPPING = new RegExp(`\\s+|(${FENCE.source})|(${TOKEN.source})|([}\\]);]|,(?=\\s*\\{))`, "y");

function skipWrapping(text: string, start: number, afterValue: boolean, syntaxFaults: Set<SyntaxFault>): number {
  for (let at = start; ; ) {
    WRAPPING.lastIndex = at;
    const [found, fence, token, closer] = WRAPPING.exec(text) ?? [];
    if (found === undefined || (closer && !afterValue)) return at;
    if (fence) syntaxFaults.add("codeFenceStrip");
    else if (token || (closer && closer !== ",")) syntaxFaults.add("strayTokenStrip");
    else if (/[^ \t\r\n,]/.test(found)) syntaxFaults.add("looseJsonParse");
    at += found.length;
  }
}

/** `{\"a\": 1}` is encoded twice and has lost its outer quotes. It reads as the string that it was. */
function readEscaped(text: string): Scan | undefined {
  const value = /^\s*\{\s*\\"/.test(text) ? parseNatively(`"${text.trim()}"`) : undefined;
  return value === undefined ? undefined : { ok: true, value, end: text.length, syntaxFaults: new Set() };
}

/** `{{"a": 1}}`, as in a prompt template. Doubled braces further in are not read. */
function readDoubled(text: string, start: number): Scan | undefined {
  if (!text.startsWith("{{", start)) return undefined;
  const scan = scanValue(text, start + 1);
  if (!scan.ok || text[scan.end] !== "}") return undefined;
  return { ...scan, end: scan.end + 1, syntaxFaults: new Set([...scan.syntaxFaults, "looseJsonParse"]) };
}

/** Reads a whole text that should be one value. The value is undefined when the text holds none. */
export function readText(text: string, isArguments = false): Scan {
  const escaped = readEscaped(text);
  if (escaped) return escaped;
  const syntaxFaults = new Set<SyntaxFault>();
  let value: unknown;
  let at = skipWrapping(text, 0, false, syntaxFaults);
  while (at < text.length) {
    if (value !== undefined && !(isRecord(value) && text[at] === "{")) return { ok: false, reason: "unparsable", at };
    const scan = readDoubled(text, at) ?? scanValue(text, at, isArguments);
    if (!scan.ok) return scan;
    if (value !== undefined) {
      const isRepeat = isEmptyRecord(value) || isDeepStrictEqual(value, scan.value);
      if (!isRepeat) return { ok: false, reason: "unparsable", at, doubt: "several-values" };
      syntaxFaults.add("repeatedObjectCollapse");
    }
    value = scan.value;
    for (const fault of scan.syntaxFaults) syntaxFaults.add(fault);
    at = skipWrapping(text, scan.end, true, syntaxFaults);
  }
  // An opening fence or token with nothing after it is the start of a call, not an empty one.
  if (value === undefined && syntaxFaults.size > 0) return { ok: false, reason: "cut-off", at };
  return { ok: true, value, end: at, syntaxFaults };
}
