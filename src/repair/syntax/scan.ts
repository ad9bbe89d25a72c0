import { isDeepStrictEqual } from "node:util";
import { type Fields, JSON_NUMBER, put, SourceNumber, type SyntaxFault } from "../../../registry/index.js";
import { LIMITS } from "../../limits.js";
import { unescaped } from "./escapes.js";
import { isEscaped } from "./native.js";

export interface ScanFailure {
  readonly ok: false;
  readonly reason: "cut-off" | "unparsable" | "too-deep";
  readonly at: number;
  /** Set when the text is readable, but in more than one way. */
  readonly doubt?: "backslash" | "duplicate-key" | "several-values" | undefined;
}

export type Scan =
  | {
      readonly ok: true;
      readonly value: unknown;
      readonly end: number;
      readonly syntaxFaults: ReadonlySet<SyntaxFault>;
    }
  | ScanFailure;

const GEMMA_QUOTE = '<|"|>';
const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/y;
const WORD = /[\p{L}_$][\p{L}\p{N}_$-]*/uy;
const BARE_KEY = /[\p{L}\p{N}_$][\p{L}\p{N}_$.-]*/uy;
const LOOSE_GAP = /\\[nrt]|[\u00a0\ufeff]/y;
/** Plain words to the end of a field's line. Any other comment may be an operator, or stand for what was left out. */
const REMARK = /[ \t]*(?:\/\/|#) ?\p{L}[\p{L}\p{N} ,'()-]*\.?\r?\n/uy;
/** An escape that code holds as two characters as often as it means one. */
const CONTROL_ESCAPE = /\\[nrt\\]/;
/** What is left of a token when the text ends inside it. */
const TOKEN_STUB = /(?:[\w+.-]{0,32}|[/\\]|<\|?"?\|?)$/y;
const WORDS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const PYTHON_WORDS = new Map<string, unknown>([
  ["True", true],
  ["False", false],
  ["None", null],
]);

/** Returned in place of a value once `failure` is set. Cheaper than throwing, and failures are routine here. */
const FAILED = Symbol();

class Scanner {
  readonly syntaxFaults = new Set<SyntaxFault>();
  failure: ScanFailure | undefined;
  doubtfulAt: number | undefined;
  hasRawLineBreak = false;
  /** A string in which an escape was decoded. */
  escapedAt: number | undefined;
  /** The key of the value that is being read. */
  private key = "";

  constructor(
    private readonly text: string,
    public at: number,
    private readonly isArguments: boolean,
  ) {}

  value(depth: number): unknown {
    const first = this.peek();
    if (first === "{" || first === "[" || first === "(") {
      if (depth >= LIMITS.nesting) return this.fail("too-deep");
      this.at++;
      return first === "{" ? this.object(depth + 1) : this.list(first === "[" ? "]" : ")", depth + 1);
    }
    if (this.atString(first)) return this.string();
    const digits = this.take(NUMBER);
    return digits === undefined ? this.word(depth) : this.number(digits);
  }

  private object(depth: number): unknown {
    const fields: Fields = {};
    while (this.peek() !== "}") {
      const keyAt = this.at;
      const key = this.atString(this.peek()) ? this.string() : this.bareKey();
      if (key === FAILED) return FAILED;
      if (this.peek() !== ":") return this.unexpected();
      this.at++;
      this.key = key;
      const value = this.value(depth);
      if (value === FAILED) return FAILED;
      if (Object.hasOwn(fields, key) && !isDeepStrictEqual(fields[key], value)) {
        return this.fail("unparsable", keyAt, "duplicate-key");
      }
      put(fields, key, value);
      if (!this.separator("}", this.isArguments && depth === 1)) return this.unexpected();
    }
    this.at++;
    return fields;
  }

  private list(closer: string, depth: number): unknown {
    if (closer === ")") this.syntaxFaults.add("pythonLiteralParse");
    const items: unknown[] = [];
    let isGrouping = false;
    while (this.peek() !== closer) {
      const item = this.value(depth);
      if (item === FAILED) return FAILED;
      items.push(item);
      // In Python, (1) is the number and (1,) is the tuple.
      isGrouping = closer === ")" && items.length === 1 && this.peek() === closer;
      if (!this.separator(closer)) return this.unexpected();
    }
    this.at++;
    return isGrouping ? items[0] : items;
  }

  /** Passes the comma after an item. False when neither it nor the closer is there. */
  private separator(closer: string, allowsRemark = false): boolean {
    const next = this.peek();
    if (next !== ",") return next === closer;
    this.at++;
    // After the last field or among a value's entries, a remark may stand for more of them.
    const hasRemark = allowsRemark && this.remark();
    if (this.peek() !== closer) return true;
    this.syntaxFaults.add("looseJsonParse");
    return !hasRemark;
  }

  private remark(): boolean {
    const isThere = this.take(REMARK) !== undefined;
    if (isThere) this.syntaxFaults.add("looseJsonParse");
    return isThere;
  }

  private atString(first: string | undefined): boolean {
    if (first === '"' || first === "'") return true;
    if (first === "r") return this.text[this.at + 1] === '"' || this.text[this.at + 1] === "'";
    return first === "<" && this.text.startsWith(GEMMA_QUOTE, this.at);
  }

  private string(): string | typeof FAILED {
    const { text } = this;
    const start = this.at;
    const isRaw = text[start] === "r";
    const opener = isRaw ? start + 1 : start;
    const mark = text.charAt(opener);
    const isGemma = mark === "<";
    const quote = isGemma ? GEMMA_QUOTE : text.startsWith(mark.repeat(3), opener) ? mark.repeat(3) : mark;
    const from = opener + quote.length;
    let end = text.indexOf(quote, from);
    while (end >= 0 && !isGemma && isEscaped(text, end)) end = text.indexOf(quote, end + 1);
    if (end < 0) return this.fail("cut-off", text.length);
    this.at = end + quote.length;

    const source = text.slice(from, end);
    if (isGemma) this.syntaxFaults.add("strayTokenStrip");
    else if (isRaw || quote !== '"') this.syntaxFaults.add("pythonLiteralParse");
    // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that JSON forbids
    else if (/[\x00-\x1f]/.test(source)) this.syntaxFaults.add("controlCharacterKeep");
    if (isGemma || isRaw) return source;
    this.hasRawLineBreak ||= /[\n\r]/.test(source);
    if (!source.includes("\\")) return source;
    if (source.includes("\t") && source.includes("\\t")) this.doubtfulAt = start;

    const content = unescaped(source, quote !== '"', this.key);
    if (!content) return this.fail("unparsable", start, "backslash");
    if (content.backslashes !== "kept" && CONTROL_ESCAPE.test(source)) this.escapedAt = start;
    if (content.backslashes === "kept") this.syntaxFaults.add("backslashKeep");
    if (content.backslashes === "needless") this.syntaxFaults.add("looseJsonParse");
    if (content.backslashes === "doubtful") this.doubtfulAt = start;
    return content.text;
  }

  private bareKey(): string | typeof FAILED {
    this.syntaxFaults.add("looseJsonParse");
    return this.take(BARE_KEY) ?? this.unexpected();
  }

  private number(digits: string): unknown {
    const value = Number(digits);
    if (String(value) === digits && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    if (!JSON_NUMBER.test(digits)) this.syntaxFaults.add("looseJsonParse");
    return new SourceNumber(digits);
  }

  private word(depth: number): unknown {
    const start = this.at;
    const word = this.take(WORD) ?? "";
    if (WORDS.has(word)) return WORDS.get(word);
    if (PYTHON_WORDS.has(word)) {
      this.syntaxFaults.add("pythonLiteralParse");
      return PYTHON_WORDS.get(word);
    }
    this.at = start;
    // A lone word is prose, not the start of something longer.
    return depth === 0 && word ? this.fail("unparsable") : this.unexpected();
  }

  /** The next character that is not white space. */
  private peek(): string | undefined {
    for (;;) {
      const next = this.text[this.at];
      if (next === " " || next === "\n" || next === "\t" || next === "\r") this.at++;
      else if (next !== undefined && "\\\u00a0\ufeff".includes(next) && this.take(LOOSE_GAP)) {
        this.syntaxFaults.add("looseJsonParse");
      } else return next;
    }
  }

  private take(token: RegExp): string | undefined {
    token.lastIndex = this.at;
    const found = token.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private unexpected(): typeof FAILED {
    const { at } = this;
    return this.fail(this.take(TOKEN_STUB) === undefined ? "unparsable" : "cut-off", at);
  }

  private fail(reason: ScanFailure["reason"], at = this.at, doubt?: ScanFailure["doubt"]): typeof FAILED {
    this.failure = { ok: false, reason, at, doubt };
    return FAILED;
  }
}

/** Reads one JSON or Python value in a single pass. It never completes, reorders or rewords what it reads. */
export function scanValue(text: string, start = 0, isArguments = false): Scan {
  const scanner = new Scanner(text, start, isArguments);
  const value = scanner.value(0);
  const { failure, syntaxFaults, at } = scanner;
  // A raw line break shows that the model was not escaping, so a \n elsewhere may be the content's own.
  const doubtfulAt = scanner.doubtfulAt ?? (scanner.hasRawLineBreak ? scanner.escapedAt : undefined);
  if (failure) return failure;
  // Text that is not JSON elsewhere cannot be trusted to mean a line break by the \n in "C:\new".
  if (doubtfulAt !== undefined && syntaxFaults.size > 0)
    return { ok: false, reason: "unparsable", at: doubtfulAt, doubt: "backslash" };
  return { ok: true, value, end: at, syntaxFaults };
}
