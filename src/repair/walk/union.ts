import { isDeepStrictEqual } from "node:util";
import { isRecord, kindOf, own } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
import type { Tag } from "../../schema/tag.js";
import { Findings } from "./findings.js";
import type { Place } from "./place.js";
import { NO_READING, SAME_KIND, type Walker } from "./walker.js";

interface Reading {
  readonly result: unknown;
  readonly rank: number;
  readonly trial: Findings;
}

/** What each branch makes of the value, best first. A branch that takes it as it is ends the search. */
function readingsOf(
  walker: Walker,
  value: unknown,
  branches: readonly SchemaNode[],
  place: Place,
  chain: number,
): Reading[] {
  const readings: Reading[] = [];
  for (const branch of branches) {
    const trial = new Findings();
    const reading = { result: walker.visit(value, branch, place, trial, chain), rank: walker.rank, trial };
    if (trial.problems.length + trial.changes.length === 0) return [reading];
    readings.push(reading);
  }
  return readings.sort((a, b) => a.rank - b.rank || a.trial.problems.length - b.trial.problems.length);
}

/**
 * The branch that an object's tag names. Trying the others would take time exponential in the depth of a recursive
 * union, and would report the faults of a branch that the model never meant. Undefined when the tag is at fault.
 */
function candidatesFor(
  walker: Walker,
  value: unknown,
  { tag, branches }: SchemaNode,
  place: Place,
  found: Findings,
): readonly SchemaNode[] | undefined {
  const sent = tag && isRecord(value) ? own(value, tag.key) : undefined;
  if (!tag || sent === undefined || sent === null) return branches;
  const trial = new Findings();
  const meant = walker.visit(sent, tag.node, place.field(tag.key, true, false), trial);
  if (trial.problems.length === 0) return branches.filter((branch) => branch.properties.get(tag.key)?.accepts(meant));
  // A list of these objects may still take it.
  if (branches.some(({ kind }) => kind === "array")) return branches;
  found.adopt(trial);
  return undefined;
}

/** A missing tag may be any branch's, not only that of the branch which came closest. */
function widenMissingTag({ problems }: Findings, tag: Tag, place: Place): void {
  for (const [index, problem] of problems.entries()) {
    const isTag =
      problem.kind === "missing" && problem.place.key === tag.key && problem.place.depth === place.depth + 1;
    if (isTag) problems[index] = { ...problem, node: tag.node };
  }
}

/** Tries each branch. The earliest step wins, and two different readings at that step are a problem. */
export function visitUnion(
  walker: Walker,
  value: unknown,
  node: SchemaNode,
  place: Place,
  found: Findings,
  chain: number,
): unknown {
  const kind = kindOf(value);
  const candidates = candidatesFor(walker, value, node, place, found);
  walker.rank = SAME_KIND;
  if (!candidates) return value;
  const fitting =
    candidates.length === 1 ? candidates : candidates.filter((branch) => branch.takes(kind) && branch.accepts(value));
  if (fitting.length === 0 && node.fitsSeveral(value)) {
    found.problem("ambiguous", place, node, value);
    return value;
  }

  const readings = readingsOf(walker, value, fitting.length > 0 ? fitting : candidates, place, chain);
  const [best, ...others] = readings;
  walker.rank = best?.rank ?? NO_READING;
  if (!best || best.rank === NO_READING) {
    // A branch of the right type can say more than that the type is wrong.
    const detail = readings.flatMap(({ trial }) => trial.problems).find((problem) => problem.kind !== "type");
    found.problems.push(
      detail && detail.kind !== "enum" ? detail : { kind: detail?.kind ?? "type", place, node, value },
    );
    return value;
  }
  if (node.tag) widenMissingTag(best.trial, node.tag, place);
  found.adopt(best.trial);
  const isRival = ({ rank, trial, result }: Reading) =>
    rank === best.rank && trial.problems.length === 0 && !isDeepStrictEqual(result, best.result);
  if (others.some(isRival)) found.problem("ambiguous", place, node, value);
  return best.result;
}
