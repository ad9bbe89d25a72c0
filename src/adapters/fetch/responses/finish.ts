import { randomBytes } from "node:crypto";
import type { ReplyEnding, Verdict } from "../../core/index.js";
import { endingBy } from "../cut-off.js";
import { type Json, record, string } from "../json.js";
import type { ReplyContext } from "../protocol.js";
import { outputText, writeCall } from "./format.js";

export function newItemId(prefix: string): string {
  return `${prefix}_${randomBytes(12).toString("hex")}`;
}

/** `shownId` is the id by which the client knows the response. */
export function endingOf(response: Json, shownId = string(response.id)): ReplyEnding {
  const cutOff = response.status === "incomplete" || response.status === "failed";
  const refused = response.status === "failed" || endingBy(record(response.incomplete_details).reason).refused;
  if (response.store === false || shownId === "") return { cutOff, refused };
  return { cutOff, refused, handle: shownId, heldAs: shownId === response.id ? undefined : string(response.id) };
}

export function messageItem(text: string): Json {
  return { type: "message", id: newItemId("msg"), role: "assistant", status: "completed", content: [outputText(text)] };
}

/** The function calls for the client. Calls of other kinds were never held back. */
export function callItems({ calls }: Verdict, context: ReplyContext): Json[] {
  return calls.flatMap((call) => {
    const source = record(call.sent?.source);
    if (call.sent && source.type !== "function_call") return [];
    const item = writeCall({ ...call, foreign: call.sent?.foreign, source });
    return { ...item, id: source.id || newItemId("fc"), status: "completed", ...context.marker(call) };
  });
}

export function withOutput(response: Json, output: readonly Json[], { finish }: Verdict): Json {
  const status = finish === undefined ? {} : { status: "completed", incomplete_details: null };
  // A few servers send the text a second time, where clients would otherwise work it out.
  return { ...response, ...status, output, output_text: undefined };
}
