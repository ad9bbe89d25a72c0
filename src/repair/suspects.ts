import {
  echoesSchema,
  holdsCallMarkup,
  isMangledPath,
  isPathInNotation,
  isPlaceholder,
  isRecord,
  mayHaveLostBackslash,
  type Site,
  textCallExtract,
} from "../../registry/index.js";
import { isMember } from "../schema/assertions.js";
import { spend } from "../schema/budget.js";
import type { SchemaNode } from "../schema/node.js";
import { ArgumentPath } from "./walk/argument-path.js";
import type { FaultKind, Findings } from "./walk/findings.js";

type Suspicion = readonly [FaultKind, typeof isMangledPath];

/** What it took to make a call runnable: nothing, only its extraction from text, or a repair. */
export type CallOrigin = "valid" | "text" | "repaired";

const SUSPICIONS: Record<CallOrigin, readonly Suspicion[]> = {
  valid: [["control-character", isMangledPath]],
  text: [
    ["control-character", isMangledPath],
    ["placeholder", echoesSchema],
    ["markup", isPathInNotation],
  ],
  repaired: [
    ["control-character", mayHaveLostBackslash],
    ["placeholder", isPlaceholder],
    ["markup", holdsCallMarkup],
  ],
};

const STEPS_PER_NODE = 8;

/** The nodes that may describe a value: each branch of each union, once. */
function alternativesOf(nodes: readonly SchemaNode[]): SchemaNode[] {
  const all = new Set(nodes);
  for (const node of all) for (const branch of node.branches) all.add(branch);
  spend(STEPS_PER_NODE * all.size);
  return [...all].filter(({ branches }) => branches.length === 0);
}

/**
 * Adds the faults of arguments that pass the schema and still would not do what was meant. A model that needed a
 * repair has misread the tool, so its call is held to more: no ignored key, lost backslash, placeholder or markup.
 */
export function findSuspects(
  args: unknown,
  root: SchemaNode,
  tool: Site["tool"],
  origin: CallOrigin,
  found: Findings,
): void {
  const suspicions = SUSPICIONS[origin];
  const doubtOf = origin === "text" ? textCallExtract.name : undefined;

  function visitString(text: string, nodes: readonly SchemaNode[], path: ArgumentPath): void {
    const fields = nodes.filter((shape) => shape.takes("string")).map((shape) => ({ tool, key: path.key, shape }));
    if (fields.length === 0 || nodes.some(({ members }) => members && isMember(text, members))) return;
    const [kind] = suspicions.find(([, applies]) => fields.some((field) => applies(text, field))) ?? [];
    if (kind) found.fault(kind, path, nodes[0] ?? root, text, doubtOf);
  }

  function visit(value: unknown, candidates: readonly SchemaNode[], path: ArgumentPath): void {
    if (found.hasEnoughFaults) return;
    const nodes = alternativesOf(candidates);
    if (typeof value === "string") visitString(value, nodes, path);
    else if (Array.isArray(value)) {
      const lists = nodes.filter((node) => node.takes("array"));
      for (const [index, item] of value.entries())
        visit(
          item,
          lists.map((node) => node.item(index)),
          path.item(index),
        );
    } else if (isRecord(value)) {
      const objects = nodes.filter((node) => node.takes("object"));
      for (const [key, field] of Object.entries(value)) {
        const declared = objects.flatMap((node) => node.properties.get(key) ?? []);
        const inner = declared.length > 0 ? declared : objects.map((node) => node.field(key));
        visit(field, inner, path.field(key, declared.length > 0, false));
      }
    }
  }

  for (const { parent, key, value, isIdle } of origin === "repaired" ? found.undeclared : []) {
    if (!isIdle && !found.hasEnoughFaults) found.fault("unknown-key", parent.field(key, false, false), root, value);
  }
  visit(args, [root], ArgumentPath.root);
}
