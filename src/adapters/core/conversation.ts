import { hash, randomUUID } from "node:crypto";
import type { CoachInternals, RequestContext } from "../../conversation/internals.js";
import type { Ledger, TurnRecord } from "../../history/ledger.js";
import type { Part } from "../../history/messages.js";
import { type Anchor, isCountedId, type Trail } from "../../history/turns.js";
import type { ModelRequest } from "./types.js";

/** A slow store delays a reply by no more than this. */
const STORE_WAIT_MS = 250;

/** Call ids repeat across conversations, so every key also holds the conversation's id or its first words. */
export class Keys {
  readonly scope: string;
  readonly #format: string;

  constructor(format: string, { model, id }: ModelRequest, firstWords: string) {
    this.#format = format;
    const named = JSON.stringify([format, model, id]) + (id === undefined ? firstWords : "");
    this.scope = hash("sha256", named, "buffer").toString("base64url", 0, 16);
  }

  ofAnchor({ key }: Anchor): string {
    return this.scope + key;
  }

  ofHandle(handle: string): string {
    return `${this.#format} ${handle}`;
  }
}

/** The record of a reply for a host that leaves the history with the server. */
export interface HeldReply {
  readonly handle: string | undefined;
  readonly record: TurnRecord;
}

function mustBeReplayed({ attempts, parts, bounces, heldAs, calls }: TurnRecord): boolean {
  return Boolean(attempts || parts?.length || bounces || heldAs) || calls.some((call) => call.notes !== "");
}

function storeCaughtUp(coach: CoachInternals): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, STORE_WAIT_MS);
    void coach.remembered().then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

interface Standing {
  readonly coach: CoachInternals;
  readonly ledger: Ledger;
  readonly session: RequestContext;
  readonly request: ModelRequest;
  readonly keys: Keys;
  /** At the end of the request's history. */
  readonly trail: Trail;
  readonly knownId: string | undefined;
  /** False for a conversation that is new, or known only by words that others may share. */
  readonly surelyKnown: boolean;
  /** The store has been written to for this request. */
  readonly stored: boolean;
}

/** Keeps what later requests must know of a reply. It holds no messages, since it lives as long as a stream does. */
export class Conversation {
  readonly session: RequestContext;
  readonly #standing: Standing;
  readonly #id: string;

  constructor(standing: Standing) {
    this.session = standing.session;
    this.#standing = standing;
    this.#id = standing.knownId ?? randomUUID();
  }

  /** Those of a reply's call ids by which another reply, given at this point of the same history, is recognised. */
  async taken(ids: readonly string[]): Promise<string[]> {
    const { ledger, keys, trail } = this.#standing;
    const counted = ids.filter((id) => id !== "" && isCountedId(id));
    const found = await ledger.read(
      keys.scope,
      counted.map((id) => keys.ofAnchor(trail.anchorOfCounted(id))),
    );
    return counted.filter((_, index) => found[index]?.record);
  }

  /** Keeps the record of the reply that the host is given as `shown`. */
  async keep(shown: readonly Part[], record: TurnRecord, heldReply: HeldReply): Promise<void> {
    const { coach, ledger, request, keys, trail, knownId, surelyKnown } = this.#standing;
    const { held } = request;
    let { stored } = this.#standing;
    const write = (key: string, kept: TurnRecord, namesConversation: boolean) => {
      const shared = namesConversation || mustBeReplayed(kept);
      ledger.write(keys.scope, key, { ...kept, conversation: namesConversation ? this.#id : undefined }, shared);
      stored ||= shared;
    };

    if (knownId === undefined) this.session.bindId(this.#id);
    const anchor = trail.anchor(shown);
    // A conversation that is not surely known is named again by its first unique reply.
    const unnamed = knownId === undefined || (anchor.unique && !surelyKnown);
    if (!held) write(keys.ofAnchor(anchor), record, unnamed);
    else if (held.previous === undefined) write(keys.ofAnchor(anchor), heldReply.record, false);
    if (heldReply.handle !== undefined) {
      write(
        keys.ofHandle(heldReply.handle),
        heldReply.record,
        request.id === undefined && (unnamed || held !== undefined),
      );
    }
    // The host's next request may reach another process.
    if (stored) await storeCaughtUp(coach);
  }
}
