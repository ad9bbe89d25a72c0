import { LIMITS } from "../../limits.js";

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

/** The same answer with another body. `fetch` has already decoded it, so its length and encoding no longer hold. */
export function withBody(response: Response, body: ReadableStream<Uint8Array> | Uint8Array | string | null): Response {
  const headers = new Headers(response.headers);
  headers.delete("content-length");
  headers.delete("content-encoding");
  return new Response(body, { status: response.status, statusText: response.statusText, headers });
}
