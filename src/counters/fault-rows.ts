import { dayOf, rowOf } from "../../store/index.js";
import { faultsInWords } from "../health/fault-words.js";
import type { Bounce, Judgement } from "../repair/types.js";
import { type CostlyFault, isIdentifier } from "../teaching/index.js";
import type { ProfileCache } from "./profile-cache.js";
import { bounded, digest } from "./profile-key.js";

/** The calls so far to a tool, or to any tool for "". */
function callsTo({ profile }: ProfileCache, tool: string): number {
  const { clean = 0, repaired = 0, bounced = 0 } = tool ? rowOf(profile, "tool", tool) : rowOf(profile, "total");
  return clean + repaired + bounced;
}

export function countShape(cache: ProfileCache, judgement: Judgement, bounce: Bounce, at: number): void {
  const tool = bounded(judgement.tool?.name ?? "");
  const summary = bounded(faultsInWords(judgement.faults));
  const cells = { bounced: 1, at, atCall: callsTo(cache, tool) };
  cache.add("shape", [bounce.fingerprint, tool, bounce.reason, summary], cells);
}

/** A made-up name is stored only if it looks like an identifier and recurs. Until then, its hash stands for it. */
export function withStorableName(cache: ProfileCache, fault: CostlyFault, at: number): CostlyFault {
  if (fault.name === undefined || !isIdentifier(fault.name)) return { ...fault, name: "" };
  const hash = digest(fault.name).slice(0, 8);
  const recurs = rowOf(cache.profile, "name", hash).seen !== undefined;
  cache.add("name", [hash], { seen: 1, at });
  return recurs ? fault : { ...fault, name: "" };
}

/** One call's faults, or a lost turn. */
export interface Incident {
  readonly at: number;
  readonly faults: readonly CostlyFault[];
  /** It cost a request, which is charged to its first fault. */
  readonly costRequest: boolean;
}

/** `tool` is "" while it is not known. A `sign` of -1 takes the incident back, so that it can move to a tool. */
export function countFaults(cache: ProfileCache, tool: string, incident: Incident, sign: 1 | -1 = 1): void {
  const { at, faults, costRequest } = incident;
  const owner = bounded(tool);
  for (const [index, { kind, path, name = "" }] of faults.entries()) {
    const cells = { count: sign, requests: costRequest && index === 0 ? sign : 0 };
    const latest = sign > 0 && { at, atCall: callsTo(cache, owner) };
    cache.add("fault", [String(dayOf(at)), owner, kind, bounded(path), name], { ...cells, ...latest });
  }
}
