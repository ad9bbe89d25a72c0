import type { ProfileKey } from "../../store/index.js";
import type { Bounce, Judgement } from "../repair/types.js";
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

const listed = <Item>(items: readonly Item[]) => items.slice(0, MAX_LISTED);

/** Fields are copied by name, so that nothing else can slip in. */
function aboutCall({ host, endpoint, model, conversation }: EventSource, { tool, fixes }: Judgement, taught: Taught) {
  return {
    version: 1 as const,
    host,
    endpoint,
    model,
    conversation,
    tool: tool?.name ?? null,
    repairs: listed(fixes).map(({ mode, path, sent, ran }) => ({ mode, path, sent, ran })),
    taught: { notes: [...taught.notes], rules: [...taught.rules] },
  };
}

export function repairEvent(at: number, source: EventSource, judgement: Judgement, taught: Taught): RepairEvent {
  const about = aboutCall(source, judgement, taught);
  const fingerprint = [...new Set(about.repairs.map(({ mode }) => mode))].join("+");
  return { type: "repair", ...about, fingerprint, at, succeeded: null };
}

export function bounceEvent(
  at: number,
  source: EventSource,
  judgement: Judgement,
  { fingerprint, reason }: Bounce,
  rules: readonly string[] = [],
): BounceEvent {
  const faults = listed(judgement.faults).map(({ path, kind, expected, received }) => ({
    path,
    kind,
    expected,
    received,
  }));
  return { type: "bounce", ...aboutCall(source, judgement, { notes: [], rules }), fingerprint, reason, faults, at };
}
