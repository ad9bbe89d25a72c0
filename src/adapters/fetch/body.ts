import { promisify } from "node:util";
import { brotliDecompress, unzip } from "node:zlib";
import { LIMITS } from "../../limits.js";
import { type Json, parseRecord } from "../../wire/json.js";

/** Undefined as soon as the body passes the limit. */
export async function readBody(body: AsyncIterable<Uint8Array> | null): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

const DECODERS = new Map([
  ["gzip", promisify(unzip)],
  ["deflate", promisify(unzip)],
  ["br", promisify(brotliDecompress)],
]);

/** Undefined for an encoding that we do not know, for damaged bytes, and for text that is over the limit. */
async function decompressed(body: string | Buffer, encoding: string | null): Promise<string | Buffer | undefined> {
  if (!encoding || encoding === "identity") return body;
  return DECODERS.get(encoding.toLowerCase())?.(body, { maxOutputLength: LIMITS.bodyBytes }).catch(() => undefined);
}

export interface RequestBody {
  readonly bytes: string | Buffer;
  /** Undefined for a body that is no JSON object. */
  readonly json: Json | undefined;
  /** False when its content-encoding could not be undone. */
  readonly decoded: boolean;
}

export async function parseBody(bytes: string | Buffer, headers: Headers): Promise<RequestBody> {
  const text = await decompressed(bytes, headers.get("content-encoding"));
  const json = parseRecord(typeof text === "string" ? text : new TextDecoder().decode(text));
  return { bytes, json, decoded: text !== undefined };
}
