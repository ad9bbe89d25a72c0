import type { Replies, ShowProse, StreamReader } from "../api.js";
import { contentText, readBlock } from "../content.js";
import type { EventWriter, ServerEvent } from "../events.js";
import { errorIn } from "../failure.js";
import { finishOf, graverReason, isStopped } from "../finish.js";
import { type Json, record, records, string, without } from "../json.js";
import type { Delivery } from "../neutral.js";
import { isCall } from "../parts.js";
import { CallDeltas } from "./call-deltas.js";
import { THINKING_FIELDS, writeCall } from "./messages.js";
import { finishReasonOf, OTHER_ANSWERS, readReply, readUsage } from "./reply.js";

export const DONE = "[DONE]";

/** What the client's stream has had, from any attempt. To the client, all attempts are one completion. */
interface Client {
  readonly out: EventWriter;
  /** The choices whose role it has been told. */
  readonly introduced: Set<unknown>;
  first: Json | undefined;
  /** Stands in for `first` when the server sent no chunk. */
  readonly blank: Json;
}

interface Choice {
  /** The message as a whole reply would hold it so far, less its calls. */
  readonly message: Record<string, unknown>;
  readonly calls: CallDeltas;
  reason: unknown;
  nativeReason?: unknown;
}

/** OpenRouter streams each entry of `reasoning_details` in fragments, which must go back as one. */
function addDetail(details: Json[], fragment: Json): Json[] {
  const last = details.at(-1);
  const field = ["text", "summary"].find((name) => fragment.type === `reasoning.${name}`);
  if (!field || !last || last.type !== fragment.type || last.index !== fragment.index) return [...details, fragment];
  const signature = last.signature || fragment.signature;
  return details.with(-1, { ...fragment, ...last, signature, [field]: string(last[field]) + string(fragment[field]) });
}

function joinThinking(earlier: unknown, later: unknown): unknown {
  if (typeof later === "string") return string(earlier) + later;
  return Array.isArray(later) ? records(later).reduce(addDetail, records(earlier)) : later;
}

/** The same content when all of its text may be shown as it came. */
function shownContent(content: unknown, show: (text: string) => string): unknown {
  if (!Array.isArray(content)) return show(string(content));
  const blocks = content.map((block) => {
    const part = readBlock(record(block));
    const text = part.type === "text" ? show(part.text) : undefined;
    return text === undefined || text === block.text ? block : { ...block, text };
  });
  return blocks.every((block, index) => block === content[index]) ? content : blocks;
}

const saysAnything = (delta: Json) => Object.values(delta).some((value) => value != null && value !== "");

class ChatReader implements StreamReader {
  readonly #choices = new Map<unknown, Choice>();
  readonly #closing: Json[] = [];
  readonly endsAtDone = true;
  #usage: unknown;
  /** The latest usage, if it came with a choice that says nothing. It goes last. */
  #usageChunk: Json | undefined;
  #endsEmpty = false;

  constructor(
    private readonly client: Client,
    private readonly show: ShowProse,
  ) {}

  read(event: ServerEvent, chunk: Json): "failed" | undefined {
    const { client } = this;
    if (errorIn(chunk) || event.event === "error") return "failed";
    if (chunk.usage) [this.#usage, this.#usageChunk] = [chunk.usage, undefined];
    const choices = records(chunk.choices);
    if (choices.length === 0) {
      if (chunk.usage || this.#closing.length > 0) this.#closing.push(chunk);
      else client.out.forward(event);
      return undefined;
    }

    client.first ??= chunk;
    this.#endsEmpty = !choices.some(({ delta }) => saysAnything({ ...record(delta), role: null }));
    const shown = choices.map((choice) => this.#readChoice(choice));
    const ending = choices.filter((choice) => choice.finish_reason);
    const same = shown.every((choice, index) => choice === choices[index]);
    const speaks = shown.some((choice) => saysAnything(record(choice.delta)));
    if (chunk.usage && !speaks && ending.length === 0) this.#usageChunk = { ...chunk, choices: shown };
    else if (same && chunk.id === client.first.id) client.out.forward(event);
    else if (same || speaks) {
      this.#send({ ...chunk, choices: shown, usage: ending.length > 0 ? undefined : chunk.usage });
    }
    if (ending.length > 0) {
      const emptied = ending.map((choice) => ({ ...choice, delta: {}, logprobs: choice.logprobs && null }));
      this.#closing.push({ ...chunk, choices: emptied });
    }
    return undefined;
  }

  ifClosed(): "over" | "swallowed" | undefined {
    if (this.#choices.size > 0 && [...this.#choices.values()].every((choice) => choice.reason)) return "over";
    // Ollama turns an error in mid-stream into an empty chunk.
    return this.#endsEmpty ? "swallowed" : undefined;
  }

  end(): Replies {
    if (this.#choices.size === 0) this.#choiceAt(0);
    const replies = [...this.#choices.values()].map(({ message, calls, reason, nativeReason }) => {
      const cutOff = isStopped(finishOf(reason));
      return readReply({ ...message, tool_calls: calls.calls(cutOff) }, reason, nativeReason);
    });
    return { replies, usage: readUsage(this.#usage) };
  }

  deliver(deliveries: readonly Delivery[], extra: Json): void {
    const reasons = new Map<unknown, unknown>();
    [...this.#choices].forEach(([index, { reason }], at) => {
      const delivery = deliveries[at] as Delivery;
      if (delivery.text !== "") this.#sendDelta(index, { content: delivery.text });
      delivery.parts.filter(isCall).forEach((call, position) => {
        this.#sendDelta(index, { tool_calls: [{ ...writeCall(call), index: position }] });
      });
      reasons.set(index, finishReasonOf(delivery, reason));
      if (!reason) this.#closing.unshift(this.#chunkOf(index, {}));
    });
    const withReason = (choice: Json) => ({ ...choice, finish_reason: reasons.get(choice.index ?? 0) });
    const closing = this.#closing.map((chunk) =>
      chunk.choices ? { ...chunk, choices: records(chunk.choices).map(withReason) } : chunk,
    );
    if (this.#usageChunk) closing.push(this.#usageChunk);
    for (const chunk of closing) this.#send(chunk === closing.at(-1) ? { ...chunk, ...extra } : chunk);
    this.client.out.forward({ data: DONE });
  }

  /** Returns the choice as the client should get it now: the same object when that is as it came. */
  #readChoice(choice: Json): Json {
    const index = choice.index ?? 0;
    const state = this.#choiceAt(index);
    const { message } = state;
    const original = record(choice.delta);
    let delta = original;
    for (const field of THINKING_FIELDS) {
      if (delta[field] != null) message[field] = joinThinking(message[field], delta[field]);
    }
    for (const field of OTHER_ANSWERS) if (delta[field]) message[field] ||= delta[field];
    if (delta.content) {
      message.content = string(message.content) + contentText(delta.content);
      const position = [...this.#choices.keys()].indexOf(index);
      const content = shownContent(delta.content, (text) => this.show(text, position));
      if (content !== delta.content) delta = { ...delta, content };
    }
    if (delta.tool_calls) {
      for (const call of records(delta.tool_calls)) state.calls.add(call);
      delta = without(delta, "tool_calls");
    }
    // The role goes once: the Python client joins repeated strings, the role among them.
    if (!this.client.introduced.has(index)) delta = delta.role ? delta : { ...delta, role: "assistant" };
    else if (delta.role) delta = without(delta, "role");
    this.client.introduced.add(index);
    state.reason = graverReason(state.reason, choice.finish_reason);
    state.nativeReason ??= choice.native_finish_reason;
    return delta === original && !choice.finish_reason ? choice : { ...choice, index, delta, finish_reason: null };
  }

  #choiceAt(index: unknown): Choice {
    const choice = this.#choices.get(index) ?? { message: {}, calls: new CallDeltas(), reason: undefined };
    this.#choices.set(index, choice);
    return choice;
  }

  #chunkOf(index: unknown, delta: Json): Json {
    const { id, object, created, model } = this.client.first ?? this.client.blank;
    return { id, object, created, model, choices: [{ index, delta, finish_reason: null }] };
  }

  #sendDelta(index: unknown, delta: Json): void {
    const { introduced } = this.client;
    this.#send(this.#chunkOf(index, introduced.has(index) ? delta : { role: "assistant", ...delta }));
    introduced.add(index);
  }

  #send(chunk: Json): void {
    this.client.out.send({ ...chunk, id: this.client.first?.id ?? chunk.id });
  }
}

export function chatStream(out: EventWriter, blank: Json): (show: ShowProse) => StreamReader {
  const client: Client = { out, introduced: new Set(), first: undefined, blank };
  return (show) => new ChatReader(client, show);
}
