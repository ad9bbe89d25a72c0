import { ABSENT } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
import type { Findings } from "./findings.js";
import type { Place } from "./place.js";
import type { Walker } from "./walker.js";

export function visitList(
  walker: Walker,
  sent: readonly unknown[],
  node: SchemaNode,
  place: Place,
  found: Findings,
): unknown {
  const known = found.problems.length;
  let copy: unknown[] | undefined;
  for (let index = 0; index < sent.length && !found.hasEnoughProblems; index++) {
    const at = place.item(index);
    const item = walker.visit(sent[index], node.item(index), at, found);
    if (item === sent[index]) continue;
    copy ??= [...sent];
    copy[index] = item;
    // Leaving an item out would shift the others.
    if (item === ABSENT) found.problem("type", at, node.item(index), sent[index]);
  }
  const list = copy ?? sent;
  const isInOrder = found.problems.length === known && !found.hasEnoughProblems;
  if (isInOrder && node.needsValidator && !node.accepts(list)) found.problem("constraint", place, node, list);
  return list;
}
