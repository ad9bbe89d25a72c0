import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { LIMITS } from "../limits.js";
import { splitLines } from "../lines.js";
import { messageOf } from "../runtime.js";

/** A line's text, or why it has none. */
export type Line = { readonly number: number } & (
  | { readonly text: string }
  | { readonly text?: undefined; readonly problem: string }
);

export const TOO_LONG = `longer than the limit of ${LIMITS.bodyBytes / 1024 / 1024} MiB`;

async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

/** The lines of a file, or of standard input for "-", that are not blank. */
export async function* linesOf(file: string): AsyncGenerator<Line> {
  let number = 0;
  for await (const bytes of splitLines(bytesOf(file), LIMITS.bodyBytes)) {
    number++;
    if (!Buffer.isBuffer(bytes)) yield { number, problem: TOO_LONG };
    else if (number === 1 && bytes.subarray(0, 16).includes(0)) {
      throw new Error(`${file} is not UTF-8 text. If it is UTF-16 or compressed, save it as plain UTF-8.`);
    } else if (!isUtf8(bytes)) yield { number, problem: "not UTF-8. Save it as UTF-8" };
    else {
      // Trimming also removes a BOM.
      const text = bytes.toString().trim();
      if (text !== "") yield { number, text };
    }
  }
}
