import { isRecord } from "../../../registry/index.js";
import { parseNatively } from "../../repair/syntax/native.js";
import type { CallPart, Reply, ShownCall } from "../core/index.js";
import { markerOf } from "../fetch/marker.js";
import type { PromptFormat } from "./prompt.js";
import type { CallContent, Content, Finish, Metadata, PromptPart } from "./sdk-types.js";

type FinishReason = Finish["finishReason"];

export interface Conclusion {
  readonly retry: boolean;
  /** False when the answer can go to the host as it came. */
  readonly changed: boolean;
  /** Prose that the host has not been given yet. */
  readonly text: string;
  readonly calls: readonly CallContent[];
  readonly finishReason: FinishReason;
}

/** The call is the application's to run, so the application gets it only after it has been judged. */
export function isHostCall(part: { readonly type: string; readonly providerExecuted?: unknown }): part is CallContent {
  return part.type === "tool-call" && !part.providerExecuted;
}

/** A part as the SDK would send it back in the next prompt. Sources are never sent back, and files are not kept. */
function asPrompt(part: Content): PromptPart | undefined {
  if (!["reasoning", "tool-call", "tool-result", "custom"].includes(part.type)) return undefined;
  const { providerMetadata: providerOptions, ...fields } = part as Exclude<Content, { type: "unread" }>;
  if (fields.type === "tool-result") {
    const { result: value, isError, preliminary, ...result } = fields;
    const output = { type: isError ? "error-json" : "json", value } as const;
    return preliminary ? undefined : ({ ...result, output, providerOptions } as PromptPart);
  }
  // The arguments of a host call are kept beside its source.
  const input = fields.type === "tool-call" && fields.providerExecuted ? parseNatively(fields.input) : undefined;
  return { ...fields, input, providerOptions } as PromptPart;
}

/** Gives one answer of the model to the core, part by part, and turns the core's verdict into the SDK's terms. */
export class Answer {
  readonly #reply: Reply;
  readonly #format: PromptFormat;
  readonly #streaming: boolean;
  /** The calls as they came, by the source that the core is given. */
  readonly #originals = new Map<unknown, CallContent>();
  /** The latest part, when it is a call: a token limit may have cut it short. */
  #lastCall: CallContent | undefined;

  constructor(reply: Reply, format: PromptFormat, streaming: boolean) {
    this.#streaming = streaming;
    this.#reply = reply;
    this.#format = format;
  }

  /** Returns the prose to show now. */
  text(delta: string): string {
    if (delta !== "") this.#addLastCall(false);
    return this.#reply.text(delta);
  }

  endText(providerOptions: Metadata | undefined): void {
    this.#reply.endText(providerOptions && { providerOptions });
  }

  /** Any whole part but text. */
  add(part: Content): void {
    const source = isHostCall(part) ? undefined : asPrompt(part);
    if (source || isHostCall(part)) this.#addLastCall(false);
    if (isHostCall(part)) this.#lastCall = part;
    const read = source && this.#format.readPart(source, "assistant");
    if (read?.type === "other") this.#reply.add(read);
  }

  async end(finishReason: FinishReason): Promise<Conclusion> {
    const { unified, raw } = finishReason;
    // After a failure no call runs, and the failure is the application's to handle.
    if (unified === "error" || unified === "interrupted") {
      return {
        retry: false,
        changed: this.#lastCall !== undefined || this.#originals.size > 0,
        text: "",
        calls: [],
        finishReason,
      };
    }
    const refused = unified === "content-filter";
    const cutOff = unified === "length" || refused;
    this.#addLastCall(cutOff);
    const { retry, changed, text, calls, finish } = await this.#reply.end({ cutOff, refused });
    // The SDK runs no call after a finish reason that it does not know, such as "eos". A stream with none broke off.
    const ended = raw !== undefined || !this.#streaming;
    const runs = finish === "calls" || (calls.length > 0 && unified === "other" && ended);
    const reason = runs ? "tool-calls" : finish === "stop" ? "stop" : unified;
    return {
      retry,
      changed: changed || reason !== unified,
      text,
      calls: calls.map((call) => this.#shown(call)),
      finishReason: { unified: reason, raw },
    };
  }

  #addLastCall(cutOff: boolean): void {
    const original = this.#lastCall;
    if (!original) return;
    this.#lastCall = undefined;
    const read = this.#format.readPart(asPrompt(original) as PromptPart, "assistant") as CallPart;
    // Some providers write out what their server had already parsed, so closed text does not prove a whole call.
    const parsed = cutOff ? parseNatively(original.input) : undefined;
    const call = {
      ...read,
      id: read.id ?? "",
      validated: false,
      arguments: isRecord(parsed) ? parsed : original.input,
    };
    this.#originals.set(call.source, original);
    this.#reply.add(call);
  }

  #shown(shown: ShownCall): CallContent {
    const { id, name, arguments: input, repairs, sent } = shown;
    const original = sent && this.#originals.get(sent.source);
    const call = { ...original, type: "tool-call", toolCallId: id, toolName: name, input } as const;
    if (repairs.length === 0) return call;
    return { ...call, providerMetadata: { ...original?.providerMetadata, ...(markerOf(shown) as Metadata) } };
  }
}
