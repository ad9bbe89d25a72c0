import { neutralise } from "../../prompts/neutralise.js";
import type { Fields } from "../../registry/index.js";
import type { SchemaNode } from "../schema/node.js";
import type { Dispatched } from "./dispatch.js";
import type { Change } from "./findings.js";
import type { Place } from "./place.js";

/** Whether an object lacks a required key or has one that its schema refuses. */
export function keysFail(object: Fields, node: SchemaNode): boolean {
  for (const key of node.required) if (!Object.hasOwn(object, key)) return true;
  return node.extraKeys === "refused" && Object.keys(object).some((key) => !node.declares(key));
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
