import { render } from "../../../prompts/index.js";
import { neutralise } from "../../../prompts/neutralise.js";
import type { TurnRecord } from "../../history/ledger.js";
import { callIdsIn, isSigned, type Message, type Part, type ResultPart } from "../../history/messages.js";
import { freshId } from "../../history/turns.js";
import type { Conversation } from "./conversation.js";
import type { Resumed } from "./resume.js";
import type { Reviewed } from "./review.js";
import type { ModelRequest, ReplyEnding, Verdict } from "./types.js";

const isReviewed = (part: Part | Reviewed): part is Reviewed => "seen" in part;

const isWordless = (part: Part) => part.type === "other" || (part.type === "text" && part.text.trim() === "");

function notRun(bounces: readonly ResultPart[]): string {
  const facts = bounces.map(({ name = "", text }) => ({ name: neutralise(name), message: text }));
  return render("adapter.notRun", { bounces: facts });
}

/**
 * The model's attempts at one turn. The host is never given a bounced call, because some hosts run whatever they are
 * given. If a sibling can run, the bounce joins its result in the next request; if none can, the model is asked again.
 */
export class Attempts {
  /** The attempts that the host never sees, each followed by its bounces. */
  readonly hidden: Message[] = [];
  readonly #conversation: Conversation;
  readonly #request: ModelRequest;
  readonly #usedIds: Set<string>;
  #retriesLeft: number;
  #lastBounces: readonly ResultPart[] = [];
  #shownText = "";
  #gap = "";

  constructor({ conversation, opening, turns, recap }: Resumed<unknown>, request: ModelRequest, retries: number) {
    this.#conversation = conversation;
    this.#request = request;
    this.#retriesLeft = retries;
    this.#usedIds = new Set(callIdsIn(opening.concat(turns.flat())).concat(recap?.callIds ?? []));
  }

  /** A reply that is generated again may repeat its ids, and would then be replayed from the other one's record. */
  async avoidTaken(ids: readonly string[]): Promise<void> {
    for (const id of await this.#conversation.taken(ids)) this.#usedIds.add(id);
  }

  /** The id itself, unless it is missing or already used in this conversation. */
  claimId(id: string): string {
    const claimed = id === "" || this.#usedIds.has(id) ? freshId(id) : id;
    this.#usedIds.add(claimed);
    return claimed;
  }

  /** Notes prose that the host is given, and sets it apart from that of an earlier attempt. */
  show(prose: string): string {
    if (prose === "") return "";
    const text = this.#gap + prose;
    this.#gap = "";
    this.#shownText += text;
    return text;
  }

  async conclude(reply: readonly (Part | Reviewed)[], heldProse: string, ending: ReplyEnding): Promise<Verdict> {
    const reviewed = reply.filter(isReviewed);
    const runnable = reviewed.filter((call) => "shown" in call);
    const bounces = reviewed.flatMap((call) => ("bounce" in call ? [call.bounce] : []));
    const signed = reply.some((part) => isSigned(isReviewed(part) ? part.seen : part));
    let parts = reply.map((part) => (isReviewed(part) ? (signed ? part.written : part.seen) : part));
    let text = this.show(heldProse);

    const allBounced = bounces.length > 0 && runnable.length === 0;
    if (allBounced) {
      this.hidden.push({ role: "assistant", parts }, { role: "tool", parts: bounces });
      this.#lastBounces = bounces;
      if (!ending.refused && this.#retriesLeft-- > 0) return this.#retry(text);
      parts = [];
    }
    const silent = this.hidden.length > 0 && parts.every(isWordless);
    if (silent) {
      const explanation = notRun(this.#lastBounces);
      this.#gap = this.#shownText === "" ? "" : "\n\n";
      text += this.show(explanation);
      parts.push({ type: "text", text: explanation });
    }

    const calls = runnable.map(({ shown }) => shown);
    const edited = bounces.length > 0 || calls.some((call) => call.changed);
    // Held calls reach the host after any part that followed them.
    const reordered =
      reply.findLastIndex((part) => !isReviewed(part)) > reply.findIndex(isReviewed) && calls.length > 0;
    const differs = this.hidden.length > 0 || bounces.length > 0 || (signed && (edited || reordered));
    const record: TurnRecord = {
      attempts: this.hidden.length > 0 ? this.hidden : undefined,
      parts: differs ? parts : undefined,
      bounces: bounces.length > 0 && !allBounced ? bounces : undefined,
      calls: runnable.flatMap(({ shown, notes, ticket }) =>
        ticket === undefined ? [] : [{ id: shown.id, notes, ticket }],
      ),
    };
    const shown: Part[] = [{ type: "text", text: this.#shownText }, ...runnable.map(({ seen }) => seen)];
    await this.#conversation.keep(shown, record, {
      handle: ending.handle,
      record: { ...this.#held(reviewed, record, bounces), heldAs: ending.heldAs },
    });

    // Once the call that was cut off is withheld, what is left is whole, and a host must not take it for less.
    const whole = !ending.cutOff || (!ending.refused && bounces.length > 0 && !reviewed.at(-1)?.seen.delivered);
    const finish =
      calls.length > 0 ? (whole && edited ? "calls" : undefined) : silent && !ending.cutOff ? "stop" : undefined;
    return { retry: false, text, calls, finish, changed: edited || this.hidden.length > 0 };
  }

  #retry(text: string): Verdict {
    this.#conversation.session.cache.add("total", [], { retry: 1 });
    if (!this.#request.streaming) this.#shownText = "";
    this.#gap = this.#shownText === "" ? "" : "\n\n";
    return { retry: true, text, calls: [], finish: undefined, changed: true };
  }

  /** A server that holds the reply lacks only the calls that were made up here, and the bounces. */
  #held(reviewed: readonly Reviewed[], { calls }: TurnRecord, bounces: readonly ResultPart[]): TurnRecord {
    const native = this.#conversation.session.textCalls.mode !== "protocol";
    const parts = reviewed.flatMap(({ seen }) => (native && seen.source === undefined ? [seen] : []));
    return { parts, bounces: bounces.length > 0 ? bounces : undefined, calls };
  }
}
