import { isDeepStrictEqual } from "node:util";
import { isRecord, kindOf } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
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
  const fitting = node.branches.filter((branch) => branch.takes(kind) && branch.accepts(value));
  if (fitting.length === 0 && !isRecord(value) && node.fitsSeveral(value)) {
    found.problem("ambiguous", place, node, value);
    walker.rank = SAME_KIND;
    return value;
  }

  const readings = readingsOf(walker, value, fitting.length > 0 ? fitting : node.branches, place, chain);
  const [best, ...others] = readings;
  walker.rank = best?.rank ?? NO_READING;
  if (!best || best.rank === NO_READING) {
    // A branch of the right type can say more than that the type is wrong.
    const detail = readings.flatMap(({ trial }) => trial.problems).find((problem) => problem.kind !== "type");
    found.problems.push(detail ?? { kind: "type", place, node, value });
    return value;
  }
  found.adopt(best.trial);
  const isRival = ({ rank, trial, result }: Reading) =>
    rank === best.rank && trial.problems.length === 0 && !isDeepStrictEqual(result, best.result);
  if (others.some(isRival)) found.problem("ambiguous", place, node, value);
  return best.result;
}
