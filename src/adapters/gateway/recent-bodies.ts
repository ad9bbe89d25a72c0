import { crc32 } from "node:zlib";
import { LRUCache } from "lru-cache";
import { type PiecedBody, placedFields, readPieces } from "../fetch/pieces/read.js";

const MAX_BODIES = 256;
const MAX_BYTES = 32 * 1024 * 1024;
/** What a parsed piece takes besides its text. */
const PIECE_BYTES = 200;
const SHORTEST_OPENING = 1024;

/** Checksums of the first 1, 2, 4... KiB. They only find a candidate, whose bytes are then compared. */
function openingsOf(bytes: Buffer): number[] {
  const sums: number[] = [];
  for (let start = 0, end = SHORTEST_OPENING; end <= bytes.length; start = end, end *= 2) {
    sums.push(crc32(bytes.subarray(start, end), sums.at(-1)));
  }
  return sums;
}

/** How many bytes the conversation's next request will begin with too. */
function lastingLength(body: PiecedBody): number {
  const fields = placedFields(body);
  const { field, at = 0 } = fields.get("messages") ?? fields.get("input") ?? {};
  return field?.list ? at + field.list.start + field.list.length : 0;
}

function sizeOf({ bytes, pieces }: PiecedBody): number {
  return pieces.reduce((size, { list }) => size + PIECE_BYTES * (1 + (list?.pieces.length ?? 0)), bytes.length);
}

/** Each request of a conversation repeats the one before, so that one is kept, and only what is new is parsed. */
export function createBodyReader(): (bytes: Buffer) => PiecedBody | undefined {
  const recent = new LRUCache<number, PiecedBody>({ max: MAX_BODIES, maxSize: MAX_BYTES, sizeCalculation: sizeOf });
  return function read(bytes) {
    const openings = openingsOf(bytes);
    const known = openings.findLast((opening) => recent.has(opening));
    const body = readPieces(bytes, known === undefined ? undefined : recent.get(known));
    const key = body?.json.tools ? openings[Math.floor(Math.log2(lastingLength(body) / SHORTEST_OPENING))] : undefined;
    if (key !== undefined) recent.set(key, body);
    return body;
  };
}
