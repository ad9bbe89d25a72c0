import { LIMITS } from "../limits.js";
import type { Api } from "./api.js";
import { type Json, string } from "./json.js";

const BODY_LIMIT = `the body limit of ${LIMITS.bodyBytes / 1024 / 1024} MiB`;
const TIMEOUT_CODES = new Set(["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT", "UND_ERR_CONNECT_TIMEOUT"]);

/** The model's server misbehaved. The message is safe to show: it holds no address, header or body. */
export class UpstreamError extends Error {
  override readonly name = "UpstreamError";

  constructor(
    message: string,
    readonly status = 502,
  ) {
    super(message);
  }

  static tooLarge(): UpstreamError {
    return new UpstreamError(`The upstream server's answer is over ${BODY_LIMIT}.`);
  }

  static endedEarly(): UpstreamError {
    return new UpstreamError("The upstream server's stream ended before the reply was complete.");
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

/** One shape serves the clients of all three /v1 APIs. Ollama's want a string. */
export function errorResponse(message: string, status: number, api?: Api): Response {
  const error = errorOf(message, status);
  return Response.json(api?.framing === "ndjson" ? api.errorEvent(error).data : { type: "error", error }, { status });
}

export const REQUEST_TOO_LARGE = `The request is over ${BODY_LIMIT}.`;
