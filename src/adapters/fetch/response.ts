import { Readable } from "node:stream";
import type { UnderlyingSource } from "node:stream/web";

/** `fetch`'s response, or one with a Node stream, which costs the gateway far less for each event. */
export type HttpResponse = Response | (Head & { readonly body: Readable });

export type Head = Pick<Response, "status" | "statusText" | "headers">;

export const isOk = ({ status }: Head): boolean => status >= 200 && status < 300;

export function nodeStreamOf({ body }: HttpResponse): Readable {
  return body instanceof Readable ? body : body ? Readable.fromWeb(body) : Readable.from([]);
}

/** Not `Readable.toWeb`, which on Node 20 may throw after a cancel, and turns the reason of an abort into its own. */
export function fetchResponseOf(response: HttpResponse): Response {
  if ("ok" in response) return response;
  const { body } = response;
  const chunks = body[Symbol.asyncIterator]();
  const source: UnderlyingSource = {
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  };
  // What was read ahead would still be given after an abort.
  return new Response(new ReadableStream(source, { highWaterMark: 0 }), response);
}
