import { type Reply, sumUsage } from "../../core/index.js";
import { endingBy } from "../cut-off.js";
import { type EventWriter, payloadOf, type ServerEvent } from "../events.js";
import { type Json, parseRecord, record, records, string } from "../json.js";
import type { ReplyContext, StreamTranslator } from "../protocol.js";
import { shownBlock, stopReasonOf } from "./finish.js";
import { citationsOf, readCall, readOther } from "./format.js";

interface Block {
  /** The block as a whole reply would hold it, so far. */
  readonly content: Record<string, unknown>;
  json: string;
  /** Its place in the client's message, once it has one. */
  index: number | undefined;
}

const EMPTY_TEXT = { type: "text", text: "" };

/** Calls are held back and blocks renumbered, since a gap in the indexes makes a client lose a call's input. */
export class MessagesStream implements StreamTranslator {
  readonly #out: EventWriter;
  readonly #context: ReplyContext;
  readonly #blocks = new Map<unknown, Block>();
  #reply: Reply;
  #shownBlocks = 0;
  /** The client's last text block stays open, so that prose which was held back can still join it. */
  #openText: number | undefined;
  #started = false;
  #earlyReason: unknown;
  #closing: Json | undefined;
  #usage: Json = {};
  #spent: Json | undefined;

  constructor(out: EventWriter, context: ReplyContext) {
    this.#out = out;
    this.#context = context;
    this.#reply = context.exchange.reply();
  }

  get finished(): boolean {
    return this.#closing !== undefined;
  }

  event(event: ServerEvent): "over" | "failed" | undefined {
    const payload = payloadOf(event);
    const forward = () => this.#out.forward(event.event ? event : { ...event, event: string(payload.type) });
    switch (payload.type) {
      case "message_start":
        this.#begin(payload, forward);
        return undefined;
      case "content_block_start":
        this.#out.retain(event.data);
        this.#start(payload.index, record(payload.content_block));
        return undefined;
      case "content_block_delta":
        if (this.#delta(payload)) forward();
        return undefined;
      case "content_block_stop":
        this.#stop(payload.index);
        return undefined;
      case "message_delta":
        this.#closing = payload;
        this.#usage = {
          ...this.#usage,
          ...Object.fromEntries(Object.entries(record(payload.usage)).filter(([, count]) => count !== null)),
        };
        return undefined;
      case "message_stop":
        return "over";
      default:
        forward();
        return payload.type === "error" ? "failed" : undefined;
    }
  }

  async conclude(): Promise<boolean> {
    for (const index of this.#blocks.keys()) this.#stop(index);
    const closing = this.#closing ?? {
      type: "message_delta",
      delta: { stop_reason: this.#earlyReason },
      usage: this.#usage,
    };
    const delta = record(closing.delta);
    const verdict = await this.#reply.end(endingBy(delta.stop_reason));
    if (verdict.text !== "") {
      this.#openText ??= this.#open(EMPTY_TEXT);
      this.#sendDelta(this.#openText, { type: "text_delta", text: verdict.text });
    }
    this.#closeText();

    if (verdict.retry) {
      this.#spent = sumUsage(this.#spent, this.#usage);
      this.#reply = this.#context.exchange.reply();
      this.#closing = undefined;
      return true;
    }
    for (const call of verdict.calls) {
      const index = this.#open({ ...shownBlock(call, this.#context), input: {} });
      this.#sendDelta(index, { type: "input_json_delta", partial_json: call.arguments });
      this.#out.sendNamed({ type: "content_block_stop", index });
    }
    const usage = this.#spent ? sumUsage(this.#spent, this.#usage) : closing.usage;
    this.#out.sendNamed({
      ...closing,
      delta: { ...delta, stop_reason: stopReasonOf(verdict, delta.stop_reason) },
      usage,
    });
    this.#out.sendNamed({ type: "message_stop" });
    return false;
  }

  /** A reply that continues a program's run comes whole in its first event. */
  #begin(payload: Json, forward: () => void): void {
    const message = record(payload.message);
    const blocks = records(message.content);
    this.#usage = record(message.usage);
    this.#earlyReason = message.stop_reason;
    if (!this.#started && blocks.length === 0) forward();
    else if (!this.#started) this.#out.sendNamed({ ...payload, message: { ...message, content: [] } });
    this.#started = true;
    blocks.forEach((block, index) => {
      this.#start(index, block);
      this.#stop(index);
    });
  }

  #start(index: unknown, content: Json): void {
    this.#stop(index);
    const block: Block = { content: { ...content }, json: "", index: undefined };
    this.#blocks.set(index, block);
    // A text block opens with its first prose: a host that stored an empty one could never send it back.
    if (content.type === "text")
      this.#delta({ index, delta: { type: "text_delta", text: string(content.text) } }, true);
    else if (content.type !== "tool_use") block.index = this.#open(content);
  }

  /** Returns true when the event can be forwarded as it came. */
  #delta(payload: Json, madeUp = false): boolean {
    const block = this.#blocks.get(payload.index);
    if (!block) return false;
    const { content } = block;
    const given = record(payload.delta);
    let delta = given;
    if (delta.type === "text_delta") {
      const text = this.#reply.text(this.#out.retain(string(delta.text)));
      if (text === "") return false;
      if (text !== delta.text) delta = { ...delta, text };
    } else if (delta.type === "input_json_delta") block.json += this.#out.retain(string(delta.partial_json));
    else this.#grow(content, delta);

    if (content.type === "tool_use") return false;
    if (block.index === undefined) {
      block.index = this.#open({ ...content, text: "" });
      this.#openText = block.index;
    }
    if (!madeUp && delta === given && block.index === payload.index) return true;
    this.#sendDelta(block.index, delta);
    return false;
  }

  /** Keeps our copy of a block as the client's will be, since the reply may have to be replayed from it. */
  #grow(content: Record<string, unknown>, { type, ...fields }: Json): void {
    this.#out.retain(JSON.stringify(fields));
    if (type === "thinking_delta") content.thinking = string(content.thinking) + string(fields.thinking);
    else if (type === "citations_delta") content.citations = [...records(content.citations), fields.citation];
    else if (type === "signature_delta" || type === "compaction_delta") Object.assign(content, fields);
  }

  #stop(key: unknown): void {
    const block = this.#blocks.get(key);
    if (!block) return;
    this.#blocks.delete(key);
    const { content, json, index } = block;
    if (content.type === "text") this.#reply.endText(citationsOf(content));
    else if (content.type === "tool_use") {
      const call = readCall(content);
      this.#reply.add(json === "" ? call : { ...call, arguments: json });
    } else {
      this.#reply.add(readOther(json === "" ? content : { ...content, input: parseRecord(json) ?? {} }));
      this.#out.sendNamed({ type: "content_block_stop", index });
    }
  }

  #open(content: Json): number {
    this.#closeText();
    const index = this.#shownBlocks++;
    this.#out.sendNamed({ type: "content_block_start", index, content_block: content });
    return index;
  }

  #closeText(): void {
    if (this.#openText !== undefined) this.#out.sendNamed({ type: "content_block_stop", index: this.#openText });
    this.#openText = undefined;
  }

  #sendDelta(index: number, delta: Json): void {
    this.#out.sendNamed({ type: "content_block_delta", index, delta });
  }
}
