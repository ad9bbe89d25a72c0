import { ABSENT, type Fields, isRecord, own, put, saysNothing } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
import type { ArgumentPath } from "./argument-path.js";
import type { Findings } from "./findings.js";
import { fixesOfKeys, settleKeys } from "./object-keys.js";
import { apply, type Walker } from "./walker.js";

function visitFields(walker: Walker, sent: Fields, node: SchemaNode, path: ArgumentPath, found: Findings): Fields {
  let refusesExtras = node.extraKeys === "refused";
  for (const key of node.required) {
    if (own(sent, key) !== undefined) continue;
    found.fault("missing", path.field(key, true, false), node.field(key));
    // Beside a missing field, an unknown key is likely to be that field under a wrong name.
    refusesExtras ||= node.extraKeys === "unmentioned";
  }

  // `properties: {}` is how a tool says that it takes nothing, and how a field says that it takes anything.
  const isFreeForm = node.properties.size === 0 && (path.depth > 0 || node.keyword("properties") === undefined);
  const invitesExtras = node.extraKeys === "allowed" || (node.extraKeys === "unmentioned" && isFreeForm);
  let copy: Fields | undefined;
  for (const key of Object.keys(sent)) {
    const value = sent[key];
    if (value === undefined || found.hasEnoughFaults) continue;
    const declared = node.properties.get(key);
    const at = path.field(key, declared !== undefined, declared !== undefined && !node.required.has(key));
    const isUndeclared = !declared && !node.declares(key);
    if (isUndeclared && !invitesExtras)
      found.undeclared.push({ parent: path, key, value, isIdle: saysNothing(key, sent, node) });
    if (isUndeclared && refusesExtras) {
      found.fault("unknown-key", at, node, value);
      continue;
    }
    const result = walker.visit(value, declared ?? node.field(key), at, found);
    if (result === value) continue;
    copy ??= { ...sent };
    if (result === ABSENT) delete copy[key];
    else put(copy, key, result);
  }
  return copy ?? sent;
}

/** Settles the keys, then each field, then what the schema and the tool's options ask of the object as a whole. */
export function visitObject(
  walker: Walker,
  sent: Fields,
  node: SchemaNode,
  path: ArgumentPath,
  found: Findings,
): unknown {
  const known = found.faults.length;
  const keyed = settleKeys(walker, sent, node, path, found);
  if (found.faults.length > known) return sent;
  const object = visitFields(walker, keyed, node, path, found);
  if (found.faults.length > known || found.hasEnoughFaults) return object;

  for (const mode of walker.options.dispatch.forFinishedObject) {
    const filled = apply(mode, object, walker.scene(node, path, false));
    if (!isRecord(filled)) continue;
    found.fixes.push(...fixesOfKeys(mode, object, filled, node, path));
    return walker.visit(filled, node, path, found);
  }
  if (!node.needsValidator || node.accepts(object)) return object;
  const conditioned = node.givenConditions(object);
  if (conditioned !== node) return walker.visit(object, conditioned, path, found);
  found.fault("constraint", path, node, object);
  return object;
}
