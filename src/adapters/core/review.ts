import type { RequestContext } from "../../conversation/internals.js";
import { rawArguments, replayableArguments } from "../../history/heal.js";
import type { CallPart, ResultPart } from "../../history/messages.js";
import { argumentsText } from "../../repair/syntax/exact-json.js";
import type { JudgeOptions, ToolCall } from "../../repair/types.js";
import type { ShownCall } from "./types.js";

/** A bounced call is kept for replay, so a huge one is replayed without its arguments. */
const MAX_REPLAYED_ARGUMENTS = 64 * 1024;

/** One call of a reply, judged. `seen` is how the model will see it in history; `written` is how it wrote it. */
export type Reviewed = { readonly seen: CallPart; readonly written: CallPart } & (
  | { readonly shown: ShownCall; readonly notes: string; readonly ticket: string | undefined }
  | { readonly bounce: ResultPart }
);

export function passForeign(sent: CallPart): Reviewed {
  const { id, name } = sent;
  const shown = { id, name, arguments: rawArguments(sent), repairs: [], sent, changed: false };
  return { seen: sent, written: sent, shown, notes: "", ticket: undefined };
}

/** With no schema to go by, nothing shows that a foreign call at the very end of a cut-off reply is whole. */
export function bounceCutOff(session: RequestContext, sent: CallPart, options: JudgeOptions): Reviewed {
  const call = { name: sent.name, arguments: "", finishReason: "length" };
  return reviewCall(session, sent.id, call, sent, { ...options, keepName: true });
}

/** `sent` is absent for a call that was written as text. */
export function reviewCall(
  session: RequestContext,
  id: string,
  call: ToolCall,
  sent: CallPart | undefined,
  options: JudgeOptions,
): Reviewed {
  const raw = rawArguments(sent ?? { arguments: call.arguments });
  // Arguments that arrive parsed show no sign of having been cut off.
  const judged = typeof call.arguments === "string" ? call.arguments : call.finishReason === "length" ? "" : raw;
  const { judgement, notes, ...pending } = session.countCall(
    session.toolset.judge({ ...call, arguments: judged }, options),
  );
  const ticket = JSON.stringify(pending);
  const { result } = judgement;
  const base = { ...sent, type: "call", id } as const;
  const asWritten = (name: string, text: string) => ({ ...base, name, arguments: replayableArguments(text) });

  if (result.outcome === "bounced") {
    const name = judgement.tool?.name ?? (call.name || "unknown");
    const seen = asWritten(name, raw.length > MAX_REPLAYED_ARGUMENTS ? "" : raw);
    const bounce = { type: "result", id, name, text: result.message, failed: true } as const;
    return { seen, written: asWritten(sent?.name || name, raw), bounce };
  }

  const text = result.outcome === "clean" && raw.trim() !== "" ? raw : argumentsText(judgement);
  const changed = id !== sent?.id || result.name !== sent.name || text !== raw;
  const seen = { ...base, name: result.name, arguments: text };
  const shown = { id, name: result.name, arguments: text, repairs: result.repairs, sent, changed };
  return { seen, written: sent && changed ? asWritten(sent.name, raw) : seen, shown, notes, ticket };
}
