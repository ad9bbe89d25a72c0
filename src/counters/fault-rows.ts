import { dayOf, rowOf } from "../../store/index.js";
import { faultsInWords } from "../health/fault-words.js";
import type { Bounce, Judgement, Toolset } from "../repair/types.js";
import { type CostlyFault, isIdentifier, likelyMeanings } from "../teaching/index.js";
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

const hashOf = (name: string) => digest(name).slice(0, 8);

/** A made-up name is stored only if it looks like an identifier and recurs. Until then, its hash stands for it. */
export function withStorableName(cache: ProfileCache, fault: CostlyFault, at: number): CostlyFault {
  if (fault.name === undefined || !isIdentifier(fault.name)) return { ...fault, name: "" };
  const hash = hashOf(fault.name);
  const recurs = rowOf(cache.profile, "name", hash).seen !== undefined;
  cache.add("name", [hash], { seen: 1, at });
  return recurs ? fault : { ...fault, name: "" };
}

/** Counts what the call's made-up names could have stood for. The call itself must have been counted. */
export function countMeanings(
  cache: ProfileCache,
  toolset: Toolset,
  judgement: Judgement,
  sent: unknown,
  at: number,
): void {
  const recurs = (name: string) => isIdentifier(name) && (rowOf(cache.profile, "name", hashOf(name)).seen ?? 0) > 1;
  for (const { tool, name, meant } of likelyMeanings(toolset, judgement, sent, recurs)) {
    cache.add("meant", [bounded(tool), name, bounded(meant)], { seen: 1, at });
  }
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
