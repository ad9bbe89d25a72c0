import { createHash, randomUUID } from "node:crypto";
import type { Seam, Session } from "../../coach/seam.js";
import { healReply, rawArguments } from "../../history/heal.js";
import { type Entry, Ledger, type TurnRecord } from "../../history/ledger.js";
import { isCall, isResult, type Message, type Part, textOf } from "../../history/messages.js";
import { replayTurn } from "../../history/replay.js";
import { type Anchor, isCountedId, partsOf, splitTurns, Trail, type Turn } from "../../history/turns.js";
import { parseNatively } from "../../repair/syntax/native.js";
import type { Format, ModelRequest } from "./types.js";

/** A slow store delays a reply by no more than this. */
const STORE_WAIT_MS = 250;

const ledgers = new WeakMap<Seam, Ledger>();

function ledgerOf(seam: Seam): Ledger {
  const ledger = ledgers.get(seam) ?? new Ledger(seam);
  ledgers.set(seam, ledger);
  return ledger;
}

/** Counts how the calls of the latest reply ended, and returns the guidance that their results should carry. */
function settle(session: Session, turn: Turn, record: TurnRecord): [string, string][] {
  const calls = new Map(partsOf(turn.said).flatMap((part) => (isCall(part) ? [[part.id, part] as const] : [])));
  const results = new Map(partsOf(turn.answers).flatMap((part) => (isResult(part) ? [[part.id, part] as const] : [])));
  return record.calls.flatMap(({ id, ticket }): [string, string][] => {
    const result = results.get(id);
    if (!result) return [];
    const call = calls.get(id);
    const ran = call && parseNatively(rawArguments(call));
    const line = session.settle(ticket, { failed: result.failed, text: result.text, arguments: ran });
    return line === "" ? [] : [[id, line]];
  });
}

/** The conversation that a request belongs to: who it is, what the model has seen, and what to keep of the reply. */
export interface Conversation {
  readonly session: Session;
  /** The host's messages with notes, bounces and earlier attempts put back, and old bad calls healed. */
  readonly history: readonly Message[];
  /** What the server calls the reply that the request continues from, when the host calls it something else. */
  readonly previous: string | undefined;
  /** Those of a reply's call ids by which another reply, given at this point of the same history, is recognised. */
  taken(ids: readonly string[]): Promise<string[]>;
  /** Keeps the record of the reply that the host is given as `shown`. */
  keep(shown: readonly Part[], record: TurnRecord, held?: HeldReply): Promise<void>;
}

/** The record of a reply for a host that leaves the history with the server. */
export interface HeldReply {
  readonly handle: string | undefined;
  readonly record: TurnRecord;
}

function mustBeReplayed({ attempts, parts, bounces, heldAs, calls }: TurnRecord): boolean {
  return Boolean(attempts || parts?.length || bounces || heldAs) || calls.some((call) => call.notes !== "");
}

function storeCaughtUp(seam: Seam): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, STORE_WAIT_MS);
    void seam.remembered().then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

export async function resume<M>(seam: Seam, format: Format<M>, request: ModelRequest<M>): Promise<Conversation> {
  const { model, endpoint, tools, held } = request;
  const ledger = ledgerOf(seam);
  const { opening, turns } = splitTurns(request.messages.map((message) => format.read(message)));

  // Call ids repeat across conversations, so every key also holds the conversation's id or its first words.
  const firstWords = textOf(opening.find((message) => message.role === "user")?.parts ?? []);
  const scope = createHash("sha256")
    .update(JSON.stringify([format.name, model, request.id]))
    .update(request.id === undefined ? firstWords : "")
    .digest()
    .toString("base64url", 0, 16);
  const keyOf = (anchor: Anchor) => scope + anchor.key;
  const handleKey = (handle: string) => `${format.name} ${handle}`;

  const trail = new Trail();
  if (request.id === undefined) trail.add(opening);
  const anchors = turns.map((turn) => {
    const anchor = trail.anchor(partsOf(turn.said));
    trail.add(turn.answers);
    return anchor;
  });
  const keys = anchors.map(keyOf);

  if (held) {
    // The input answers a reply that is not in it.
    const firstAnswer = opening.findIndex((message) => message.role !== "system");
    const answers = firstAnswer === -1 ? [] : opening.splice(firstAnswer);
    const calls = partsOf(answers).flatMap((part): Part[] =>
      isResult(part) ? [{ type: "call", id: part.id, name: "", arguments: "" }] : [],
    );
    turns.unshift({ said: [], answers });
    anchors.unshift({ key: "", unique: true });
    keys.unshift(held.previous === undefined ? keyOf(new Trail().anchor(calls)) : handleKey(held.previous));
  }

  const entries = await ledger.read(scope, keys);
  const named = entries.findLastIndex((entry) => entry.record?.conversation !== undefined);
  const knownId = request.id ?? entries[named]?.record?.conversation;
  const session = await seam.open({ model, endpoint, tools, id: knownId });

  let stored = false;
  const latest = turns.at(-1);
  const latestEntry = entries.at(-1);
  if (latest && latestEntry?.record && !latestEntry.guidance && partsOf(latest.answers).some(isResult)) {
    stored = ledger.settle(scope, latestEntry, settle(session, latest, latestEntry.record));
  }

  const history = opening;
  turns.forEach((turn, index) => {
    const healed = {
      said: healReply(turn.said, session.toolset, session.judgeOptions, request.foreignTools),
      answers: turn.answers,
    };
    for (const message of replayTurn(healed, entries[index] as Entry)) history.push(message);
  });

  const id = knownId ?? randomUUID();
  function write(key: string, record: TurnRecord, namesConversation: boolean): void {
    const shared = namesConversation || mustBeReplayed(record);
    ledger.write(scope, key, { ...record, conversation: namesConversation ? id : undefined }, shared);
    stored ||= shared;
  }

  return {
    session,
    history,
    previous: held && entries[0]?.record?.heldAs,
    async taken(ids) {
      const counted = ids.filter((callId) => callId !== "" && isCountedId(callId));
      const found = await ledger.read(
        scope,
        counted.map((callId) => keyOf(trail.anchorOfCounted(callId))),
      );
      return counted.filter((_, index) => found[index]?.record);
    },
    async keep(shown, record, heldReply) {
      if (knownId === undefined) session.bindId(id);
      const anchor = trail.anchor(shown);
      // A conversation that was known only by words that others may share is named again by its first unique reply.
      const unnamed = knownId === undefined || (request.id === undefined && anchor.unique && !anchors[named]?.unique);
      if (!held) write(keyOf(anchor), record, unnamed);
      else if (held.previous === undefined && heldReply) write(keyOf(anchor), heldReply.record, false);
      if (heldReply?.handle !== undefined) {
        write(
          handleKey(heldReply.handle),
          heldReply.record,
          request.id === undefined && (unnamed || held !== undefined),
        );
      }
      // The host's next request may reach another process.
      if (stored) await storeCaughtUp(seam);
    },
  };
}
