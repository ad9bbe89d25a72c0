import { dayOf } from "../../store/index.js";
import { faultsInWords } from "../health/fault-words.js";
import type { Bounce, Judgement, KnownTool } from "../repair/types.js";
import type { ProfileCache } from "./profile-cache.js";
import { bounded } from "./profile-key.js";

/** A call with thousands of faults says no more about its fields than the first few do. */
const MAX_FIELDS_PER_CALL = 16;

interface Firings {
  fired: number;
  at: number;
}

interface FieldCount {
  readonly field: string;
  readonly cause: string;
  repaired: number;
  bounced: number;
  /** The number of the last call that counted here, since one call counts once. */
  call: number;
}

const firstOf = <Item>(items: readonly Item[]) =>
  items.length > MAX_FIELDS_PER_CALL ? items.slice(0, MAX_FIELDS_PER_CALL) : items;

const withoutPositions = (path: string) => (path.includes("/", 1) ? path.replace(/\/\d+(?=\/|$)/g, "/*") : path);

export function countShape(
  cache: ProfileCache,
  judgement: Judgement,
  { fingerprint, reason }: Bounce,
  at: number,
): void {
  const tool = bounded(judgement.tool?.name ?? "");
  cache.add("shape", [fingerprint, tool, reason, bounded(faultsInWords(judgement.faults))], { bounced: 1, at });
}

/** One conversation's latest calls to one tool, on one day. Cheap to bump; `post` turns it into rows later. */
export class Tally {
  clean = 0;
  repaired = 0;
  bounced = 0;
  readonly firings = new Map<string, Firings>();
  readonly fields: FieldCount[] = [];

  constructor(
    readonly tool: KnownTool | undefined,
    public at: number,
  ) {}

  get calls(): number {
    return this.clean + this.repaired + this.bounced;
  }

  countFaulty({ fixes, faults }: Judgement, outcome: "repaired" | "bounced", modes: readonly string[], at: number) {
    this[outcome]++;
    this.at = at;
    for (const mode of modes) {
      const firings = this.firings.get(mode);
      if (firings) {
        firings.fired++;
        firings.at = at;
      } else this.firings.set(mode, { fired: 1, at });
    }
    for (const { path, mode } of firstOf(fixes)) this.#countField(path, mode, outcome);
    if (outcome === "bounced") for (const { path, kind } of firstOf(faults)) this.#countField(path, kind, outcome);
  }

  /** For each mode, the calls that could have had its fault. A call that had it could, whatever the schema suggests. */
  chances(): Map<string, number> {
    const chances = new Map([...this.firings].map(([mode, { fired }]) => [mode, fired]));
    for (const mode of this.tool?.possibleModes() ?? []) chances.set(mode, this.calls);
    return chances;
  }

  /** Writes every row but the modes', which `ModeSums` gathers first. */
  post(cache: ProfileCache): void {
    const { clean, repaired, bounced, at } = this;
    const outcomes = { clean, repaired, bounced };
    const day = String(dayOf(at));
    cache.add("total", [], { ...outcomes, at });
    cache.add("day", [day], outcomes);
    if (!this.tool) return;
    const tool = bounded(this.tool.name);
    cache.add("tool", [tool], { ...outcomes, at });
    cache.add("toolDay", [day, tool], outcomes);
    for (const { field, cause, repaired, bounced } of this.fields) {
      cache.add("field", [tool, bounded(field), cause], { repaired, bounced, at });
    }
  }

  #countField(path: string, cause: string, outcome: "repaired" | "bounced"): void {
    const field = withoutPositions(path);
    if (field === "") return;
    let count = this.fields.find((each) => each.cause === cause && each.field === field);
    if (!count) {
      count = { field, cause, repaired: 0, bounced: 0, call: 0 };
      this.fields.push(count);
    }
    if (count.call !== this.calls) count[outcome]++;
    count.call = this.calls;
  }
}
