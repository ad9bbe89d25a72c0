import { put } from "../../../../registry/index.js";
import { parseExact } from "../../../repair/syntax/exact-json.js";
import { type Json, parseRecord } from "../../fetch/json.js";
import { withoutMarkers } from "../../fetch/marker.js";
import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  COMMA,
  measurePiece,
  nextMark,
  OPEN_LIST,
  OPEN_OBJECT,
  skipBlanks,
} from "./marks.js";

/** What stands between two commas of a body, or of one of its lists. */
export interface Piece {
  /** In bytes, with the blanks around it. */
  readonly length: number;
  /** Roughly the bytes of memory that it takes. */
  readonly weight: number;
  readonly value: unknown;
  /** Its bytes hold a repair marker, which `value` lacks. */
  readonly marked: boolean;
}

export interface Field extends Piece {
  /** Undefined when the field is itself a marker. */
  readonly key: string | undefined;
  /** Its `start` counts from the field's. */
  readonly list?: Run<Piece>;
}

/** Pieces that follow each other from `start`, a comma apart. */
export interface Run<P extends Piece> {
  readonly start: number;
  /** In bytes, up to the closer. */
  readonly length: number;
  readonly pieces: readonly P[];
}

/** A request's body, parsed in pieces so that each can be used again, and sent on as it came. */
export interface PiecedBody extends Run<Field> {
  readonly bytes: Buffer;
  readonly json: Json;
}

/** The same run in an earlier body, with its `start` as a place in that body's bytes. */
type Earlier<P extends Piece> = Run<P> & { readonly bytes: Buffer };

const NONE: Earlier<never> = { bytes: Buffer.alloc(0), start: 0, length: 0, pieces: [] };

/** A piece costs far more than a value that `JSON.parse` makes, so their number is bounded. */
const [MAX_FIELDS, MAX_ITEMS] = [64, 10_000];
const [PIECE_BYTES, MARK_BYTES] = [100, 32];

export const weightOf = ({ pieces }: Run<Piece>): number => pieces.reduce((sum, { weight }) => sum + weight, 0);

function repeats(bytes: Buffer, at: number, earlier: Buffer, from: number, length: number): boolean {
  return at + length <= bytes.length && bytes.compare(earlier, from, from + length, at, at + length) === 0;
}

/** Takes over each piece whose bytes are those of the earlier run's in the same position. */
function readRun<P extends Piece>(
  bytes: Buffer,
  start: number,
  closer: number,
  earlier: Earlier<P>,
  readNew: (at: number, was: P | undefined, wasAt: number) => P | undefined,
): Run<P> | undefined {
  const pieces: P[] = [];
  const firstWord = skipBlanks(bytes, start);
  if (bytes[firstWord] === closer) return { start, length: firstWord - start, pieces };

  let onlyGrown = repeats(bytes, start, earlier.bytes, earlier.start, earlier.length);
  for (let at = start, wasAt = earlier.start; ; at++) {
    const was = earlier.pieces[pieces.length];
    const after = was && bytes[at + was.length];
    const same =
      was &&
      (after === COMMA || after === closer) &&
      (onlyGrown || repeats(bytes, at, earlier.bytes, wasAt, was.length));
    const piece = same ? was : readNew(at, was, wasAt);
    if (!piece || pieces.length === (closer === CLOSE_LIST ? MAX_ITEMS : MAX_FIELDS)) return undefined;
    pieces.push(piece);
    onlyGrown &&= piece === was;
    wasAt += (was?.length ?? 0) + 1;
    at += piece.length;
    if (bytes[at] !== COMMA) return bytes[at] === closer ? { start, length: at - start, pieces } : undefined;
  }
}

/** `asJson` makes a whole JSON text of the piece's. */
function readPiece(bytes: Buffer, at: number, asJson = (text: string) => text): Piece | undefined {
  const { end, marks } = measurePiece(bytes, at);
  const text = asJson(bytes.toString("utf8", at, end));
  const unmarked = withoutMarkers(text);
  const value = parseExact(unmarked);
  if (value === undefined) return undefined;
  const length = end - at;
  return { length, weight: PIECE_BYTES + length + marks * MARK_BYTES, value, marked: unmarked !== text };
}

function readField(bytes: Buffer, at: number, earlierList: Earlier<Piece>): Field | undefined {
  const mark = nextMark(bytes, at);
  if (bytes[mark] !== OPEN_LIST) {
    const piece = readPiece(bytes, at, (text) => `{${text}}`);
    const [key, value] = Object.entries(piece?.value ?? {})[0] ?? [];
    return piece && (key !== undefined || piece.marked) ? { ...piece, key, value } : undefined;
  }

  const [key] = Object.keys(parseRecord(`{${bytes.toString("utf8", at, mark)}[]}`) ?? {});
  if (key === undefined) return undefined;
  const run = readRun(bytes, mark + 1, CLOSE_LIST, earlierList, (itemAt) => readPiece(bytes, itemAt));
  if (!run) return undefined;
  return {
    length: skipBlanks(bytes, run.start + run.length + 1) - at,
    weight: weightOf(run),
    value: run.pieces.map(({ value }) => value),
    marked: run.pieces.some(({ marked }) => marked),
    key,
    list: { ...run, start: run.start - at },
  };
}

/**
 * What `JSON.parse` makes of a JSON object, less its repair markers. Undefined for anything else, and for one of too
 * many pieces. `earlier` changes no result: it only lends the values of the pieces that the two have in common.
 */
export function readPieces(bytes: Buffer, earlier?: PiecedBody): PiecedBody | undefined {
  const open = skipBlanks(bytes, 0);
  if (bytes[open] !== OPEN_OBJECT) return undefined;
  const run = readRun<Field>(bytes, open + 1, CLOSE_OBJECT, earlier ?? NONE, (at, was, wasAt) => {
    const list = earlier && was?.list ? { ...was.list, start: wasAt + was.list.start, bytes: earlier.bytes } : NONE;
    return readField(bytes, at, list);
  });
  if (!run || skipBlanks(bytes, run.start + run.length + 1) !== bytes.length) return undefined;
  const json = {};
  for (const { key, value } of run.pieces) if (key !== undefined) put(json, key, value);
  return { ...run, bytes, json };
}

/** Each field that counts, with its place in the bytes. Of a repeated key, that is the last. */
export function placedFields({ start, pieces }: PiecedBody): Map<string | undefined, { field: Field; at: number }> {
  const placed = new Map<string | undefined, { field: Field; at: number }>();
  let at = start;
  for (const field of pieces) {
    placed.set(field.key, { field, at });
    at += field.length + 1;
  }
  return placed;
}
