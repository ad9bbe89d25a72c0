import { ABSENT } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
import type { ArgumentPath } from "./argument-path.js";
import type { Findings } from "./findings.js";
import type { Walker } from "./walker.js";

export function visitList(
  walker: Walker,
  sent: readonly unknown[],
  node: SchemaNode,
  path: ArgumentPath,
  found: Findings,
): unknown {
  const known = found.faults.length;
  let copy: unknown[] | undefined;
  for (let index = 0; index < sent.length && !found.hasEnoughFaults; index++) {
    const at = path.item(index);
    const item = walker.visit(sent[index], node.item(index), at, found);
    if (item === sent[index]) continue;
    copy ??= [...sent];
    copy[index] = item;
    // Leaving an item out would shift the others.
    if (item === ABSENT) found.fault("type", at, node.item(index), sent[index]);
  }
  const list = copy ?? sent;
  const isInOrder = found.faults.length === known && !found.hasEnoughFaults;
  if (isInOrder && node.needsValidator && !node.accepts(list)) found.fault("constraint", path, node, list);
  return list;
}
