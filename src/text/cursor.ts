import { scanValue } from "../repair/syntax/scan.js";

const SPACE = /\s*/y;
const BLANKS = /[ \t\r]*/y;
const NAME = /[\p{L}\p{N}_.\-/]{0,200}/uy;

/**
 * A position in a reply that may still be arriving. Any read whose answer more text could change sets `starved`.
 * The extractor acts only on reads that did not starve, so every split of a stream gives the same result.
 */
export class Cursor {
  readonly text: string;
  at: number;
  starved = false;

  constructor(text: string, at = 0) {
    this.text = text;
    this.at = at;
  }

  /** The next character, or "" at the end. */
  peek(): string {
    const next = this.text.charAt(this.at);
    if (next === "") this.starved = true;
    return next;
  }

  ended(): boolean {
    return this.peek() === "";
  }

  eat(literal: string): boolean {
    if (this.text.startsWith(literal, this.at)) {
      this.at += literal.length;
      return true;
    }
    if (this.text.length - this.at < literal.length && literal.startsWith(this.text.slice(this.at)))
      this.starved = true;
    return false;
  }

  /** Takes a run of characters. The pattern must be a sticky repetition of one character class. */
  run(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0] ?? "";
    this.at += taken.length;
    const halfOfPair = this.at === this.text.length - 1 && /[\ud800-\udbff]/.test(this.text.charAt(this.at));
    if (this.at === this.text.length || halfOfPair) this.starved = true;
    return taken;
  }

  space(): string {
    return this.run(SPACE);
  }

  /** White space within a line. */
  blanks(): string {
    return this.run(BLANKS);
  }

  /** Whether only white space is left on this line. */
  endsLine(): boolean {
    return this.ahead(() => {
      this.blanks();
      return this.ended() || this.peek() === "\n";
    });
  }

  /** A tool's or a field's name, or "". */
  name(): string {
    return this.run(NAME);
  }

  /** Reads a JSON or Python value. After a failure the cursor is where reading stopped. */
  value(): ReturnType<typeof scanValue> {
    const scan = scanValue(this.text, this.at);
    if (scan.ok) this.at = scan.end;
    else this.at = scan.reason === "cut-off" ? this.text.length : Math.max(this.at, scan.at);
    // Only a closed bracket is sure to mean the same whatever follows it.
    if (!scan.ok || !"]}".includes(this.text.charAt(this.at - 1))) this.starved = true;
    return scan;
  }

  /** Runs a reader, and goes back if it finds nothing. */
  attempt<T>(read: () => T): T {
    const start = this.at;
    const found = read();
    if (!found) this.at = start;
    return found;
  }

  /** Runs a reader without moving. */
  ahead<T>(read: () => T): T {
    const start = this.at;
    const found = read();
    this.at = start;
    return found;
  }

  since(start: number): string {
    return this.text.slice(start, this.at);
  }
}
