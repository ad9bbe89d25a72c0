import type { Replies, ShowProse, StreamReader } from "../api.js";
import type { EventWriter, ServerEvent } from "../events.js";
import { finishOf, graverReason } from "../finish.js";
import { type Json, parseRecord, record, records, string } from "../json.js";
import type { Delivery, Part } from "../neutral.js";
import { isCall, rawArguments } from "../parts.js";
import { readPart, readUsage, stopReasonOf, writeCall } from "./messages.js";
import { ShownBlocks } from "./shown-blocks.js";

interface Block {
  /** The block as a whole reply would hold it, so far. */
  readonly content: Record<string, unknown>;
  json: string;
  /** Its place in the client's message, once it has one. */
  index?: number;
  /** Set when it waits behind a call, since a signature may depend on the order of the blocks. */
  readonly held?: { readonly start: Json; readonly deltas: Json[] };
}

function grow(block: Block, { type, ...fields }: Json): void {
  const { content } = block;
  if (type === "input_json_delta") block.json += string(fields.partial_json);
  else if (type === "text_delta") content.text = string(content.text) + string(fields.text);
  else if (type === "thinking_delta") content.thinking = string(content.thinking) + string(fields.thinking);
  else if (type === "citations_delta") content.citations = [...records(content.citations), fields.citation];
  else Object.assign(content, fields);
}

class MessagesReader implements StreamReader {
  readonly #blocks = new Map<unknown, Block>();
  readonly #parts: Part[] = [];
  readonly #held = new Map<Part, NonNullable<Block["held"]>>();
  #hasCall = false;
  #reason: unknown;
  #closing: Json | undefined;
  #usage: Json = {};

  constructor(
    private readonly shown: ShownBlocks,
    private readonly blank: Json,
    private readonly show: ShowProse,
  ) {}

  read(event: ServerEvent, payload: Json): "over" | "failed" | undefined {
    switch (payload.type) {
      case "message_start":
        this.#begin(record(payload.message));
        break;
      case "content_block_start":
        this.#start(payload.index, record(payload.content_block));
        break;
      case "content_block_delta":
        this.#delta(payload.index, record(payload.delta));
        break;
      case "content_block_stop":
        this.#stop(payload.index);
        break;
      case "message_delta": {
        const counts = Object.entries(record(payload.usage)).filter(([, count]) => count !== null);
        this.#usage = { ...this.#usage, ...Object.fromEntries(counts) };
        this.#reason = graverReason(this.#reason, record(payload.delta).stop_reason);
        this.#closing = payload;
        break;
      }
      case "message_stop":
        return "over";
      default:
        if (payload.type === "error" || payload.error) return "failed";
        this.shown.out.forward({ ...event, event: event.event ?? string(payload.type) });
    }
    return undefined;
  }

  ifClosed(): "over" | undefined {
    return this.#closing && "over";
  }

  end(): Replies {
    for (const index of this.#blocks.keys()) this.#stop(index);
    return { replies: [{ parts: this.#parts, finish: finishOf(this.#reason) }], usage: readUsage(this.#usage) };
  }

  deliver(deliveries: readonly Delivery[], extra: Json): void {
    const { shown } = this;
    const delivery = deliveries[0] as Delivery;
    shown.start(this.blank);
    shown.addText(delivery.text);
    for (const part of delivery.parts) {
      const held = this.#held.get(part);
      if (held) shown.whole(held.start, held.deltas);
      if (!isCall(part)) continue;
      const input = { type: "input_json_delta", partial_json: rawArguments(part.arguments) };
      shown.whole({ ...writeCall(part), input: {} }, [input]);
    }
    shown.closeText();
    const delta = { ...record(this.#closing?.delta), stop_reason: stopReasonOf(delivery, this.#reason) };
    // The first event told the client of the first attempt's prompt.
    const usage = { output_tokens: 0, ...this.#usage };
    shown.out.sendNamed({ ...this.#closing, type: "message_delta", delta, usage, ...extra });
    shown.out.sendNamed({ type: "message_stop" });
  }

  /** A reply that continues a program's run comes whole in its first event. */
  #begin(message: Json): void {
    this.#usage = record(message.usage);
    this.#reason = message.stop_reason;
    this.shown.start(message);
    records(message.content).forEach((block, index) => {
      this.#start(index, block);
      this.#stop(index);
    });
  }

  #start(key: unknown, start: Json): void {
    this.#stop(key);
    if (start.type === "text") {
      // A text block opens with its first prose: a host that stored an empty one could never send it back.
      this.#blocks.set(key, { content: { ...start, text: "" }, json: "" });
      this.#delta(key, { type: "text_delta", text: string(start.text) });
      return;
    }
    const block = { content: { ...start }, json: "" };
    this.#hasCall ||= start.type === "tool_use";
    this.#blocks.set(
      key,
      this.#hasCall ? { ...block, held: { start, deltas: [] } } : { ...block, index: this.shown.open(start) },
    );
  }

  #delta(key: unknown, given: Json): void {
    const block = this.#blocks.get(key);
    if (!block) return;
    const delta = given.type === "text_delta" ? { ...given, text: this.show(string(given.text)) } : given;
    if (block.held) block.held.deltas.push(delta);
    else if (delta.text !== "") {
      block.index ??= this.shown.open({ ...block.content, text: "" });
      this.shown.delta(block.index, delta);
    }
    grow(block, given);
  }

  #stop(key: unknown): void {
    const block = this.#blocks.get(key);
    if (!block) return;
    this.#blocks.delete(key);
    const { content, json, index, held } = block;
    const input = content.type === "tool_use" ? json : (parseRecord(json) ?? {});
    const part = readPart(json === "" ? content : { ...content, input });
    this.#parts.push(part);
    if (held && !isCall(part)) this.#held.set(part, held);
    if (index !== undefined && content.type !== "text") this.shown.close(index);
  }
}

export function messagesStream(out: EventWriter, blank: Json): (show: ShowProse) => StreamReader {
  const shown = new ShownBlocks(out);
  return (show) => new MessagesReader(shown, blank, show);
}
