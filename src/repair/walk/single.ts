import { ABSENT, fitsDouble, kindOf, SourceNumber, type Step, UNCERTAIN } from "../../../registry/index.js";
import type { SchemaNode } from "../../schema/node.js";
import type { ArgumentPath } from "./argument-path.js";
import { type FaultKind, Findings } from "./findings.js";
import { apply, NO_READING, SAME_KIND, type Walker } from "./walker.js";

/** 010 may be ten, eight or an id. */
const ZERO_PADDED = /^[+-]?0\d/;
const WHOLE_NUMBER = /^-?\d+$/;

function digitsOf(sent: unknown, walker: Walker): string | undefined {
  if (sent instanceof SourceNumber) return sent.digits;
  return typeof sent === "number" && walker.options.text !== undefined ? String(sent) : undefined;
}

function faultIn(value: unknown, digits: string | undefined, node: SchemaNode): FaultKind | undefined {
  if (!node.takes(kindOf(value))) return "type";
  if (typeof value === "number" && (!Number.isFinite(value) || ZERO_PADDED.test(digits ?? ""))) return "ambiguous";
  if (node.accepts(value)) return undefined;
  return node.members ? "enum" : "constraint";
}

/** Whether a mode's reading stands although it has faults of its own, which are then the ones to report. */
function isOnlyReading(step: Step, value: unknown, node: SchemaNode): boolean {
  if (step === "wrap") return typeof value === "object";
  // The field's default may still be left out, and a value that is no member is best reported as it came.
  return step === "parse" || (step === "coerce" && !node.members && value !== node.keyword("default"));
}

/** Keeps the digits of a number that a double would change, and refuses such an integer unless it travels as text. */
function checkPrecision(walker: Walker, sent: unknown, node: SchemaNode, path: ArgumentPath, found: Findings): void {
  const isSpelled = sent instanceof SourceNumber;
  if (isSpelled ? fitsDouble(sent.digits) : Number.isSafeInteger(sent)) return;
  if (isSpelled) found.exactNumbers.push([path, sent.digits]);
  if (walker.options.wire) return;
  // In a valid call, a field of any other type is left as `JSON.parse` would leave it.
  const losesDigits = isSpelled && WHOLE_NUMBER.test(sent.digits) && String(Number(sent)) !== sent.digits;
  if (node.kind === "integer" || (losesDigits && walker.callFails())) found.fault("rounded", path, node, sent);
}

/** Visits a scalar, or a container where none belongs: the first mode whose result is in order wins. */
export function visitSingle(
  walker: Walker,
  sent: unknown,
  node: SchemaNode,
  path: ArgumentPath,
  found: Findings,
  chain: number,
): unknown {
  const value = sent instanceof SourceNumber ? Number(sent) : sent;
  const kind = kindOf(value);
  const digits = digitsOf(sent, walker);
  const fault = faultIn(value, digits, node);
  const scene = walker.scene(node, path, fault !== undefined, digits);

  for (const { mode, rank } of walker.options.dispatch.forValue(node.kind ?? kind, kind)) {
    const replacement = apply(mode, value, scene);
    if (replacement === undefined) continue;
    const isFinal = replacement === UNCERTAIN || replacement === ABSENT || isOnlyReading(mode.step, value, node);
    const trial = isFinal ? found : new Findings();
    const ran = replacement === ABSENT ? "absent" : (node.kind ?? kindOf(replacement));
    const chosen = mode.step === "choose" ? JSON.stringify(replacement) : undefined;
    trial.fixes.push({ mode: mode.name, path, sent: kind, ran, chosen });

    const known = trial.faults.length;
    let result: unknown = replacement;
    if (replacement === UNCERTAIN) found.fault(fault === "type" ? fault : "ambiguous", path, node, sent, mode.name);
    else if (replacement !== ABSENT) result = walker.visit(replacement, node, path, trial, chain + 1);
    if (!isFinal && trial.faults.length > 0) continue;
    if (!isFinal) found.adopt(trial);
    else found.reportAsSent(known, path, sent);
    walker.rank = rank;
    return result === UNCERTAIN ? value : result;
  }

  if (fault) found.fault(fault, path, node, sent);
  else if (typeof value === "number") checkPrecision(walker, sent, node, path, found);
  walker.rank = fault ? NO_READING : SAME_KIND;
  return value;
}
