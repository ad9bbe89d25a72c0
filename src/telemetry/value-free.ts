import type { KnownTool } from "../repair/types.js";

const declaredKeys = new WeakMap<KnownTool, ReadonlySet<string>>();

/** Every property name in a schema, at any depth, as JSON Pointer segments. */
function keysDeclaredIn(schema: object): ReadonlySet<string> {
  const keys = new Set<string>();
  const nodes = new Set<object>([schema]);
  for (const node of nodes) {
    for (const [keyword, child] of Object.entries(node)) {
      if (typeof child !== "object" || child === null) continue;
      nodes.add(child);
      if (keyword !== "properties") continue;
      for (const key of Object.keys(child)) keys.add(key.replaceAll("~", "~0").replaceAll("/", "~1"));
    }
  }
  return keys;
}

/** A longer run of digits is more likely a key, such as an account number, than a position. */
const LIST_POSITION = /^\d{1,2}$/;

/** Replaces each key that the model chose with `*`: the keys of a map can be as secret as its values. */
export function valueFreePath(path: string, tool: KnownTool | undefined): string {
  if (path === "" || tool === undefined) return "";
  let declared = declaredKeys.get(tool);
  if (declared === undefined) {
    declared = keysDeclaredIn(tool.jsonSchema);
    declaredKeys.set(tool, declared);
  }
  if (declared.has(path.slice(1))) return path;
  let masked = "";
  for (const key of path.slice(1).split("/")) masked += declared.has(key) || LIST_POSITION.test(key) ? `/${key}` : "/*";
  return masked;
}
