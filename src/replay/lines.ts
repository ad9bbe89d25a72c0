import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { LIMITS } from "../limits.js";
import { messageOf } from "../runtime.js";

/** A line's text, or why it has none. */
export type Line = { readonly number: number } & (
  | { readonly text: string }
  | { readonly text?: undefined; readonly problem: string }
);

export const TOO_LONG = `longer than the limit of ${LIMITS.bodyBytes / 1024 / 1024} MiB`;
const NEWLINE = Buffer.from("\n");

async function* bytesOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${messageOf(error)}`);
  }
  yield NEWLINE;
}

function lineOf(number: number, pieces: readonly Buffer[], length: number): Line {
  if (length > LIMITS.bodyBytes) return { number, problem: TOO_LONG };
  const bytes = Buffer.concat(pieces);
  // Trimming also removes a BOM.
  return isUtf8(bytes) ? { number, text: bytes.toString().trim() } : { number, problem: "not UTF-8. Save it as UTF-8" };
}

/** The lines of a file, or of standard input for "-", that are not blank. They come in batches, as they are read. */
export async function* linesOf(file: string): AsyncGenerator<Line[]> {
  let number = 0;
  let pieces: Buffer[] = [];
  let length = 0;

  function extend(piece: Buffer): void {
    length += piece.length;
    if (length <= LIMITS.bodyBytes) pieces.push(piece);
  }

  for await (const chunk of bytesOf(file)) {
    if (number === 0 && chunk.subarray(0, 16).includes(0)) {
      throw new Error(`${file} is not UTF-8 text. If it is UTF-16 or compressed, save it as plain UTF-8.`);
    }
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      extend(chunk.subarray(start, end));
      const line = lineOf(++number, pieces, length);
      if (line.text !== "") lines.push(line);
      [pieces, length, start] = [[], 0, end + 1];
    }
    extend(chunk.subarray(start));
    yield lines;
  }
}
