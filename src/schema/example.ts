import type { SchemaNode } from "./node.js";

const MAX_VALUES = 60;

/** The smallest value of this shape, with placeholders. The caller checks it against the schema. */
export function exampleOf(root: SchemaNode): unknown {
  let made = 0;
  const openLists = new Set<SchemaNode>();
  function example(node: SchemaNode): unknown {
    if (++made > MAX_VALUES) return null;
    if (node.members?.length) return node.members[0];
    const branch = node.branches.find(({ kind }) => kind !== "null");
    if (branch) return example(branch);
    const bound = (keyword: string) => [node.keyword(keyword)].filter((value) => typeof value === "number");
    switch (node.kind) {
      case "object":
        return Object.fromEntries([...node.required].map((key) => [key, example(node.field(key))]));
      case "array": {
        // A recursive schema ends in an empty list.
        if (openLists.has(node)) return [];
        openLists.add(node);
        const length = Math.min(8, Math.max(1, node.tupleLength, ...bound("minItems")));
        const items = Array.from({ length }, (_, index) => example(node.item(index)));
        openLists.delete(node);
        return items;
      }
      case "integer":
      case "number":
        return [1, ...bound("minimum"), ...bound("maximum"), 0.5].find((number) => node.accepts(number)) ?? 1;
      case "boolean":
        return false;
      case "null":
        return null;
      default:
        return "...".padEnd(Math.min(32, bound("minLength")[0] ?? 0), ".");
    }
  }
  return example(root);
}
