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

const listed = <Item>(items: readonly Item[]) => (items.length > MAX_LISTED ? items.slice(0, MAX_LISTED) : items);

/** The event of a repaired or bounced call. Fields are copied by name, so that nothing else can slip in. */
export function callEvent(
  at: number,
  { host, endpoint, model, conversation }: EventSource,
  judgement: Judgement,
  { notes, rules }: Taught,
): RepairEvent | BounceEvent {
  const { result } = judgement;
  const repairs = listed(judgement.fixes).map(({ mode, path, sent, ran }) => ({ mode, path, sent, ran }));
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
  const faults = listed(judgement.faults).map(({ path, kind, expected, received }) => ({
    path,
    kind,
    expected,
    received,
  }));
  return { ...shared, type: "bounce", reason: result.reason, faults };
}

/** The modes in the order in which they first fired. */
function shapeOf(repairs: RepairEvent["repairs"]): string {
  let shape = "";
  repairs.forEach(({ mode }, index) => {
    if (repairs.findIndex((repair) => repair.mode === mode) === index) shape += index === 0 ? mode : `+${mode}`;
  });
  return shape;
}
