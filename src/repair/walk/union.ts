import { isDeepStrictEqual } from "node:util";
import { isRecord, kindOf, own } from "../../../registry/index.js";
import { remembered, spend } from "../../schema/budget.js";
import type { SchemaNode } from "../../schema/node.js";
import type { Tag } from "../../schema/tag.js";
import type { ArgumentPath } from "./argument-path.js";
import { Findings } from "./findings.js";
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
  path: ArgumentPath,
  chain: number,
): Reading[] {
  const readings: Reading[] = [];
  for (const branch of branches) {
    const trial = new Findings();
    const reading = { result: walker.visit(value, branch, path, trial, chain), rank: walker.rank, trial };
    if (trial.faults.length + trial.fixes.length === 0) return [reading];
    readings.push(reading);
  }
  return readings.sort((a, b) => a.rank - b.rank || a.trial.faults.length - b.trial.faults.length);
}

/**
 * The branch that an object's tag names. Trying the others would take time exponential in the depth of a recursive
 * union, and would report the faults of a branch that the model never meant. Undefined when the tag is at fault.
 */
function candidatesFor(
  walker: Walker,
  value: unknown,
  { tag, branches }: SchemaNode,
  path: ArgumentPath,
  found: Findings,
): readonly SchemaNode[] | undefined {
  const sent = tag && isRecord(value) ? own(value, tag.key) : undefined;
  if (!tag || sent === undefined || sent === null) return branches;
  const trial = new Findings();
  const meant = walker.visit(sent, tag.node, path.field(tag.key, true, false), trial);
  if (trial.faults.length === 0) return branches.filter((branch) => branch.properties.get(tag.key)?.accepts(meant));
  // A list of these objects may still take it.
  if (branches.some(({ kind }) => kind === "array")) return branches;
  found.adopt(trial);
  return undefined;
}

/** A missing tag may be any branch's, not only that of the branch which came closest. */
function widenMissingTag({ faults }: Findings, tag: Tag, path: ArgumentPath): void {
  for (const [index, fault] of faults.entries()) {
    const isTag = fault.kind === "missing" && fault.path.key === tag.key && fault.path.depth === path.depth + 1;
    if (isTag) faults[index] = { ...fault, node: tag.node };
  }
}

/** Tries each branch. The earliest step wins, and two different readings at that step are a fault. */
function chooseBranch(
  walker: Walker,
  value: unknown,
  node: SchemaNode,
  path: ArgumentPath,
  found: Findings,
  chain: number,
): unknown {
  const kind = kindOf(value);
  spend(node.branches.length);
  const candidates = candidatesFor(walker, value, node, path, found);
  walker.rank = SAME_KIND;
  if (!candidates) return value;
  const fitting =
    candidates.length === 1 ? candidates : candidates.filter((branch) => branch.takes(kind) && branch.accepts(value));
  if (fitting.length === 0 && node.fitsSeveral(value)) {
    found.fault("ambiguous", path, node, value);
    return value;
  }

  const readings = readingsOf(walker, value, fitting.length > 0 ? fitting : candidates, path, chain);
  const [best, ...others] = readings;
  walker.rank = best?.rank ?? NO_READING;
  if (!best || best.rank === NO_READING) {
    // A branch of the right type can say more than that the type is wrong.
    const detail = readings.flatMap(({ trial }) => trial.faults).find((fault) => fault.kind !== "type");
    found.faults.push(detail && detail.kind !== "enum" ? detail : { kind: detail?.kind ?? "type", path, node, value });
    return value;
  }
  if (node.tag) widenMissingTag(best.trial, node.tag, path);
  found.adopt(best.trial);
  const isRival = ({ rank, trial, result }: Reading) =>
    rank === best.rank && trial.faults.length === 0 && !isDeepStrictEqual(result, best.result);
  if (others.some(isRival)) found.fault("ambiguous", path, node, value);
  return best.result;
}

/** Each branch of a recursive union leads to the same inner values, so a container is read once for each node and place. */
export function visitUnion(
  walker: Walker,
  value: unknown,
  node: SchemaNode,
  path: ArgumentPath,
  found: Findings,
  chain: number,
): unknown {
  if (typeof value !== "object" || value === null) return chooseBranch(walker, value, node, path, found, chain);
  const known = remembered(walker, value, (): [SchemaNode, ArgumentPath, Reading][] => []);
  let reading = known.find(([other, at]) => other === node && isSamePlace(at, path))?.[2];
  if (!reading) {
    const trial = new Findings();
    reading = { result: chooseBranch(walker, value, node, path, trial, chain), rank: walker.rank, trial };
    known.push([node, path, reading]);
  }
  spend(known.length + reading.trial.fixes.length);
  found.adopt(reading.trial);
  walker.rank = reading.rank;
  return reading.result;
}

const isSamePlace = (a: ArgumentPath, b: ArgumentPath): boolean =>
  a.optional === b.optional && a.pointer("exact") === b.pointer("exact");
