import type { Entry, Ledger } from "../../history/ledger.js";
import { isResult, type Message, type Part, textOf } from "../../history/messages.js";
import { type Anchor, partsOf, splitTurns, Trail, type Turn } from "../../history/turns.js";
import { Keys } from "./conversation.js";
import { countSettled, findRecap, type Naming, type Recap } from "./recap.js";
import type { Format, ModelRequest } from "./types.js";

/** A recap leaves out the last turns: their outcomes are still to be counted, and hosts move cache breakpoints there. */
const OPEN_TURNS = 2;

/** A request's place in its conversation. */
export interface Located<M> {
  readonly keys: Keys;
  /** What comes before the first reply. */
  readonly opening: readonly Message[];
  /** The turns that `recap` does not cover. */
  readonly turns: readonly Turn[];
  /** One for each of `turns`. */
  readonly entries: readonly Entry[];
  /** At the end of the history. */
  readonly trail: Trail;
  readonly naming: Naming | undefined;
  readonly recap: Recap<M> | undefined;
  /** The recap for the next request, which also covers this many of `turns`. */
  readonly next: (Omit<Recap<M>, "sent" | "callIds"> & { readonly turns: number }) | undefined;
}

function lastNaming(entries: readonly Entry[], anchors: readonly Anchor[]): Naming | undefined {
  const at = entries.findLastIndex((entry) => entry.record?.conversation !== undefined);
  const id = entries[at]?.record?.conversation;
  return id === undefined ? undefined : { id, unique: anchors[at]?.unique === true };
}

/** The key of the reply that the server holds, and that `answers` answer. */
function keyOfHeld(keys: Keys, previous: string | undefined, answers: readonly Message[]): string {
  if (previous !== undefined) return keys.ofHandle(previous);
  const calls = partsOf(answers).flatMap((part): Part[] =>
    isResult(part) ? [{ type: "call", id: part.id, name: "", arguments: "" }] : [],
  );
  return keys.ofAnchor(new Trail().anchor(calls));
}

/** Finds the records of the replies in a request's history. */
export async function locate<M>(
  ledger: Ledger,
  format: Format<M>,
  request: ModelRequest,
  messages: readonly M[],
): Promise<Located<M>> {
  const { held, tools, foreignTools } = request;
  const readAt = (at: number) => (at < messages.length ? format.read(messages[at] as M, at, messages) : undefined);
  const opening: Message[] = [];
  for (let message = readAt(0); message && message.role !== "assistant"; message = readAt(opening.length)) {
    opening.push(message);
  }
  const firstReply = opening.length;
  const keys = new Keys(format.name, request, textOf(opening.find((message) => message.role === "user")?.parts ?? []));
  let trail = new Trail();
  if (request.id === undefined) trail.add(opening);

  const recaps = request.reusesMessages === true && !held;
  const basis = { tools, foreignTools, stamp: `${keys.scope} ${trail.state}` };
  const found = recaps ? findRecap(messages, firstReply, basis, ledger) : undefined;
  const recap = found && readAt(firstReply + found.given.length)?.role === "assistant" ? found : undefined;
  if (recap) trail = recap.trail.copy();

  let end = firstReply + (recap?.given.length ?? 0);
  const turns = splitTurns(messages.slice(end).map((message, index) => format.read(message, end + index, messages)));
  const closed = recaps ? Math.max(0, turns.length - OPEN_TURNS) : 0;
  let closedTrail: Trail | undefined;
  const anchors = turns.map(({ said, answers }, index) => {
    const anchor = trail.anchor(partsOf(said));
    trail.add(answers);
    if (index < closed) end += said.length + answers.length;
    if (index === closed - 1) closedTrail = trail.copy();
    return anchor;
  });
  const wanted = anchors.map((anchor) => keys.ofAnchor(anchor));

  if (held) {
    // The input answers a reply that is not in it.
    const firstAnswer = opening.findIndex((message) => message.role !== "system");
    const answers = firstAnswer === -1 ? [] : opening.splice(firstAnswer);
    turns.unshift({ said: [], answers });
    anchors.unshift({ key: "", unique: true });
    wanted.unshift(keyOfHeld(keys, held.previous, answers));
  }

  const entries = await ledger.read(keys.scope, wanted);
  const namingWithin = (count: number) => lastNaming(entries.slice(0, count), anchors) ?? recap?.naming;
  const next = closedTrail && {
    basis,
    given: messages.slice(firstReply, end),
    trail: closedTrail,
    naming: namingWithin(closed),
    entries: (recap?.entries ?? []).concat(entries.slice(0, closed)),
    settled: (recap?.settled ?? 0) + countSettled(entries.slice(0, closed)),
    turns: closed,
  };
  return { keys, opening, turns, entries, trail, naming: namingWithin(entries.length), recap, next };
}
