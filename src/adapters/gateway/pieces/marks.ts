// Finds the structure of JSON in its bytes, and checks nothing. No byte of a longer UTF-8 character looks like ASCII.

export const [COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [44, 91, 93, 123, 125];
const [QUOTE, BACKSLASH] = [34, 92];
const BLANKS = new Set<number | undefined>([9, 10, 13, 32]);

export function skipBlanks(bytes: Buffer, from: number): number {
  let at = from;
  while (BLANKS.has(bytes[at])) at++;
  return at;
}

/** The next comma, bracket or brace outside a string. With none, a place past the last byte. */
export function nextMark(bytes: Buffer, from: number): number {
  const { length } = bytes;
  let at = from;
  for (; at < length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      for (at++; at < length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (
      byte === COMMA ||
      byte === OPEN_LIST ||
      byte === CLOSE_LIST ||
      byte === OPEN_OBJECT ||
      byte === CLOSE_OBJECT
    ) {
      break;
    }
  }
  return at;
}

/** Finds the comma or closer that ends the item or field at `from`, and counts the marks on the way. */
export function measurePiece(bytes: Buffer, from: number): { end: number; marks: number } {
  let depth = 0;
  let marks = 0;
  let end = nextMark(bytes, from);
  for (; end < bytes.length; end = nextMark(bytes, end + 1), marks++) {
    const mark = bytes[end];
    if (mark === OPEN_LIST || mark === OPEN_OBJECT) depth++;
    else if (depth === 0) break;
    else if (mark !== COMMA) depth--;
  }
  return { end, marks };
}
