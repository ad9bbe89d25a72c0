import { type Reply, sumUsage } from "../../core/index.js";
import { contentText, shownContent } from "../content.js";
import { endingBy } from "../cut-off.js";
import { type EventWriter, payloadOf, type ServerEvent } from "../events.js";
import { type Json, record, records, string, without } from "../json.js";
import type { ReplyContext, StreamTranslator } from "../protocol.js";
import { CallDeltas } from "./call-deltas.js";
import { finishReasonOf, shownCalls } from "./finish.js";
import { readCall, THINKING_FIELDS, thinkingOf } from "./format.js";

interface Choice {
  readonly reply: Reply;
  readonly deltas: CallDeltas;
  readonly thinking: Record<string, unknown>;
  reason: unknown;
}

const DONE = "[DONE]";

function joinThinking(earlier: unknown, later: unknown): unknown {
  if (typeof later === "string") return string(earlier) + later;
  if (!Array.isArray(earlier) || !Array.isArray(later)) return Array.isArray(later) ? [...later] : later;
  earlier.push(...later);
  return earlier;
}

const saysAnything = (delta: Json) => Object.values(delta).some((value) => value != null && value !== "");

/** Prose goes straight through. Calls and the closing chunks wait for the end, since a sent delta cannot be taken back. */
export class ChatStream implements StreamTranslator {
  readonly #out: EventWriter;
  readonly #context: ReplyContext;
  /** The choices whose role the client has been told. */
  readonly #introduced = new Set<unknown>();
  #choices = new Map<unknown, Choice>();
  #closing: Json[] = [];
  #first: Json | undefined;
  #retrying = false;
  #usage: unknown;
  #spent: unknown;

  constructor(out: EventWriter, context: ReplyContext) {
    this.#out = out;
    this.#context = context;
  }

  get finished(): boolean {
    return this.#choices.size > 0 && [...this.#choices.values()].every((choice) => choice.reason !== undefined);
  }

  event(event: ServerEvent): "over" | "failed" | undefined {
    if (event.data.startsWith(DONE)) return "over";
    const chunk = payloadOf(event);
    if (chunk.error || event.event === "error") {
      this.#out.forward(event);
      return "failed";
    }
    if (chunk.usage) this.#usage = chunk.usage;
    const choices = records(chunk.choices);
    if (choices.length === 0) {
      if (chunk.usage || this.#closing.length > 0) this.#hold(chunk, event);
      else this.#out.forward(event);
      return undefined;
    }

    this.#first ??= chunk;
    const shown = choices.map((choice) => this.#read(choice));
    const ending = choices.filter((choice) => choice.finish_reason);
    const same = shown.every((choice, index) => choice === choices[index]);
    if (same && !this.#retrying) this.#out.forward(event);
    else if (same || shown.some((choice) => saysAnything(record(choice.delta)))) {
      this.#send({ ...chunk, choices: shown, usage: ending.length > 0 ? undefined : chunk.usage });
    }
    if (ending.length > 0) {
      this.#hold(
        { ...chunk, choices: ending.map((choice) => ({ ...choice, delta: {}, logprobs: choice.logprobs && null })) },
        event,
      );
    }
    return undefined;
  }

  async conclude(): Promise<boolean> {
    const reasons = new Map<unknown, unknown>();
    // A retry that comes back empty must still be answered for.
    if (this.#retrying && this.#choices.size === 0) this.#choice(0);
    for (const [index, { reply, deltas, thinking, reason }] of this.#choices) {
      const ending = endingBy(reason);
      const thought = thinkingOf(thinking);
      if (thought) reply.add(thought);
      for (const call of deltas.calls(ending.cutOff)) reply.add(readCall(call));
      const verdict = await reply.end(ending);

      if (verdict.text !== "") this.#sendDelta(index, { content: verdict.text });
      if (verdict.retry) return this.#restart();
      shownCalls(verdict, this.#context).forEach((call, position) => {
        this.#sendDelta(index, { tool_calls: [{ ...call, index: position }] });
      });
      reasons.set(index, finishReasonOf(verdict, reason));
      if (reason === undefined) this.#sendDelta(index, {}, reasons.get(index));
    }
    for (const chunk of this.#closing) {
      const choices = records(chunk.choices).map((choice) => ({
        ...choice,
        finish_reason: reasons.get(choice.index ?? 0),
      }));
      this.#send(choices.length > 0 ? { ...chunk, choices } : chunk);
    }
    this.#out.forward({ data: DONE });
    return false;
  }

  /** Returns the choice as the client should get it now: the same object when that is as it came. */
  #read(choice: Json): Json {
    const index = choice.index ?? 0;
    const state = this.#choice(index);
    const original = record(choice.delta);
    let delta = original;
    for (const field of THINKING_FIELDS) {
      const value = delta[field];
      if (value == null) continue;
      this.#out.retain(typeof value === "string" ? value : JSON.stringify(value));
      state.thinking[field] = joinThinking(state.thinking[field], value);
    }
    if (delta.content) {
      this.#out.retain(contentText(delta.content));
      const content = shownContent(delta.content, state.reply);
      if (content !== delta.content) delta = { ...delta, content };
    }
    if (delta.tool_calls) {
      for (const call of records(delta.tool_calls)) this.#out.retain(state.deltas.add(call));
      delta = without(delta, "tool_calls");
    }
    if (!this.#introduced.has(index)) {
      this.#introduced.add(index);
      if (!delta.role) delta = { ...delta, role: "assistant" };
    } else if (this.#retrying && delta.role) {
      // The Python client joins repeated strings, the role among them.
      delta = without(delta, "role");
    }
    if (choice.finish_reason) state.reason = choice.finish_reason;
    return delta === original && !choice.finish_reason ? choice : { ...choice, index, delta, finish_reason: null };
  }

  #choice(index: unknown): Choice {
    let choice = this.#choices.get(index);
    if (!choice) {
      choice = { reply: this.#context.exchange.reply(), deltas: new CallDeltas(), thinking: {}, reason: undefined };
      this.#choices.set(index, choice);
    }
    return choice;
  }

  #hold(chunk: Json, event: ServerEvent): void {
    this.#out.retain(event.data);
    this.#closing.push(chunk);
  }

  #sendDelta(index: unknown, delta: Json, reason: unknown = null): void {
    const { id, object, created, model } = this.#first ?? {};
    this.#out.send({ id, object, created, model, choices: [{ index, delta, finish_reason: reason }] });
  }

  /** To the client, all attempts are one completion with one bill. */
  #send(chunk: Json): void {
    if (!this.#retrying) this.#out.send(chunk);
    else this.#out.send({ ...chunk, id: this.#first?.id, usage: chunk.usage && sumUsage(this.#spent, chunk.usage) });
  }

  #restart(): true {
    this.#spent = sumUsage(this.#spent, this.#usage);
    this.#usage = undefined;
    this.#choices = new Map();
    this.#closing = [];
    this.#retrying = true;
    return true;
  }
}
