import type { CoachInternals, RequestContext } from "../../conversation/internals.js";
import { healReply, rawArguments } from "../../history/heal.js";
import { type Entry, Ledger, type TurnRecord } from "../../history/ledger.js";
import { isCall, isResult, type Message } from "../../history/messages.js";
import { replayTurn } from "../../history/replay.js";
import { partsOf, type Turn } from "../../history/turns.js";
import { parseNatively } from "../../repair/syntax/native.js";
import { Conversation } from "./conversation.js";
import { type Located, locate } from "./locate.js";
import type { Recap } from "./recap.js";
import type { Format, ModelRequest } from "./types.js";

const ledgers = new WeakMap<CoachInternals, Ledger>();

function ledgerOf(coach: CoachInternals): Ledger {
  const ledger = ledgers.get(coach) ?? new Ledger(coach);
  ledgers.set(coach, ledger);
  return ledger;
}

/** Counts how the calls of the latest reply ended, and returns the guidance that their results should carry. */
function settle(session: RequestContext, turn: Turn, record: TurnRecord): [string, string][] {
  const calls = new Map(partsOf(turn.said).flatMap((part) => (isCall(part) ? [[part.id, part] as const] : [])));
  const results = new Map(partsOf(turn.answers).flatMap((part) => (isResult(part) ? [[part.id, part] as const] : [])));
  return record.calls.flatMap(({ id, ticket }): [string, string][] => {
    const result = results.get(id);
    if (!result) return [];
    const call = calls.get(id);
    const ran = call && parseNatively(rawArguments(call));
    const line = session.recordOutcome(JSON.parse(ticket), {
      failed: result.failed,
      text: result.text,
      arguments: ran,
    });
    return line === "" ? [] : [[id, line]];
  });
}

export interface Resumed<M> {
  readonly conversation: Conversation;
  /** What comes before the first reply. */
  readonly opening: readonly Message[];
  /** The turns after the recap's, with notes, bounces and earlier attempts put back, and old bad calls healed. */
  readonly turns: readonly (readonly Message[])[];
  readonly recap: Recap<M> | undefined;
  readonly next: Located<M>["next"];
  /** What the server calls the reply that the request continues from, when the host calls it something else. */
  readonly previous: string | undefined;
}

/** Finds the conversation that a request belongs to, by the replies in its history. */
export async function resume<M>(
  coach: CoachInternals,
  format: Format<M>,
  request: ModelRequest,
  messages: readonly M[],
): Promise<Resumed<M>> {
  const { model, endpoint, tools, held } = request;
  const ledger = ledgerOf(coach);
  let located = await locate(ledger, format, request, messages);
  const knownId = request.id ?? located.naming?.id;
  const session = await coach.open({ model, endpoint, tools, id: knownId });
  // The text protocol writes a history as a whole.
  const whole = session.textCalls.mode === "protocol";
  if (whole && located.recap) located = await locate(ledger, format, { ...request, reusesMessages: false }, messages);
  const { keys, opening, entries, trail, naming, recap, next } = located;

  let stored = false;
  const latest = located.turns.at(-1);
  const latestEntry = entries.at(-1);
  if (latest && latestEntry?.record && !latestEntry.guidance && partsOf(latest.answers).some(isResult)) {
    stored = ledger.settle(keys.scope, latestEntry, settle(session, latest, latestEntry.record));
  }

  const turns = located.turns.map(({ said, answers }, index) => {
    const healed = healReply(said, session.toolset, session.judgeOptions, request.foreignTools);
    return replayTurn({ said: healed, answers }, entries[index] as Entry);
  });

  const surelyKnown = request.id !== undefined || naming?.unique === true;
  const conversation = new Conversation({ coach, ledger, session, request, keys, trail, knownId, surelyKnown, stored });
  const previous = held && entries[0]?.record?.heldAs;
  return { conversation, opening, turns, recap, next: whole ? undefined : next, previous };
}
