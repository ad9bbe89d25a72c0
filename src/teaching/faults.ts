import { dayOf, type Profile, rowsOf } from "../../store/index.js";
import type { Judgement } from "../repair/types.js";
import { WINDOW_DAYS } from "./rates.js";

/** A reply that should have held a call, and did not. */
const LOST_TURNS = [
  "parser-failed",
  "calls-missing",
  "empty-reply",
  "call-in-reasoning",
  "tool-choice-ignored",
  "call-as-text",
] as const;
export type LostTurn = (typeof LOST_TURNS)[number];

export const isLostTurn = (kind: string): kind is LostTurn => LOST_TURNS.some((lost) => lost === kind);

/** A key that the tool does not declare, in a call that ran with it. Where it causes a bounce, it is "unknown-key". */
const UNDECLARED_KEY = "undeclared-key";

/** A fault that costs something: a request, or a call that did something else than was meant. */
export interface CostlyFault {
  readonly kind: string;
  /** A declared path, with `*` for indexes and undeclared keys. */
  readonly path: string;
  /** The tool or key name that the model made up, as it wrote it. */
  readonly name?: string | undefined;
}

/** A call with thousands of faults says no more about its tool than the first few do. */
const MAX_FAULTS_PER_CALL = 8;

/** Short, and with few digits, so that neither a sentence nor a credential passes for a name. */
export const isIdentifier = (name: string): boolean =>
  /^[A-Za-z_$-][\w$.-]{0,63}$/.test(name) && name.replace(/\D/g, "").length <= 4;

/** A lesson cannot cure a copy of itself, nor a call that is too large. */
export const isTeachable = ({ kind }: CostlyFault): boolean => !/^(?:copied-example$|too-)/.test(kind);

export function costlyFaultsIn({ result, faults, undeclaredKeys }: Judgement): CostlyFault[] {
  const kindOfKeys = faults.some(({ kind }) => kind === "unknown-key") ? "unknown-key" : UNDECLARED_KEY;
  const others = faults
    .filter(({ kind }) => kind !== "unknown-key" || undeclaredKeys.length === 0)
    .map(({ kind, path }) => ({ kind, path, name: kind === "unknown-tool" ? result.name : undefined }));
  const keys = undeclaredKeys.map(({ path, key }) => ({ kind: kindOfKeys, path: `${path}/*`, name: key }));
  // A bounce is charged to the first. A field that is missing beside a made-up key was most likely sent under that key.
  const all = faults.some(({ kind }) => kind === "missing")
    ? [...keys.slice(0, 1), ...others, ...keys]
    : [...others, ...keys];
  return [...new Map(all.map((fault) => [JSON.stringify(fault), fault])).values()].slice(0, MAX_FAULTS_PER_CALL);
}

/** A tool's faults in the last 30 days, commonest first. One that came only once is left out, if another recurs. */
export function recurringFaults(profile: Profile, tool: string, now: number): CostlyFault[] {
  const sums = new Map<string, CostlyFault & { count: number }>();
  for (const { key, cells } of rowsOf(profile, "fault")) {
    const [day, owner, kind, path] = key;
    if (owner !== tool || Number(day) <= dayOf(now) - WINDOW_DAYS) continue;
    const id = `${kind} ${path}`;
    sums.set(id, { kind, path, count: (sums.get(id)?.count ?? 0) + (cells.count ?? 0) });
  }
  const faults = [...sums.keys()].sort().flatMap((id) => sums.get(id) ?? []);
  const recurring = faults.filter(({ count }) => count > 1);
  return (recurring.length > 0 ? recurring : faults).sort((a, b) => b.count - a.count);
}
