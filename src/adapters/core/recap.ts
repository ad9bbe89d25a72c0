import type { Entry, Ledger } from "../../history/ledger.js";
import type { Trail } from "../../history/turns.js";
import type { ModelRequest } from "./types.js";

/** The conversation that a reply's record names. */
export interface Naming {
  readonly id: string;
  /** No other conversation could have had that reply. */
  readonly unique: boolean;
}

/** Everything besides the turns themselves that decides how they are sent. */
export interface Basis extends Pick<ModelRequest, "tools" | "foreignTools"> {
  /** Stands for the conversation's scope and its opening. */
  readonly stamp: string;
}

/** The older turns of a conversation as they were last worked out, so that a request costs only what is new in it. */
export interface Recap<M> {
  readonly basis: Basis;
  /** The host's messages, from the first reply to the end of a turn. */
  readonly given: readonly M[];
  readonly sent: readonly M[];
  readonly trail: Trail;
  readonly naming: Naming | undefined;
  /** One for each turn. */
  readonly entries: readonly Entry[];
  /** How many of them were settled, which is all that can change in one. */
  readonly settled: number;
  readonly callIds: readonly string[];
}

/** By the first reply, so that a recap goes when the adapter lets go of the conversation. */
const recaps = new WeakMap<object, Recap<unknown>>();

function sameBasis(a: Basis, b: Basis): boolean {
  return (
    a.stamp === b.stamp &&
    a.tools.length === b.tools.length &&
    a.tools.every((tool, at) => tool.name === b.tools[at]?.name && tool.inputSchema === b.tools[at].inputSchema) &&
    a.foreignTools.size === b.foreignTools.size &&
    [...a.foreignTools].every((name) => b.foreignTools.has(name))
  );
}

export const countSettled = (entries: readonly Entry[]): number =>
  entries.reduce((count, { guidance }) => (guidance ? count + 1 : count), 0);

/** A recap of the messages that begin at `firstReply`, if nothing that it was made from has changed. */
export function findRecap<M>(
  messages: readonly M[],
  firstReply: number,
  basis: Basis,
  ledger: Ledger,
): Recap<M> | undefined {
  const recap = recaps.get(messages[firstReply] as object) as Recap<M> | undefined;
  const holds =
    recap &&
    sameBasis(recap.basis, basis) &&
    recap.given.every((message, at) => message === messages[firstReply + at]) &&
    ledger.holds(recap.entries) &&
    countSettled(recap.entries) === recap.settled;
  return holds ? recap : undefined;
}

export function keepRecap<M>(recap: Recap<M>): void {
  recaps.set(recap.given[0] as object, recap);
}
