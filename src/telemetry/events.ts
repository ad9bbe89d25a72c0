import { type Static, Type } from "@sinclair/typebox";

// Import only the types from the call path: building these schemas would slow the main entry's import.

const names = Type.Array(Type.String());

const common = {
  version: Type.Literal(1),
  /** Epoch milliseconds. */
  at: Type.Number(),
  host: Type.String(),
  endpoint: Type.String(),
  model: Type.String(),
};

const aboutCall = {
  ...common,
  /** A hash of the conversation's id. */
  conversation: Type.String(),
  /** Null when the name matched no tool: the model wrote it, so it is not kept. */
  tool: Type.Union([Type.String(), Type.Null()]),
  fingerprint: Type.String(),
};

const judged = {
  ...aboutCall,
  repairs: Type.Array(
    Type.Object({ mode: Type.String(), path: Type.String(), sent: Type.String(), ran: Type.String() }),
  ),
  /** The modes whose note went out with this call, and those whose rule was in the system prompt. */
  taught: Type.Object({ notes: names, rules: names }),
};

export const RepairEvent = Type.Object({
  type: Type.Literal("repair"),
  ...judged,
  /** Null when this process never learnt how the call ended. */
  succeeded: Type.Union([Type.Boolean(), Type.Null()]),
});

export const BounceEvent = Type.Object({
  type: Type.Literal("bounce"),
  ...judged,
  reason: Type.String(),
  faults: Type.Array(
    Type.Object({ path: Type.String(), kind: Type.String(), expected: Type.String(), received: Type.String() }),
  ),
});

/** The model keeps sending a call that bounces in the same way. A host may want to switch models. */
export const StuckEvent = Type.Object({ type: Type.Literal("stuck"), ...aboutCall, bounces: Type.Integer() });

export const RuleEvent = Type.Object({
  type: Type.Literal("rule"),
  ...common,
  mode: Type.String(),
  change: Type.Union([
    Type.Literal("graduated"),
    Type.Literal("reworded"),
    Type.Literal("retired"),
    Type.Literal("parked"),
  ]),
});

export const CoachEvent = Type.Union([RepairEvent, BounceEvent, StuckEvent, RuleEvent]);

export type RepairEvent = Static<typeof RepairEvent>;
export type BounceEvent = Static<typeof BounceEvent>;
export type StuckEvent = Static<typeof StuckEvent>;
export type RuleEvent = Static<typeof RuleEvent>;
export type CoachEvent = Static<typeof CoachEvent>;
