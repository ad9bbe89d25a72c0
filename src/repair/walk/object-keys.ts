import { neutralise } from "../../../prompts/neutralise.js";
import { type Fields, isRecord, UNCERTAIN } from "../../../registry/index.js";
import { OverBudget } from "../../schema/budget.js";
import type { SchemaNode } from "../../schema/node.js";
import type { Dispatched } from "../dispatch.js";
import type { ArgumentPath } from "./argument-path.js";
import type { Findings, FoundFix } from "./findings.js";
import { apply, MAX_CHAIN, type Walker } from "./walker.js";

/** In visits: every mode for keys looks at each key in each round. */
const KEY_COST = 32;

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
export function fixesOfKeys(
  mode: Dispatched["mode"],
  before: Fields,
  after: Fields,
  node: SchemaNode,
  path: ArgumentPath,
): FoundFix[] {
  const added = mode.step === "reshape" ? [] : Object.keys(after).filter((key) => !Object.hasOwn(before, key));
  if (added.length === 0) return [{ mode: mode.name, path, sent: "object", ran: "object" }];
  const removed = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  return added.map((key, index) => {
    const at = path.field(key, node.properties.has(key), false);
    if (mode.step === "choose")
      return { mode: mode.name, path: at, sent: "absent", ran: "filled", chosen: JSON.stringify(after[key]) };
    // A renamed key keeps its position, and its old name is a known variant of a declared one, so it is no secret.
    const oldKey = removed.length === added.length ? removed[index] : removed.find((old) => before[old] === after[key]);
    return { mode: mode.name, path: at, sent: neutralise(oldKey ?? "", 40), ran: neutralise(key, 40) };
  });
}

/**
 * Applies the modes that reshape an object or rename its keys, until none has anything to do. Where the schema lets an
 * unknown key pass, the tool will ignore it, so in a call that needs repair anyway such a key counts as failing.
 */
export function settleKeys(
  walker: Walker,
  sent: Fields,
  node: SchemaNode,
  path: ArgumentPath,
  found: Findings,
): Fields {
  let object = sent;
  let failing = keysFail(object, node);
  if (!failing && (node.extraKeys === "refused" || !hasUndeclaredKey(object, node))) return object;
  failing ||= node.extraKeys === "unmentioned" && node.properties.size > 0 && walker.callFails();

  for (let rounds = 0; hasUndeclaredKey(object, node) || keysFail(object, node); rounds++) {
    if (rounds > MAX_CHAIN) throw new OverBudget();
    walker.spend(KEY_COST * Object.keys(object).length + node.properties.size);
    const scene = walker.scene(node, path, failing);
    let next: unknown;
    const mode = walker.options.dispatch.forKeys.find((candidate) => {
      next = apply(candidate, object, scene);
      return next === UNCERTAIN || isRecord(next);
    });
    if (!mode) break;
    found.fixes.push(...fixesOfKeys(mode, object, isRecord(next) ? next : object, node, path));
    if (!isRecord(next)) {
      found.fault("ambiguous-keys", path, node, object, mode.name);
      break;
    }
    object = next;
    if (mode.step === "reshape") failing = node.extraKeys !== "allowed" || keysFail(object, node);
  }
  return object;
}
