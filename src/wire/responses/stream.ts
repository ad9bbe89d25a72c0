import type { Replies, ShowProse, StreamReader } from "../api.js";
import { UpstreamError } from "../errors.js";
import type { EventWriter, ServerEvent } from "../events.js";
import { type Json, record, records, string } from "../json.js";
import type { Delivery, Part } from "../neutral.js";
import { isCall } from "../parts.js";
import { outputText, readOutput } from "./messages.js";
import { OpenMessage } from "./open-message.js";
import { outputItem, readResponse, withOutput } from "./reply.js";
import { eventsOf, type Position, ShownItems } from "./shown-items.js";

const [ADDED, DONE] = ["response.output_item.added", "response.output_item.done"];
const OPENINGS = new Set(["response.created", "response.queued", "response.in_progress"]);

/** What the client's stream has had, from any attempt. */
interface Client {
  readonly shown: ShownItems;
  /** Clients refuse a stream whose id changes, so every attempt goes by the first one's. */
  id: string | undefined;
  /** The last message that has shown prose. It stays open, so that prose which was held back can still join it. */
  message: OpenMessage | undefined;
  /** Stands in for the response when the server sent none. */
  readonly blank: Json;
}

/** An item with neither `message` nor `position` is held: a call, or what follows one and must stay behind it. */
interface Item {
  readonly content: Json;
  readonly message?: OpenMessage;
  readonly position?: Position;
  /** The text or arguments that have streamed. */
  streamed: string;
  /** Set once it is done. */
  part?: Part;
}

const identityOf = (item: Json) => item.id ?? item.call_id;
const isAboutArguments = ({ type }: Json) => string(type).startsWith("response.function_call_arguments.");

/** A call's arguments appear four times, and clients differ in which they read, so every copy is written afresh. */
class ResponsesReader implements StreamReader {
  readonly #items: Item[] = [];
  /** By output index and by id, since servers leave out either, and Ollama gives two items one index. */
  readonly #byKey = new Map<unknown, Item>();
  readonly #isFirst: boolean;
  /** This attempt's last message. */
  #message: OpenMessage | undefined;
  #hasCall = false;
  #closing: Json = {};

  constructor(
    private readonly client: Client,
    private readonly show: ShowProse,
  ) {
    this.#isFirst = client.id === undefined;
  }

  read(event: ServerEvent, payload: Json): "over" | "failed" | undefined {
    const type = string(payload.type);
    if (type === "response.completed" || type === "response.incomplete") {
      this.#closing = payload;
      return "over";
    }
    if (type === "response.failed" || type === "error" || payload.error) return "failed";
    if (OPENINGS.has(type)) {
      this.client.id ??= string(record(payload.response).id);
      if (!this.#isFirst) return undefined;
    }
    const isAboutItem =
      (payload.output_index ?? payload.item_id ?? payload.item) !== undefined || isAboutArguments(payload);
    if (isAboutItem) this.#itemEvent(payload, event);
    else this.client.shown.send(payload, undefined, event);
    return undefined;
  }

  ifClosed(): undefined {}

  end(): Replies {
    const response = record(this.#closing.response);
    this.#catchUp(records(response.output));
    const status = response.status ?? string(this.#closing.type).replace("response.", "");
    const parts = this.#items.flatMap(({ part }) => part ?? []);
    return readResponse({ ...response, status }, parts, this.client.id);
  }

  deliver(deliveries: readonly Delivery[], extra: Json): void {
    const { client } = this;
    const { shown } = client;
    const delivery = deliveries[0] as Delivery;
    const response = record(this.#closing.response ?? client.blank);
    if (client.id === undefined && shown.output.length === 0) {
      shown.send({ type: "response.created", response: { ...response, status: "in_progress", output: [] } });
    }
    if (this.#message?.isClosed === false) this.#message.append(delivery.text);
    else if (delivery.text !== "") {
      this.#closeMessage();
      shown.sendWhole(outputItem({ type: "text", text: delivery.text }));
    }
    this.#closeMessage();
    const held = new Set(this.#items.filter((item) => !item.message && !item.position).map(({ part }) => part));
    for (const part of delivery.parts) if (isCall(part) || held.has(part)) shown.sendWhole(outputItem(part));
    shown.send({
      ...this.#closing,
      type: delivery.finish === undefined ? this.#closing.type : "response.completed",
      response: { ...withOutput(response, shown.output, delivery), id: client.id ?? response.id, ...extra },
    });
  }

  withoutCalls(error: Json): Json {
    const { id, shown } = this.client;
    const response = record(error.response);
    return error.response
      ? { ...error, response: { ...response, id: id ?? response.id, output: shown.output } }
      : error;
  }

  /** Ends the items that were left open, and streams those that appear only in the last event. */
  #catchUp(output: readonly Json[]): void {
    for (const item of this.#items.filter(({ part }) => !part)) {
      const { content, streamed } = item;
      const cut = content.type === "message" ? { content: [outputText(streamed)] } : {};
      const whole = output.find(({ id }) => id !== undefined && id === content.id) ?? { ...content, ...cut };
      this.#advance(item, { type: DONE, item: whole });
    }
    output.forEach((item, output_index) => {
      const known = this.#byKey.get(identityOf(item) ?? output_index) ?? this.#byKey.get(output_index);
      if (!known || known.content.type !== item.type) this.#streamWhole(item, output_index);
    });
  }

  #streamWhole(item: Json, output_index: unknown): void {
    for (const event of eventsOf(item)) this.#itemEvent({ ...event, output_index });
  }

  #itemEvent(payload: Json, original?: ServerEvent): void {
    const content = record(payload.item);
    const [index, id] = [payload.output_index, payload.item_id ?? identityOf(content)];
    const byId = id === undefined ? undefined : this.#byKey.get(id);
    let item = byId && !byId.part ? byId : (this.#byKey.get(index ?? id) ?? byId);
    if (payload.type === ADDED && (!item || item.part || identityOf(item.content) !== id)) {
      item = this.#begin(content);
      this.#byKey.set(index ?? id, item).set(id ?? index, item);
    }
    if (item && !item.part) this.#advance(item, payload, original);
    else if (!item && payload.item !== undefined) this.#streamWhole(content, index);
  }

  #advance(item: Item, payload: Json, original?: ServerEvent): void {
    const { type } = payload;
    if (isAboutArguments(payload) && item.content.type !== "function_call") return;
    if (payload.item !== undefined && record(payload.item).type !== item.content.type) {
      throw new UpstreamError("The upstream server changed the type of an output item.");
    }
    if (type === DONE) this.#finish(item, record(payload.item));
    if (type === "response.function_call_arguments.done") item.streamed = string(payload.arguments) || item.streamed;
    if (type === "response.function_call_arguments.delta" || type === "response.output_text.delta") {
      item.streamed += string(payload.delta);
      item.message?.text(payload, this.show(string(payload.delta)), original);
    } else if (item.message) item.message.event(payload);
    else if (item.position) this.client.shown.send(payload, item.position, original);
  }

  #begin(content: Json): Item {
    const { client } = this;
    let item: Item = { content, streamed: "" };
    this.#hasCall ||= isCall(readOutput(content));
    if (content.type === "message") {
      this.#message?.close();
      this.#message = new OpenMessage(client.shown, content, (opening) => {
        client.message?.close();
        client.message = opening;
      });
      item = { ...item, message: this.#message };
    } else if (!this.#hasCall) {
      this.#closeMessage();
      item = { ...item, position: client.shown.place(content) };
    }
    this.#items.push(item);
    return item;
  }

  #finish(item: Item, content: Json): void {
    const { message, streamed } = item;
    records(content.content).forEach((part, index) => {
      if (part.type === "output_text" && message && !message.hasStreamed(index))
        message.append(this.show(string(part.text)), index);
    });
    const call = content.type === "function_call" && {
      ...item.content,
      ...content,
      arguments: content.arguments || streamed,
    };
    item.part = readOutput(call || content);
  }

  #closeMessage(): void {
    this.client.message?.close();
    this.#message?.close();
  }
}

export function responsesStream(out: EventWriter, blank: Json): (show: ShowProse) => StreamReader {
  const client: Client = { shown: new ShownItems(out), id: undefined, message: undefined, blank };
  return (show) => new ResponsesReader(client, show);
}
