import { Readable } from "node:stream";

/** `fetch`'s response, or one with a Node stream, which costs the gateway far less for each event. */
export type HttpResponse = Response | (Head & { readonly body: Readable });

export type Head = Pick<Response, "status" | "statusText" | "headers">;

export const isOk = ({ status }: Head): boolean => status >= 200 && status < 300;

export function nodeStreamOf({ body }: HttpResponse): Readable {
  return body instanceof Readable ? body : body ? Readable.fromWeb(body) : Readable.from([]);
}

/** Not `Readable.toWeb`, which on Node 20 may throw after a cancel, and turns the reason of an abort into its own. */
export function fetchResponseOf(response: HttpResponse): Response {
  const { body } = response;
  if (!(body instanceof Readable)) return response as Response;
  const chunks = body[Symbol.asyncIterator]();
  const stream = new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void body.destroy(),
  });
  return new Response(stream, response);
}
