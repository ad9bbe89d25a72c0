import { type Reply, sumUsage } from "../../core/index.js";
import { UpstreamError } from "../errors.js";
import { type EventWriter, payloadOf, type ServerEvent } from "../events.js";
import { type Json, record, records, string } from "../json.js";
import type { ReplyContext, StreamTranslator } from "../protocol.js";
import { callItems, endingOf, messageItem, withOutput } from "./finish.js";
import { outputText, readOutput } from "./format.js";
import { eventsOf, type Place, ShownItems } from "./items.js";
import { OpenMessage } from "./open-message.js";

interface Item {
  content: Json;
  /** The text or arguments that have streamed. */
  streamed: string;
  done: boolean;
  readonly message: OpenMessage | undefined;
  readonly place: Place | undefined;
}

const identityOf = (item: Json) => item.id ?? item.call_id;
const isAboutArguments = ({ type }: Json) => string(type).startsWith("response.function_call_arguments.");

const OPENINGS = new Set(["response.created", "response.queued", "response.in_progress"]);

/** A call's arguments appear four times, and clients differ in which they read, so every copy is written afresh. */
export class ResponsesStream implements StreamTranslator {
  readonly finished = false;
  readonly #out: EventWriter;
  readonly #context: ReplyContext;
  readonly #shown: ShownItems;
  readonly #items = new Map<unknown, Item>();
  #reply: Reply;
  #message: OpenMessage | undefined;
  #closing: Json = {};
  /** Set during a retry. Clients refuse a stream whose id changes, so every attempt goes by the first one's. */
  #firstId: string | undefined;
  #spent: unknown;

  constructor(out: EventWriter, context: ReplyContext) {
    this.#out = out;
    this.#context = context;
    this.#shown = new ShownItems(out);
    this.#reply = context.exchange.reply();
  }

  event(event: ServerEvent): "over" | "failed" | undefined {
    const payload = payloadOf(event);
    const type = string(payload.type);
    if (type === "response.completed" || type === "response.incomplete") {
      this.#closing = payload;
      return "over";
    }
    if (type === "response.failed") {
      // Its output may hold calls that nobody has judged.
      this.#shown.send({ ...payload, response: { ...this.#responseIn(payload), output: this.#shown.output } });
      return "failed";
    }
    if (type === "error" || payload.error) {
      this.#out.forward(event);
      return "failed";
    }
    // Some servers leave the index out.
    const key = payload.output_index ?? payload.item_id ?? identityOf(record(payload.item));
    if (key !== undefined || payload.item !== undefined || isAboutArguments(payload))
      this.#itemEvent(key, payload, event);
    else if (!(this.#firstId !== undefined && OPENINGS.has(type))) this.#shown.send(payload, undefined, event);
    return undefined;
  }

  async conclude(): Promise<boolean> {
    const response = record(this.#closing.response);
    this.#catchUp(records(response.output));
    const verdict = await this.#reply.end(endingOf(response, this.#firstId));
    if (this.#message) this.#message.append(verdict.text);
    else if (verdict.text !== "") this.#shown.sendWhole(messageItem(verdict.text));
    this.#closeMessage();

    this.#spent = sumUsage(this.#spent, response.usage);
    if (verdict.retry) {
      this.#reply = this.#context.exchange.reply();
      this.#items.clear();
      this.#firstId ??= string(response.id);
      return true;
    }
    for (const item of callItems(verdict, this.#context)) this.#shown.sendWhole(item);
    const type = verdict.finish === undefined ? this.#closing.type : "response.completed";
    this.#shown.send({
      ...this.#closing,
      type,
      response: { ...withOutput(this.#responseIn(this.#closing), this.#shown.output, verdict), usage: this.#spent },
    });
    return false;
  }

  #responseIn({ response }: Json): Json {
    return this.#firstId === undefined ? record(response) : { ...record(response), id: this.#firstId };
  }

  /** Ends the items that were left open, and streams those that appear only in the last event. */
  #catchUp(output: readonly Json[]): void {
    const known = new Set([...this.#items.values()].map(({ content }) => identityOf(content)).filter(Boolean));
    for (const [index, { content, streamed, done }] of this.#items) {
      if (done) continue;
      const cut = content.type === "message" ? { content: [outputText(streamed)] } : {};
      const item = output.find(({ id }) => id !== undefined && id === content.id) ?? { ...content, ...cut };
      this.#itemEvent(index, { type: "response.output_item.done", item });
    }
    output.forEach((item, index) => {
      if (this.#items.has(index) || known.has(identityOf(item))) return;
      for (const event of eventsOf(item)) this.#itemEvent(index, event);
    });
  }

  #itemEvent(key: unknown, payload: Json, original?: ServerEvent): void {
    const { type } = payload;
    let item = this.#items.get(key);
    if (payload.item !== undefined && (!item || (item.done && type === "response.output_item.added"))) {
      if (type !== "response.output_item.added") {
        for (const event of eventsOf(record(payload.item))) this.#itemEvent(key, event);
        return;
      }
      item = this.#begin(record(payload.item));
      this.#items.set(key, item);
    }
    if (!item || item.done) return;
    if (isAboutArguments(payload) && item.content.type !== "function_call") return;
    if (payload.item !== undefined && record(payload.item).type !== item.content.type) {
      throw new UpstreamError("The upstream server changed the type of an output item.");
    }

    if (type === "response.output_item.done") this.#end(item, record(payload.item));
    if (type === "response.function_call_arguments.done") item.streamed = string(payload.arguments) || item.streamed;
    if (type === "response.function_call_arguments.delta" || type === "response.output_text.delta") {
      const delta = this.#out.retain(string(payload.delta));
      item.streamed += delta;
      item.message?.text(payload, this.#reply.text(delta), original);
    } else if (item.message) item.message.event(payload);
    else if (item.place) this.#shown.send(payload, item.place, original);
  }

  #begin(content: Json): Item {
    if (content.type === "function_call")
      return { content, streamed: "", done: false, message: undefined, place: undefined };
    this.#closeMessage();
    if (content.type === "message") this.#message = new OpenMessage(this.#shown, content);
    const place = this.#message ? undefined : this.#shown.place(content);
    return { content, streamed: "", done: false, message: this.#message, place };
  }

  #end(item: Item, content: Json): void {
    const { message, streamed } = item;
    item.done = true;
    if (message) {
      records(content.content).forEach((part, index) => {
        if (part.type === "output_text" && !message.hasStreamed(index))
          message.append(this.#reply.text(string(part.text)), index);
      });
      this.#reply.endText(content);
    } else if (content.type === "function_call") {
      this.#reply.add(readOutput({ ...item.content, ...content, arguments: content.arguments || streamed }));
    } else this.#reply.add(readOutput(content));
  }

  #closeMessage(): void {
    this.#message?.close();
    this.#message = undefined;
  }
}
