import type { ProfileKey } from "../../store/index.js";
import type { Judgement } from "../repair/types.js";
import type { BounceEvent, RepairEvent } from "./events.js";

export interface EventSource extends ProfileKey {
  /** A hash of the conversation's id, never the id. */
  readonly conversation: string;
}

export interface Taught {
  readonly notes: readonly string[];
  readonly rules: readonly string[];
}

/** A call with thousands of faults must not make a line of that size. */
const MAX_LISTED = 16;

/** The event of a repaired or bounced call. Fields are copied by name, so that nothing else can slip in. */
export function callEvent(
  at: number,
  { host, endpoint, model, conversation }: EventSource,
  judgement: Judgement,
  { notes, rules }: Taught,
): RepairEvent | BounceEvent {
  const { result } = judgement;
  const repairs = judgement.fixes.slice(0, MAX_LISTED).map(({ mode, path, sent, ran }) => ({ mode, path, sent, ran }));
  const event: RepairEvent = {
    type: "repair",
    version: 1,
    at,
    host,
    endpoint,
    model,
    conversation,
    tool: judgement.tool?.name ?? null,
    fingerprint: result.outcome === "bounced" ? result.fingerprint : shapeOf(repairs),
    repairs,
    taught: { notes: notes.slice(), rules: rules.slice() },
    succeeded: null,
  };
  if (result.outcome !== "bounced") return event;

  const { succeeded: _neverRan, ...shared } = event;
  const faults = judgement.faults
    .slice(0, MAX_LISTED)
    .map(({ path, kind, expected, received }) => ({ path, kind, expected, received }));
  return { ...shared, type: "bounce", reason: result.reason, faults };
}

function shapeOf(repairs: RepairEvent["repairs"]): string {
  const modes: string[] = [];
  for (const { mode } of repairs) if (!modes.includes(mode)) modes.push(mode);
  return modes.sort().join("+");
}
