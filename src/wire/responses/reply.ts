import { randomBytes } from "node:crypto";
import type { Replies } from "../api.js";
import { finishOf } from "../finish.js";
import { type Json, number, record, records, string } from "../json.js";
import type { Delivery, Finish, Part } from "../neutral.js";
import { writeItem } from "./messages.js";

export const newItemId = (prefix: string): string => `${prefix}_${randomBytes(12).toString("hex")}`;

export const refuses = (item: unknown): boolean => records(record(item).content).some(({ type }) => type === "refusal");

function finishOfResponse({ status, incomplete_details }: Json, parts: readonly Part[]): Finish {
  if (parts.some(({ source }) => refuses(source))) return "stopped";
  if (status === "incomplete")
    return finishOf(record(incomplete_details).reason ?? "length") === "length" ? "length" : "stopped";
  return record(parts.at(-1)?.source).status === "incomplete" ? "length" : finishOf(status);
}

/** `shownId` is the id by which the client knows the response. */
export function readResponse(response: Json, parts: readonly Part[], shownId = string(response.id)): Replies {
  const { input_tokens, output_tokens } = record(response.usage);
  const stored = response.store === false || shownId === "" ? undefined : { id: string(response.id), shownId };
  return {
    replies: [{ parts, finish: finishOfResponse(response, parts), stored }],
    usage: { inputTokens: number(input_tokens), outputTokens: number(output_tokens) },
  };
}

/** A part as an item of the client's response. */
export function outputItem(part: Part): Json {
  const item = writeItem(part);
  if (part.source && item.type !== "function_call") return item;
  return { status: "completed", ...item, id: item.id || newItemId(part.type === "text" ? "msg" : "fc") };
}

export function withOutput(response: Json, output: readonly Json[], { finish }: Delivery): Json {
  const status = finish === undefined ? {} : { status: "completed", incomplete_details: null };
  // A few servers send the text a second time, where clients would otherwise work it out.
  return { ...response, ...status, output, output_text: undefined };
}
