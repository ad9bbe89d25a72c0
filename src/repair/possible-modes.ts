import { lenientPass, type Site } from "../../registry/index.js";
import type { SchemaNode } from "../schema/node.js";
import type { Catalogue } from "./catalogue.js";
import { isMeantFor } from "./dispatch.js";
import { ArgumentPath } from "./walk/argument-path.js";

const MAX_SITES = 5000;

/** The modes that some call to this tool could need. */
export function possibleModesOf(tool: Site["tool"], root: SchemaNode, catalogue: Catalogue): string[] {
  const impossible = new Set(catalogue.valueModes);
  const opened = new Set<SchemaNode>();
  const sites: [SchemaNode, ArgumentPath][] = [[root, ArgumentPath.root]];
  for (const [shape, path] of sites) {
    if (sites.length > MAX_SITES) break;
    for (const branch of shape.branches) sites.push([branch, path]);
    const { kind } = shape;
    if (kind === undefined) continue;
    const site = { shape, tool, position: path.position, key: path.key, optional: path.optional };
    for (const mode of impossible) {
      if (isMeantFor(mode, kind) && mode.errorSignature.where?.(site) !== false) impossible.delete(mode);
    }
    if (opened.has(shape)) continue;
    opened.add(shape);
    if (kind === "array")
      for (let slot = 0; slot <= shape.tupleLength; slot++) sites.push([shape.item(slot), path.item(slot)]);
    if (kind !== "object") continue;
    for (const [key, field] of shape.properties) sites.push([field, path.field(key, true, !shape.required.has(key))]);
    sites.push([shape.otherFields, path.field("", false, false)]);
  }
  const ruledOut = new Set([...impossible].map(({ name }) => name));
  if (!tool.options.lenient) ruledOut.add(lenientPass.name);
  return [...catalogue.modes.keys()].filter((name) => !ruledOut.has(name));
}
