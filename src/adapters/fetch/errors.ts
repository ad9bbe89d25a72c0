import { LIMITS } from "../../limits.js";
import { type Json, record, string } from "./json.js";

const BODY_LIMIT = `the body limit of ${LIMITS.bodyBytes / 1024 / 1024} MiB`;
const TIMEOUT_CODES = new Set(["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT", "UND_ERR_CONNECT_TIMEOUT"]);

/** The model's server misbehaved. The message is safe to show: it holds no address, header or body. */
export class UpstreamError extends Error {
  override readonly name = "UpstreamError";
  readonly status: number;

  constructor(message: string, status = 502) {
    super(message);
    this.status = status;
  }

  static tooLarge(): UpstreamError {
    return new UpstreamError(`The upstream server's answer is over ${BODY_LIMIT}.`);
  }

  static silent(): UpstreamError {
    return new UpstreamError("The upstream server sent nothing for too long.", 504);
  }

  static from(error: unknown): UpstreamError {
    if (error instanceof UpstreamError) return error;
    // `fetch` wraps the socket's error.
    const cause = error instanceof Error ? (error.cause ?? error) : undefined;
    const code = cause instanceof Error && "code" in cause ? string(cause.code) : "";
    if (TIMEOUT_CODES.has(code)) return UpstreamError.silent();
    return new UpstreamError(`The connection to the upstream server failed${code === "" ? "" : ` (${code})`}.`);
  }
}

export function errorOf(message: string, status: number): Json {
  return { type: status < 500 ? "invalid_request_error" : "api_error", message: `toolcoach: ${message}` };
}

/** The server's own error, when its body has one. */
export function errorIn(body: Json | undefined, status: number): Json {
  const error = record(body?.error);
  return "message" in error ? error : errorOf(`The upstream server answered a retry with status ${status}.`, 502);
}

/** One shape that the clients of all three APIs read. */
export function errorResponse(message: string, status: number): Response {
  return Response.json({ type: "error", error: errorOf(message, status) }, { status });
}

export function requestTooLarge(): Response {
  return errorResponse(`The request is over ${BODY_LIMIT}.`, 413);
}
