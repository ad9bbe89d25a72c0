import type { Seam, Session } from "../../coach/seam.js";
import { healReply, rawArguments } from "../../history/heal.js";
import { type Entry, Ledger, type TurnRecord } from "../../history/ledger.js";
import { isCall, isResult, type Message, type Part, textOf } from "../../history/messages.js";
import { replayTurn } from "../../history/replay.js";
import { partsOf, splitTurns, Trail, type Turn } from "../../history/turns.js";
import { parseNatively } from "../../repair/syntax/native.js";
import { Conversation, Keys } from "./conversation.js";
import type { Format, ModelRequest } from "./types.js";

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

export interface Resumed {
  readonly conversation: Conversation;
  /** The host's messages with notes, bounces and earlier attempts put back, and old bad calls healed. */
  readonly history: readonly Message[];
  /** What the server calls the reply that the request continues from, when the host calls it something else. */
  readonly previous: string | undefined;
}

/** Finds the conversation that a request belongs to, by the replies in its history. */
export async function resume<M>(
  seam: Seam,
  format: Format<M>,
  request: ModelRequest,
  messages: readonly M[],
): Promise<Resumed> {
  const { model, endpoint, tools, held } = request;
  const ledger = ledgerOf(seam);
  const { opening, turns } = splitTurns(messages.map((message, index) => format.read(message, index, messages)));
  const keys = new Keys(format.name, request, textOf(opening.find((message) => message.role === "user")?.parts ?? []));

  const trail = new Trail();
  if (request.id === undefined) trail.add(opening);
  const anchors = turns.map((turn) => {
    const anchor = trail.anchor(partsOf(turn.said));
    trail.add(turn.answers);
    return anchor;
  });
  trail.digest();
  const wanted = anchors.map((anchor) => keys.ofAnchor(anchor));

  if (held) {
    // The input answers a reply that is not in it.
    const firstAnswer = opening.findIndex((message) => message.role !== "system");
    const answers = firstAnswer === -1 ? [] : opening.splice(firstAnswer);
    const calls = partsOf(answers).flatMap((part): Part[] =>
      isResult(part) ? [{ type: "call", id: part.id, name: "", arguments: "" }] : [],
    );
    turns.unshift({ said: [], answers });
    anchors.unshift({ key: "", unique: true });
    wanted.unshift(
      held.previous === undefined ? keys.ofAnchor(new Trail().anchor(calls)) : keys.ofHandle(held.previous),
    );
  }

  const entries = await ledger.read(keys.scope, wanted);
  const named = entries.findLastIndex((entry) => entry.record?.conversation !== undefined);
  const knownId = request.id ?? entries[named]?.record?.conversation;
  const session = await seam.open({ model, endpoint, tools, id: knownId });

  let stored = false;
  const latest = turns.at(-1);
  const latestEntry = entries.at(-1);
  if (latest && latestEntry?.record && !latestEntry.guidance && partsOf(latest.answers).some(isResult)) {
    stored = ledger.settle(keys.scope, latestEntry, settle(session, latest, latestEntry.record));
  }

  const history = opening;
  turns.forEach(({ said, answers }, index) => {
    const healed = healReply(said, session.toolset, session.judgeOptions, request.foreignTools);
    for (const message of replayTurn({ said: healed, answers }, entries[index] as Entry)) history.push(message);
  });

  const surelyKnown = request.id !== undefined || anchors[named]?.unique === true;
  const conversation = new Conversation({ seam, ledger, session, request, keys, trail, knownId, surelyKnown, stored });
  return { conversation, history, previous: held && entries[0]?.record?.heldAs };
}
