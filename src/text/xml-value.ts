import type { Kind } from "../../registry/index.js";
import { writeExact } from "../repair/syntax/exact-json.js";
import { scanValue } from "../repair/syntax/scan.js";
import type { KnownTool } from "../repair/types.js";

const KINDS_BY_FIRST_CHARACTER: Readonly<Record<string, readonly Kind[]>> = {
  "{": ["object"],
  "[": ["array"],
  '"': [],
  t: ["boolean"],
  f: ["boolean"],
  n: ["null"],
};

const CDATA_START = "<![CDATA[";
const CDATA_END = "]]>";

function asJson(text: string): string | undefined {
  const trimmed = text.trim();
  const scan = scanValue(trimmed);
  return scan.ok && scan.end === trimmed.length ? writeExact(scan.value) : undefined;
}

/** Opens a value that is one CDATA section. Undefined if it only begins with one. */
export function withoutCdata(text: string): string | undefined {
  const trimmed = text.trim();
  if (!trimmed.startsWith(CDATA_START)) return text;
  const end = trimmed.indexOf(CDATA_END);
  return end === trimmed.length - CDATA_END.length ? trimmed.slice(CDATA_START.length, end) : undefined;
}

/**
 * The JSON of a parameter that was written without quotes. The schema says whether `404` is text or a number.
 * When in doubt it stays text, which loses nothing and which the judge can still convert.
 */
export function typedValue(tool: KnownTool | undefined, key: string, sent: string, saidToBeJson: boolean): string {
  // A path on a line of its own is indented with its markup.
  const text = tool?.fields().paths.has(key) && sent.includes("\n") ? sent.trim() : sent;
  const kinds = tool?.kindsOf(key);
  const mayBeJson = kinds ? kinds.size > 1 || !kinds.has("string") : saidToBeJson || tool?.fields().declared.has(key);
  const json = mayBeJson ? asJson(text) : undefined;
  if (json === undefined) return JSON.stringify(kinds && !kinds.has("string") ? text.trim() : text);

  const written = KINDS_BY_FIRST_CHARACTER[json.charAt(0)] ?? ["number", "integer"];
  const allowed = written.some((kind) => kinds?.has(kind) ?? true);
  if (kinds && !kinds.has("string")) return allowed || /^["[{n]/.test(json) ? json : JSON.stringify(text.trim());
  // Where text is allowed too, only what is spelt as JSON spells it is anything else: `007` and `None` are text.
  const speltAsJson = /^[[{]/.test(text) || json === text;
  return saidToBeJson || (allowed && speltAsJson) ? json : JSON.stringify(text);
}
