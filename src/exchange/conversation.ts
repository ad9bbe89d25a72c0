import { randomUUID } from "node:crypto";
import type { CoachInternals } from "../conversation/internals.js";
import type { RequestContext } from "../conversation/request-context.js";
import type { Tool } from "../repair/types.js";
import type { Delivery, Part, Reply } from "../wire/neutral.js";
import { isCall, isResult, isSigned, partsOf } from "../wire/parts.js";
import { asDelivered } from "./deliver.js";
import { conversationIdOf, firstReplyIn, freshId, isCountedId, openingOf } from "./ids.js";
import type { JudgedCall } from "./judge.js";
import { Records, type StoredReply } from "./records.js";
import { expectsSignature } from "./signatures.js";
import type { HostRequest } from "./types.js";

const keyOf = ({ caller }: HostRequest, ...names: unknown[]) => JSON.stringify([caller, ...names]);

/** The key of the last reply that the server holds. */
function storedKeyOf(request: HostRequest, replyId: string | undefined): string {
  return keyOf(request, "stored", request.endpoint, request.serverHistory?.conversation ?? replyId);
}

/** The conversation that a request belongs to, and the little that is remembered of it between requests. */
export class Conversation {
  /** Its history holds a thinking signature, which binds a turn to all that came before. */
  readonly isSigned: boolean;
  /** Nothing may be added to its requests, because they are signed or may come to be. */
  isUntaught = false;

  private constructor(
    readonly request: HostRequest,
    readonly context: RequestContext,
    private readonly records: Records,
    /** Undefined until the first reply gives the conversation its name. */
    private id: string | undefined,
    /** The last reply, where the server holds the history. */
    readonly stored: StoredReply | undefined,
    /** When the request came. */
    readonly now: number,
  ) {
    this.isSigned = partsOf(request.messages).some(isSigned);
  }

  /** A `preview` only measures the prompt. */
  static async open(coach: CoachInternals, request: HostRequest, preview: boolean): Promise<Conversation> {
    const { model, endpoint, tools, caller, messages, serverHistory } = request;
    const records = Records.of(coach);
    const [{ stored } = {}] = serverHistory ? await records.read([storedKeyOf(request, serverHistory.previous)]) : [];
    const opening = serverHistory ? undefined : openingOf(messages);
    const firstReply = firstReplyIn(messages);
    const id =
      request.conversationId ??
      serverHistory?.conversation ??
      (opening === undefined ? stored?.conversationId : firstReply && conversationIdOf(opening, firstReply));
    // A server that holds the history shows us no opening, so one that it may come to hold is not known by its own.
    const known = request.mayBeStored ? undefined : opening;
    const context = await coach.open({ model, endpoint, tools, id, caller, opening: known, preview });

    const conversation = new Conversation(request, context, records, id, stored, coach.now());
    const [{ taught } = {}] = conversation.isSigned ? await records.read([keyOf(request, id)]) : [];
    conversation.isUntaught = conversation.isSigned ? !taught : expectsSignature(context.cache.profile, request);
    return conversation;
  }

  /** The notes for the results in the request, by call id. */
  async notes(): Promise<Map<string, string | undefined>> {
    const ids = partsOf(this.request.messages)
      .filter(isResult)
      .map(({ id }) => id);
    const keys = ids.map((id) => this.#keyOf(id));
    const found = await this.records.read(keys, this.isSigned ? undefined : this.#notedKey);
    const takesAll = this.context.notes || this.isSigned;
    return new Map(ids.map((id, index) => [id, takesAll || found[index]?.announces ? found[index]?.notes : undefined]));
  }

  takePending(callId: string) {
    return this.records.takePending(this.#keyOf(callId));
  }

  /**
   * Names a new conversation after its first reply. Returns the calls, with fresh ids if another conversation began
   * with the same words and the same counted id.
   */
  async begin(calls: readonly JudgedCall[], text: string): Promise<readonly JudgedCall[]> {
    if (this.id !== undefined) return calls;
    const { messages, positionalIds, serverHistory } = this.request;
    const prefill = partsOf(messages.filter(({ role }) => role === "assistant"));
    const idWith = (given: readonly JudgedCall[]) =>
      conversationIdOf(openingOf(messages), [...prefill, { type: "text", text }, ...given.map(asDelivered)]);
    const isCounted = !positionalIds && !serverHistory && calls.some(({ part }) => isCountedId(part.id));
    const renamed = (call: JudgedCall) =>
      call.part.unchecked ? call : { ...call, part: { ...call.part, id: freshId(call.part.id) } };
    const given = isCounted && (await this.context.isIdTaken(idWith(calls))) ? calls.map(renamed) : calls;
    this.id = serverHistory ? randomUUID() : idWith(given);
    this.context.bindId(this.id);
    return given;
  }

  /** Keeps what later requests must know of the reply that the host is given. */
  async remember(reply: Reply, calls: readonly JudgedCall[], delivery: Delivery, taught: boolean): Promise<void> {
    const { records, request } = this;
    const writes: Promise<void>[] = [];
    for (const { part, counted } of calls) {
      if (!counted) continue;
      const { notes, judgement, ...pending } = counted;
      const announces = judgement.fixes.some(({ chosen }) => chosen !== undefined) || undefined;
      if (notes)
        writes.push(
          records.share(this.#keyOf(part.id), { notes, announces, pending }),
          records.share(this.#notedKey, {}),
        );
      else records.keep(this.#keyOf(part.id), { pending });
    }
    // A signature that nobody foresaw has bound the conversation to its teaching, which must now stay.
    if (taught && reply.parts.some(isSigned)) writes.push(records.share(keyOf(request, this.id), { taught }));
    if (reply.stored && request.mayBeStored) {
      // A name that the host gave is its own text, and it will give it again.
      const conversationId = request.conversationId ? undefined : this.id;
      const stored = { conversationId, id: reply.stored.id, ...differences(reply.parts, delivery, request.tools) };
      const key = storedKeyOf(request, reply.stored.shownId);
      // A stored record cannot be replaced, and a server's own conversation has one key for all its replies.
      if (request.serverHistory?.conversation) records.keep(key, { stored });
      else writes.push(records.share(key, { stored }));
    }
    await Promise.all(writes);
  }

  /** Of the record which says that some call has a note. */
  get #notedKey(): string {
    return keyOf(this.request, this.id, null);
  }

  #keyOf(callId: string): string {
    return keyOf(this.request, this.id, callId);
  }
}

function differences(
  written: readonly Part[],
  { parts }: Delivery,
  tools: readonly Tool[],
): Pick<StoredReply, "withheld" | "extracted"> {
  const native = written.filter(isCall);
  const given = parts.filter(isCall);
  // A name that the model made up is not stored.
  const declared = (name: string) => (tools.some((tool) => tool.name === name) ? name : "");
  return {
    withheld: native.flatMap((call) => (call.unchecked || given.some((each) => each.id === call.id) ? [] : call.id)),
    extracted: given
      .filter((call) => !native.some((each) => each.id === call.id))
      .map(({ id, name }) => [id, declared(name)]),
  };
}
