import {
  request as httpRequest,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type RequestOptions,
  type ServerResponse,
} from "node:http";
import { request as httpsRequest } from "node:https";
import { pipeline, type Readable } from "node:stream";
import { constants, createGunzip } from "node:zlib";
import type { Answer } from "../fetch/body.js";
import { UpstreamError } from "../fetch/errors.js";
import { chunkReader } from "./chunks.js";

export interface Received extends Answer {
  readonly headers: IncomingHttpHeaders;
  readonly body: Readable;
}

function received(response: IncomingMessage): Received {
  const { statusCode: status = 502, headers } = response;
  let body: Readable = response;
  if (headers["content-encoding"] === "gzip") {
    delete headers["content-encoding"];
    // A failure reaches whoever reads the body.
    body = pipeline(response, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {});
  }
  return { status, contentType: headers["content-type"] ?? "", headers, body, reader: () => chunkReader(body) };
}

/**
 * One request, which fails when `client` leaves, or when the server is silent for `options.timeout`. Unlike `fetch`,
 * Node's own client can wait over five minutes for a slow model, adds no headers and follows no redirect.
 */
export function sendUpstream(
  url: URL,
  options: RequestOptions,
  body: Buffer,
  client: ServerResponse,
): Promise<Received> {
  return new Promise((resolve, reject) => {
    // Not the response's own events, which a pipelined request lacks until its turn comes.
    const { socket } = client.req;
    if (socket.destroyed) throw new UpstreamError("The client has left.");
    let response: IncomingMessage | undefined;
    const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, (answer) => {
      response = answer;
      resolve(received(answer));
    });
    request.setHeader("accept-encoding", "gzip");
    if (body.length > 0) request.setHeader("content-length", body.length);
    request.on("timeout", () => (response ?? request).destroy(UpstreamError.silent()));
    request.on("error", reject);
    const cancel = () => client.writableFinished || request.destroy();
    socket.setMaxListeners(0).on("close", cancel);
    request.on("close", () => {
      socket.off("close", cancel);
      // An answer that switches protocols ends the request with no error.
      if (!response) reject(new UpstreamError("The upstream server gave no HTTP answer."));
    });
    request.end(body);
  });
}
