import type { Cursor } from "./cursor.js";

const BACKTICKS = /`*/y;
const LANGUAGE = /[\w-]{0,24}/y;

/** Takes a fence's backticks, with the language if one ends the line. */
export function takeFence(cursor: Cursor): { language: string } | undefined {
  return cursor.attempt(() => {
    cursor.space();
    if (cursor.run(BACKTICKS).length < 3) return undefined;
    const language = cursor.attempt(() => {
      const word = cursor.run(LANGUAGE);
      return /[\s[{]/.test(cursor.peek()) ? word : "";
    });
    return { language };
  });
}
