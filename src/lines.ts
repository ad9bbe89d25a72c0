const NEWLINE = 0x0a;
const EDGE_BYTES = 512;

/** What is kept of a line that is over the limit: its two ends, which may say whose it is. */
export interface LongLine {
  readonly head: string;
  readonly tail: string;
}

/** Splits bytes into lines without their line feeds, holding no more than `maxBytes` of any one. */
export async function* splitLines(
  source: AsyncIterable<Uint8Array>,
  maxBytes: number,
): AsyncGenerator<Buffer | LongLine> {
  let held: Uint8Array[] = [];
  let size = 0;
  let head: string | undefined;

  function hold(piece: Uint8Array): void {
    held.push(piece);
    size += piece.length;
    if (size <= maxBytes) return;
    const bytes = Buffer.concat(held);
    head ??= bytes.toString("utf8", 0, EDGE_BYTES);
    held = [Buffer.from(bytes.subarray(-EDGE_BYTES))];
  }

  function release(): Buffer | LongLine {
    const bytes = Buffer.concat(held);
    const line = head === undefined ? bytes : { head, tail: bytes.toString() };
    [held, size, head] = [[], 0, undefined];
    return line;
  }

  for await (const chunk of source) {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, from)) {
      hold(chunk.subarray(from, end));
      yield release();
      from = end + 1;
    }
    if (from < chunk.length) hold(chunk.subarray(from));
  }
  if (size > 0) yield release();
}
