import { isEscaped } from "../../repair/syntax/native.js";

// Edits JSON as text, so that what is not edited keeps its bytes: every digit, every escape, any depth.
// All of these take text that `JSON.parse` has accepted.

/** The stretches of text between an object's or an array's own commas and colons. */
function pieces(json: string): string[] {
  const found: string[] = [];
  const marks = /["{}[\],:]/g;
  let depth = 0;
  let from = 0;
  for (let mark = marks.exec(json); mark; mark = marks.exec(json)) {
    const { 0: sign, index } = mark;
    if (sign === '"') {
      let end = index;
      do end = json.indexOf('"', end + 1);
      while (isEscaped(json, end));
      marks.lastIndex = end + 1;
    } else if (sign === "{" || sign === "[") {
      if (depth++ === 0) from = index + 1;
    } else if (sign === "," || sign === ":" ? depth === 1 : --depth === 0) {
      found.push(json.slice(from, index).trim());
      from = index + 1;
    }
  }
  return found[0] === "" ? [] : found;
}

export function itemsOf(array: string | undefined): string[] {
  return array?.startsWith("[") ? pieces(array) : [];
}

export function arrayOf(items: readonly string[]): string {
  return `[${items.join(",")}]`;
}

/** A JSON object whose values are JSON texts. Anything but an object reads as an empty one. */
export class RawObject {
  readonly #fields = new Map<string, string>();

  constructor(json = "") {
    const found = json.trimStart().startsWith("{") ? pieces(json) : [];
    for (let at = 0; at < found.length; at += 2) this.#fields.set(JSON.parse(found[at] ?? ""), found[at + 1] ?? "");
  }

  get(key: string): string | undefined {
    return this.#fields.get(key);
  }

  child(key: string): RawObject {
    return new RawObject(this.get(key));
  }

  /** Undefined removes the key. */
  set(key: string, value: string | RawObject | undefined): this {
    if (value === undefined) this.#fields.delete(key);
    else this.#fields.set(key, value.toString());
    return this;
  }

  toString(): string {
    return `{${Array.from(this.#fields, ([key, value]) => `${JSON.stringify(key)}:${value}`).join(",")}}`;
  }
}
