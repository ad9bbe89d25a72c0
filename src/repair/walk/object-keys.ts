import { neutralise } from "../../../prompts/neutralise.js";
import { type Fields, isRecord, UNCERTAIN } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
import type { Dispatched } from "../dispatch.js";
import type { Change, Findings } from "./findings.js";
import type { Place } from "./place.js";
import { apply, MAX_CHAIN, OverBudget, type Walker } from "./walker.js";

/** Whether an object lacks a required key or has one that its schema refuses. */
function keysFail(object: Fields, node: SchemaNode): boolean {
  for (const key of node.required) if (!Object.hasOwn(object, key)) return true;
  return node.extraKeys === "refused" && hasUndeclaredKey(object, node);
}

function hasUndeclaredKey(object: Fields, node: SchemaNode): boolean {
  for (const key of Object.keys(object)) if (!node.declares(key)) return true;
  return false;
}

/** A renamed or filled key is reported at that key, and anything else at the object. */
export function changesOfKeys(
  mode: Dispatched["mode"],
  before: Fields,
  after: Fields,
  node: SchemaNode,
  place: Place,
): Change[] {
  const added = mode.step === "reshape" ? [] : Object.keys(after).filter((key) => !Object.hasOwn(before, key));
  if (added.length === 0) return [{ mode: mode.name, place, sent: "object", ran: "object" }];
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  return added.map((key, index) => {
    const at = place.field(key, node.properties.has(key), false);
    if (mode.step === "choose")
      return { mode: mode.name, place: at, sent: "absent", ran: "filled", chosen: JSON.stringify(after[key]) };
    // A renamed key keeps its position, and its old name is a known variant of a declared one, so it is no secret.
    const oldKey = removed.length === added.length ? removed[index] : removed.find((old) => before[old] === after[key]);
    return { mode: mode.name, place: at, sent: neutralise(oldKey ?? "", 40), ran: neutralise(key, 40) };
  });
}

/** Applies the modes that reshape an object or rename its keys, until none has anything to do. */
export function settleKeys(walker: Walker, sent: Fields, node: SchemaNode, place: Place, found: Findings): Fields {
  let object = sent;
  let failing = keysFail(object, node);
  for (let rounds = 0; failing || (node.extraKeys !== "refused" && hasUndeclaredKey(object, node)); rounds++) {
    if (rounds > MAX_CHAIN) throw new OverBudget();
    const scene = walker.scene(node, place, failing);
    let next: unknown;
    const mode = walker.options.dispatch.forKeys.find((candidate) => {
      next = apply(candidate, object, scene);
      return next === UNCERTAIN || isRecord(next);
    });
    if (!mode) break;
    found.changes.push(...changesOfKeys(mode, object, isRecord(next) ? next : object, node, place));
    if (!isRecord(next)) {
      found.problem("ambiguous", place, node, object);
      break;
    }
    object = next;
    // What came out of a wrapper is judged as if it had been sent alone.
    if (mode.step === "reshape") failing = keysFail(object, node);
  }
  return object;
}
