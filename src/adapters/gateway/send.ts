import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import { UpstreamError } from "../../wire/errors.js";
import type { HttpResponse } from "../fetch/response.js";
import { endToEnd } from "./headers.js";
import type { StartRequest } from "./proxy.js";

export interface UpstreamRequest {
  readonly start: StartRequest;
  readonly method: string;
  readonly headers: Headers;
  readonly body: string | Buffer;
  readonly signal: AbortSignal | undefined;
  /** How long the server may be silent while we wait for it. */
  readonly timeoutMs: number;
}

function responseOf(message: IncomingMessage, timeoutMs: number): HttpResponse {
  const headers = endToEnd(message);
  let body: Readable = message;
  if (headers.get("content-encoding") === "gzip") {
    headers.delete("content-encoding");
    // A failure reaches whoever reads the body.
    body = pipeline(message, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {});
  }
  // Time counts from the last read, and only with nothing left to read, so a slow client is not taken for a silent server.
  const timer = setTimeout(() => {
    if (body.readableLength > 0) timer.refresh();
    else if (!message.complete) body.destroy(UpstreamError.silent());
  }, timeoutMs);
  body
    .pause()
    .on("data", () => timer.refresh())
    .on("close", () => clearTimeout(timer));
  return { status: message.statusCode ?? 502, statusText: "", headers, body };
}

/** Unlike `fetch`, Node's own client can wait over five minutes for a slow model, adds no headers and follows no redirect. */
export async function sendUpstream(url: URL, outgoing: UpstreamRequest): Promise<HttpResponse> {
  const { start, method, body, signal, timeoutMs } = outgoing;
  const headers = { ...Object.fromEntries(outgoing.headers), "accept-encoding": "gzip" };
  const request = start(url, { method, headers, signal });
  if (body.length > 0) request.setHeader("content-length", Buffer.byteLength(body));
  let timer: NodeJS.Timeout | undefined;
  try {
    const message = await new Promise<IncomingMessage>((resolve, reject) => {
      timer = setTimeout(() => {
        // A request that still waits for a proxy's tunnel has no socket, and so would report nothing.
        reject(UpstreamError.silent());
        request.destroy();
      }, timeoutMs);
      // An answer that switches protocols ends the request with no error.
      const onClose = () => reject(new UpstreamError("The upstream server gave no HTTP answer."));
      request.on("close", onClose).on("response", (response) => {
        request.off("close", onClose);
        resolve(response);
      });
      request.on("error", reject).end(body);
    });
    // `fetch` would turn this status into an error with no cause.
    if (message.statusCode === 407) {
      message.destroy();
      throw new UpstreamError("The outbound proxy refused the gateway's login.");
    }
    return responseOf(message, timeoutMs);
  } catch (error) {
    // A server may close an idle connection just as it is used again.
    const { code } = error as NodeJS.ErrnoException;
    if (request.reusedSocket && (code === "ECONNRESET" || code === "EPIPE")) return sendUpstream(url, outgoing);
    throw UpstreamError.from(error);
  } finally {
    clearTimeout(timer);
  }
}
