import { crc32 } from "node:zlib";
import { LRUCache } from "lru-cache";
import { type BodyParser, parseWhole } from "../fetch/parsed-body.js";
import { type PiecedBody, placedFields, readPieces, weightOf } from "./pieces/read.js";
import { writePieces } from "./pieces/write.js";

const MAX_BODIES = 256;
const MAX_BYTES = 64 * 1024 * 1024;
const STEP_BYTES = 4096;
/** Hosts move their cache breakpoints among this many of the last messages. */
const UNSETTLED_MESSAGES = 3;

/** The checksums of ever longer openings. They only find a candidate, whose bytes are then compared. */
function openingsOf(bytes: Buffer): number[] {
  const sums: number[] = [];
  for (let end = STEP_BYTES; end <= bytes.length; end += STEP_BYTES) {
    sums.push(crc32(bytes.subarray(end - STEP_BYTES, end), sums.at(-1)));
  }
  return sums;
}

/** How many of its first bytes the conversation's next request is likely to repeat. */
function lastingLength(body: PiecedBody): number {
  const fields = placedFields(body);
  const { field: { list } = {}, at = 0 } = fields.get("messages") ?? fields.get("input") ?? {};
  if (!list || !fields.has("tools")) return 0;
  return list.pieces
    .slice(-UNSETTLED_MESSAGES)
    .reduce((end, { length }) => end - length, at + list.start + list.length);
}

/** Keeps each conversation's latest request, since the next one repeats it, and parses only what is new. */
export function createBodyParser(): BodyParser {
  const recent = new LRUCache<number, PiecedBody>({
    max: MAX_BODIES,
    maxSize: MAX_BYTES,
    sizeCalculation: (body) => body.bytes.length + weightOf(body),
  });

  function readAndKeep(bytes: Buffer): PiecedBody | undefined {
    const openings = openingsOf(bytes);
    const known = openings.findLast((opening) => recent.has(opening));
    const body = readPieces(bytes, known === undefined ? undefined : recent.get(known));
    const key = body && openings[Math.floor(lastingLength(body) / STEP_BYTES) - 1];
    if (key === undefined) return body;
    if (known !== undefined) recent.delete(known);
    recent.set(key, body);
    return body;
  }

  return function parse(given, again) {
    const bytes = typeof given === "string" ? Buffer.from(given) : given;
    const body = again ? readPieces(bytes) : readAndKeep(bytes);
    if (!body) return parseWhole(given);
    const { json, pieces } = body;
    const marked = pieces.some((piece) => piece.marked);
    const write = (edited = json) => (edited === json && !marked ? given : writePieces(body, edited));
    return { json, reused: true, write };
  };
}
