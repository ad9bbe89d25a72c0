import { LIMITS } from "../../limits.js";

export interface ChunkReader {
  /** The last bytes may come with `done`, or before it. */
  read(): Promise<{ readonly done?: boolean | undefined; readonly value?: Uint8Array | undefined }>;
  cancel(): Promise<unknown>;
}

/** The server's answer, from whichever HTTP client. Its body is read through `body` or through `reader`, once. */
export interface Answer {
  readonly status: number;
  readonly contentType: string;
  readonly body: AsyncIterable<Uint8Array> | null;
  reader(): ChunkReader;
}

export const hasReply = ({ status, body }: Answer): boolean => status >= 200 && status < 300 && body !== null;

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
