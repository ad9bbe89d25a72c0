import { ABSENT, type Fields, isRecord, own, put } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
import type { Findings } from "./findings.js";
import { changesOfKeys, settleKeys } from "./object-keys.js";
import type { Place } from "./place.js";
import { apply, type Walker } from "./walker.js";

function visitFields(walker: Walker, sent: Fields, node: SchemaNode, place: Place, found: Findings): Fields {
  let refusesExtras = node.extraKeys === "refused";
  for (const key of node.required) {
    if (own(sent, key) !== undefined) continue;
    found.problem("missing", place.field(key, true, false), node.field(key));
    // Beside a missing field, an unknown key is likely to be that field under a wrong name.
    refusesExtras ||= node.extraKeys === "unmentioned";
  }

  let copy: Fields | undefined;
  for (const key of Object.keys(sent)) {
    const value = sent[key];
    if (value === undefined || found.hasEnoughProblems) continue;
    const declared = node.properties.get(key);
    const at = place.field(key, declared !== undefined, declared !== undefined && !node.required.has(key));
    if (!declared && refusesExtras && !node.declares(key)) {
      found.problem("unknown-key", at, node, value);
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
export function visitObject(walker: Walker, sent: Fields, node: SchemaNode, place: Place, found: Findings): unknown {
  const known = found.problems.length;
  const keyed = settleKeys(walker, sent, node, place, found);
  if (found.problems.length > known) return sent;
  const object = visitFields(walker, keyed, node, place, found);
  if (found.problems.length > known || found.hasEnoughProblems) return object;

  for (const mode of walker.options.dispatch.forFinishedObject) {
    const filled = apply(mode, object, walker.scene(node, place, false));
    if (!isRecord(filled)) continue;
    found.changes.push(...changesOfKeys(mode, object, filled, node, place));
    return walker.visit(filled, node, place, found);
  }
  if (!node.needsValidator || node.accepts(object)) return object;
  const conditioned = node.givenConditions(object);
  if (conditioned !== node) return walker.visit(object, conditioned, place, found);
  found.problem("constraint", place, node, object);
  return object;
}
