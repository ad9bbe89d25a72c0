import type { Judgement, KnownTool } from "../repair/types.js";
import { subjectOfTool } from "../teaching/index.js";
import type { ProfileCache } from "./profile-cache.js";
import { bounded } from "./profile-key.js";

/** A call with thousands of faults says no more about its fields than the first few do. */
const MAX_FIELDS_PER_CALL = 16;

export const subjectOf = (tool: string): string => subjectOfTool(bounded(tool));

/** One conversation's latest calls to one tool, on one day. Cheap to bump; `post` turns it into rows later. */
export class Tally {
  clean = 0;
  repaired = 0;
  bounced = 0;
  /** Lost turns and calls to made-up names that were charged to this tool. */
  charged = 0;
  /** By subject: the modes, and the tool itself. */
  readonly firings = new Map<string, number>();
  /** By the JSON of a path, a cause and an outcome. */
  readonly fields = new Map<string, number>();

  constructor(
    readonly tool: KnownTool | undefined,
    public at: number,
  ) {}

  get calls(): number {
    return this.clean + this.repaired + this.bounced;
  }

  fire(subject: string, at: number): void {
    this.at = at;
    this.firings.set(subject, (this.firings.get(subject) ?? 0) + 1);
  }

  count({ result: { outcome }, fixes, faults }: Judgement): void {
    this[outcome]++;
    const causes = [...fixes.slice(0, MAX_FIELDS_PER_CALL), ...faults.slice(0, MAX_FIELDS_PER_CALL)];
    const fields = causes
      .filter(({ path }) => path !== "")
      .map((cause) => [cause.path.replace(/\/\d+(?=\/|$)/g, "/*"), "mode" in cause ? cause.mode : cause.kind, outcome]);
    for (const field of new Set(fields.map((parts) => JSON.stringify(parts)))) {
      this.fields.set(field, (this.fields.get(field) ?? 0) + 1);
    }
  }

  /** For each subject, the calls that could have had its fault. A call that had it could, whatever the schema suggests. */
  chances(): Map<string, number> {
    const chances = new Map(this.firings);
    if (!this.tool) return chances;
    for (const mode of this.tool.possibleModes()) chances.set(mode, this.calls);
    return chances.set(subjectOf(this.tool.name), this.calls + this.charged);
  }

  /** `noted` says whether a subject's note had gone out on this tool before these calls. */
  post(cache: ProfileCache, noted: (subject: string) => boolean): void {
    const { clean, repaired, bounced, at } = this;
    const outcomes = { clean, repaired, bounced };
    cache.add("total", [], { ...outcomes, at }, at);
    for (const [subject, chances] of this.chances()) {
      const fired = this.firings.get(subject) ?? 0;
      const afterNote = noted(subject) && { afterNote: chances, recurred: fired };
      cache.add("mode", [subject], { fired, chances, at: fired > 0 ? at : 0, ...afterNote }, at);
    }
    if (!this.tool) return;
    const tool = bounded(this.tool.name);
    cache.add("tool", [tool], { ...outcomes, at }, at);
    for (const [field, count] of this.fields) {
      const [path, cause, outcome] = JSON.parse(field);
      cache.add("field", [tool, bounded(path), cause], { [outcome]: count, at });
    }
  }
}
