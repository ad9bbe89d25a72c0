import { type Json, number, record, records, string } from "./json.js";
import type { Failure } from "./neutral.js";

/** How servers say that they could not parse the model's call. The first group, if any, is the model's text. */
const PARSER_ERRORS = [
  // Ollama: gpt-oss, the XML parsers of Qwen and GLM, and Go's own words for broken JSON.
  /error parsing tool call: raw='(.*)', err=/s,
  /error parsing tool call|XML syntax error|failed to parse XML|expected element type </,
  /^(?:invalid character '.{1,4}' |unexpected end of JSON input)/,
  // llama.cpp, older and newer.
  /Failed to parse input at pos \d+: (.*)/s,
  /does not match the expected [\w -]{1,40} format/,
];

const TOO_LONG = /context.(?:length|size|window)|prompt is too long/i;
const TEMPLATE_ERROR = /jinja|template|roles must alternate/i;

/** The error in an answer or an event, wherever its API puts it. */
export function errorIn(body: Json): Json | undefined {
  const error = body.error ?? record(body.response).error ?? records(body.choices)[0]?.error;
  if (typeof error === "string") return error ? { message: error } : undefined;
  return error ? record(error) : body.type === "error" ? body : undefined;
}

/** `status` is absent for an error in mid-stream, which may give one as its code. */
export function failureOf(error: Json = {}, status?: number): Failure {
  if (error.code === "tool_use_failed") return { status, parser: { text: string(error.failed_generation) } };
  const message = string(error.message);
  // Under another status the same words are about the request.
  const patterns = status === undefined || status === 500 ? PARSER_ERRORS : [];
  const match = patterns.map((pattern) => pattern.exec(message)).find(Boolean);
  if (match) return { status, parser: { text: match[1] } };
  const code = status ?? number(error.code);
  const isRefusal = code === 400 || code === 422 || (code === 500 && TEMPLATE_ERROR.test(message));
  // llama.cpp answers 500 to a schema that it cannot make a grammar of, and to arguments that it cannot read.
  const refusal = isRefusal ? "yes" : code === 500 ? "maybe" : undefined;
  return { status, refusal, tooLong: TOO_LONG.test(`${error.type} ${error.code} ${message}`) };
}
