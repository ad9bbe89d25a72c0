import { finished, type Readable } from "node:stream";
import type { ChunkReader } from "../fetch/body.js";
import { nextBatch } from "./batch.js";

/** Each read gives all that came in one turn of the event loop. While nobody reads, the sender is held back. */
export function chunkReader(body: Readable): ChunkReader {
  const chunks: Buffer[] = [];
  let ending: { readonly error: unknown } | undefined;
  let reading = false;
  let wake: (() => void) | undefined;

  function arrived(): void {
    if (wake) void nextBatch().then(wake);
    wake = undefined;
  }
  body.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    if (!reading) body.pause();
    arrived();
  });
  finished(body, (error) => {
    ending = { error };
    arrived();
  });

  return {
    async read() {
      if (chunks.length === 0 && !ending) {
        reading = true;
        body.resume();
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        reading = false;
      }
      if (chunks.length === 0 && ending?.error) throw ending.error;
      const value = chunks.length === 1 ? chunks.pop() : Buffer.concat(chunks.splice(0));
      return { value, done: ending !== undefined && !ending.error };
    },
    cancel: async () => body.destroy(),
  };
}
