import { isFaithful, parseNatively } from "./native.js";
import { readText } from "./read.js";

/** The value that a string spells, or undefined when it spells none for certain. */
export function readEmbedded(text: string): unknown {
  // A failed `JSON.parse` is slow, so text that opens like Python goes straight to the scanner.
  const parsed = /^[[{](?!')/.test(text) ? parseNatively(text) : undefined;
  if (parsed !== undefined && isFaithful(text, parsed)) return parsed;
  const scan = readText(text);
  return scan.ok ? scan.value : undefined;
}
