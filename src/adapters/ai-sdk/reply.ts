import { isRecord } from "../../../registry/index.js";
import type { Answer, OtherAttempts } from "../../exchange/index.js";
import { parseNatively } from "../../repair/syntax/native.js";
import { errorIn, failureOf } from "../../wire/failure.js";
import { finishOf, isStopped } from "../../wire/finish.js";
import { parsePayload, record, string } from "../../wire/json.js";
import { markerOf } from "../../wire/marker.js";
import type { CallPart, Delivery, Failure, Finish as NeutralFinish, Part } from "../../wire/neutral.js";
import { isCall, rawArguments } from "../../wire/parts.js";
import { isSigned } from "./prompt.js";
import type { CallContent, Content, Finish, Metadata, PromptPart } from "./sdk-types.js";

/** The end of an answer that we make up, around a call that was read from an error. */
export const BLANK_FINISH: Finish = {
  finishReason: { unified: "error", raw: undefined },
  usage: { inputTokens: {}, outputTokens: {} } as Finish["usage"],
};

/** The call is the application's to run, so the application gets it only after it has been judged. */
export function isHostCall(part: { readonly type: string; readonly providerExecuted?: unknown }): part is CallContent {
  return part.type === "tool-call" && !part.providerExecuted;
}

/** What each part of a reply was, by the source that it has in a retry's prompt. */
const contents = new WeakMap<object, Content>();

/** A part as the SDK would send it back in a prompt. */
function asPrompt(content: Content): PromptPart {
  const { providerMetadata: providerOptions, ...fields } = content;
  let source: object = { ...fields, providerOptions };
  if (fields.type === "tool-call") source = { ...source, input: parseNatively(fields.input) };
  if (fields.type === "tool-result")
    source = { ...source, output: { type: fields.isError ? "error-json" : "json", value: fields.result } };
  contents.set(source, content);
  return source as PromptPart;
}

function readPart(content: Content, wasStopped: boolean): Part {
  const source = asPrompt(content);
  if (content.type === "text") return { type: "text", text: content.text, source };
  const signed = isSigned(content.providerMetadata);
  if (content.type === "reasoning") return { type: "other", thinking: content.text, signed, source };
  if (!isHostCall(content)) return { type: "other", source };
  // Some providers write out what their server had already parsed, so closed text does not prove a whole call.
  const parsed = wasStopped ? parseNatively(content.input) : undefined;
  const { toolCallId: id, toolName: name, input } = content;
  return { type: "call", id: id ?? "", name, arguments: isRecord(parsed) ? parsed : input, signed, source };
}

function readFinish({ unified, raw }: Finish["finishReason"]): NeutralFinish {
  if (unified === "other") return finishOf(raw);
  if (unified !== "stop" && unified !== "tool-calls") return unified === "length" ? unified : "stopped";
  // Providers say "tool-calls" whenever there are some, whatever their server said.
  const own = finishOf(raw);
  if (isStopped(own)) return own === "length" ? own : "unstated";
  return unified === "stop" ? unified : "calls";
}

/** A provider throws its server's error, or streams it, in a wrapper or as it came. */
export function readError(error: unknown): Failure {
  const { responseBody, statusCode, message } = Object(error);
  const inner = errorIn(parsePayload(string(responseBody)) ?? {}) ?? { ...record(error), message: message ?? error };
  return failureOf(inner, typeof statusCode === "number" ? statusCode : undefined);
}

export function readAnswer(
  content: readonly Content[],
  { finishReason, usage, providerMetadata = {} }: Finish,
): Pick<Answer, "replies" | "usage" | "failure"> {
  const failed = finishReason.unified === "error" || finishReason.unified === "interrupted";
  const finish = failed ? "unstated" : readFinish(finishReason);
  const id = string(Object.values(providerMetadata).find((fields) => fields?.responseId)?.responseId);
  const stored = id ? { id, shownId: id } : undefined;
  return {
    replies: [{ parts: content.map((part) => readPart(part, isStopped(finish))), finish, stored }],
    usage: { inputTokens: usage.inputTokens?.total ?? 0, outputTokens: usage.outputTokens?.total ?? 0 },
    // Gemini withholds a call that it cannot parse.
    failure: failed ? { parser: finishReason.raw === "MALFORMED_FUNCTION_CALL" ? {} : undefined } : undefined,
  };
}

export function writeCall(part: CallPart): CallContent {
  const original = contents.get(record(part.source)) as CallContent | undefined;
  const call = {
    ...original,
    type: "tool-call",
    toolCallId: part.id,
    toolName: part.name,
    input: rawArguments(part.arguments),
  } as const;
  return part.repairs?.length
    ? { ...call, providerMetadata: { ...original?.providerMetadata, ...(markerOf(part) as Metadata) } }
    : call;
}

export function writeContent(part: Part): Content[] {
  if (isCall(part)) return [writeCall(part)];
  const original = contents.get(record(part.source));
  if (part.type !== "text") return original ? [original] : [];
  return part.text === "" ? [] : [{ ...original, type: "text", text: part.text }];
}

export function writeFinish(
  finish: Finish,
  delivery: Delivery | undefined,
  otherAttempts: OtherAttempts | undefined,
): Finish {
  const { unified, raw } = finish.finishReason;
  // The SDK runs no call after a finish reason that it does not know, such as "eos".
  const runs =
    delivery?.finish === "calls" || (unified === "other" && finishOf(raw) === "stop" && delivery?.parts.some(isCall));
  return {
    ...finish,
    finishReason: { unified: runs ? "tool-calls" : delivery?.finish === "stop" ? "stop" : unified, raw },
    ...(otherAttempts && {
      providerMetadata: { ...finish.providerMetadata, toolcoach: { otherAttempts: { ...otherAttempts } } },
    }),
  };
}
