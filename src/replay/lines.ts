import { createReadStream } from "node:fs";
import { LIMITS } from "../limits.js";

export interface Line {
  readonly number: number;
  /** Undefined when the line is past the limit, and so was not kept. */
  readonly text: string | undefined;
}

export const TOO_LONG = `longer than the limit of ${LIMITS.bodyBytes / 1024 / 1024} MiB`;

async function* textOf(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  try {
    for await (const bytes of file === "-" ? process.stdin : createReadStream(file)) {
      yield decoder.decode(bytes, { stream: true });
    }
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${error instanceof Error ? error.message : String(error)}`);
  }
  yield `${decoder.decode()}\n`;
}

/** The lines of a file, or of standard input for "-", that are not blank. They come in batches, as they are read. */
export async function* linesOf(file: string): AsyncGenerator<Line[]> {
  let number = 0;
  let partial: string | undefined = "";
  const extended = (more: string) =>
    partial === undefined || partial.length + more.length > LIMITS.bodyBytes ? undefined : partial + more;

  for await (const chunk of textOf(file)) {
    if (number === 0 && chunk.slice(0, 16).includes("\0")) {
      throw new Error(`${file} is not UTF-8 text. If it is UTF-16 or compressed, save it as plain UTF-8.`);
    }
    const pieces = chunk.split("\n");
    const unfinished = pieces.pop() ?? "";
    const lines: Line[] = [];
    for (const piece of pieces) {
      number += 1;
      const text = extended(piece)?.trim();
      if (text !== "") lines.push({ number, text });
      partial = "";
    }
    partial = extended(unfinished);
    yield lines;
  }
}
