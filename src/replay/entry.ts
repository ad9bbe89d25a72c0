import { isRecord } from "../../registry/index.js";
import type { Tool } from "../repair/types.js";
import type { BounceEvent, RepairEvent } from "../telemetry/index.js";
import { conversationOf, messagesIn, newUtterances, requestBody, type Utterance } from "./requests.js";
import { type ToolFile, toolsOf } from "./tools.js";

type Fields = Record<string, unknown>;

/** Model output with what is needed to judge it. */
export interface Traffic {
  readonly kind: "call" | "text" | "request";
  readonly model: string;
  readonly conversation: string | undefined;
  readonly tools: readonly Tool[];
  readonly finishReason: string | undefined;
  readonly said: readonly Utterance[];
}

/** The part of an event that the summary and the fixtures use. */
export type LoggedCall = Pick<RepairEvent, "model" | "tool" | "fingerprint" | "repairs"> &
  (Pick<RepairEvent, "type"> | Pick<BounceEvent, "type" | "reason" | "faults">);

export type Entry = Traffic | { readonly kind: "event"; readonly event: LoggedCall | undefined };

const UNKNOWN_MODEL = "unknown";

const label = (value: unknown) => (typeof value === "string" || typeof value === "number" ? String(value) : undefined);

async function eventReader(): Promise<(line: Fields) => Entry> {
  const [{ Value }, { CoachEvent }] = await Promise.all([
    import("@sinclair/typebox/value"),
    import("../telemetry/events.js"),
  ]);
  return (line) => {
    if (!Value.Check(CoachEvent, line)) throw new Error("it is not an event that this version of toolcoach writes");
    return { kind: "event", event: line.type === "repair" || line.type === "bounce" ? line : undefined };
  };
}

function recorded({ call, text }: Fields, finishReason: string | undefined): Pick<Traffic, "kind" | "said"> {
  if (call === undefined || call === null) {
    if (typeof text === "string") return { kind: "text", said: [{ text }] };
    throw new Error('it has no "call" or "text", and is neither a request body nor an event');
  }
  if (!isRecord(call) || typeof call.name !== "string") throw new Error('"call" needs a "name" that is a string');
  return { kind: "call", said: [{ call: { name: call.name, arguments: call.arguments, finishReason } }] };
}

/** Gives the function that says what a line is. That function throws, with the cause, for a line that is nothing. */
export async function entryReader(toolFile: ToolFile | undefined): Promise<(line: Fields) => Entry> {
  const readEvent = await eventReader();
  const newIn = newUtterances();
  return (line) => {
    const isOwnRecord = isRecord(line.call) || typeof line.text === "string";
    if (!isOwnRecord && typeof line.type === "string" && "version" in line) return readEvent(line);
    const body = isOwnRecord ? undefined : requestBody(line);
    const model = label(body?.model ?? line.model) || UNKNOWN_MODEL;
    const finishReason = label(line.finishReason);
    if (!body) {
      const { kind, said } = recorded(line, finishReason);
      return {
        kind,
        said,
        model,
        finishReason,
        conversation: label(line.conversation),
        tools: toolsOf(line.tools, toolFile),
      };
    }
    const messages = messagesIn(body);
    const conversation = label(line.conversation) ?? conversationOf(messages);
    // With no tools on offer there is nothing to judge against, and a later request may show the same calls with them.
    const tools = toolsOf(body.tools ?? body.functions ?? (toolFile ? undefined : []), toolFile);
    const said = tools.length > 0 ? newIn(messages, conversation) : [];
    return { kind: "request", said, model, finishReason, conversation, tools };
  };
}
