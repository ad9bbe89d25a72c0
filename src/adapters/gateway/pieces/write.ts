import { writeExact } from "../../../repair/syntax/exact-json.js";
import type { Json } from "../../fetch/json.js";
import { type Piece, type PiecedBody, placedFields } from "./read.js";

/** Stretches of the body's bytes, and new text between them. */
type Chunk = string | { readonly start: number; end: number };

function pushItems(chunks: Chunk[], items: readonly unknown[], pieces: readonly Piece[], start: number): void {
  const places = new Map<unknown, { readonly start: number; readonly end: number }>();
  let at = start;
  for (const { value, length, marked } of pieces) {
    if (!marked && typeof value === "object") places.set(value, { start: at, end: at + length });
    at += length + 1;
  }
  items.forEach((item, index) => {
    const place = places.get(item);
    const last = chunks.at(-1);
    if (place && typeof last === "object" && last.end + 1 === place.start) last.end = place.end;
    else chunks.push(index === 0 ? "" : ",", place ? { ...place } : writeExact(item));
  });
}

function joined(chunks: readonly Chunk[], bytes: Buffer): Buffer {
  let size = 0;
  for (const chunk of chunks) size += typeof chunk === "string" ? Buffer.byteLength(chunk) : chunk.end - chunk.start;
  const out = Buffer.allocUnsafe(size);
  let at = 0;
  for (const chunk of chunks) {
    at += typeof chunk === "string" ? out.write(chunk, at) : bytes.copy(out, at, chunk.start, chunk.end);
  }
  return out;
}

/** Writes `edited`, a copy-on-write edit of `body.json`. Each field and list item that it shares keeps its bytes. */
export function writePieces(body: PiecedBody, edited: Json): Buffer {
  const fields = placedFields(body);
  const chunks: Chunk[] = ["{"];
  for (const [key, value] of Object.entries(edited)) {
    if (value === undefined) continue;
    if (chunks.length > 1) chunks.push(",");
    const { field, at = 0 } = fields.get(key) ?? {};
    if (field && field.value === value && !field.marked) chunks.push({ start: at, end: at + field.length });
    else if (field?.list && Array.isArray(value)) {
      chunks.push(`${JSON.stringify(key)}:[`);
      pushItems(chunks, value, field.list.pieces, at + field.list.start);
      chunks.push("]");
    } else chunks.push(`${JSON.stringify(key)}:${writeExact(value)}`);
  }
  chunks.push("}");
  return joined(chunks, body.bytes);
}
