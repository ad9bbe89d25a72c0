import type { SchemaNode } from "./node.js";

export interface Tag {
  readonly key: string;
  /** Accepts the value of any branch. */
  readonly node: SchemaNode;
}

/** The first field that every object among these branches limits to a list of values that no other shares. */
export function tagOf(branches: readonly SchemaNode[], nodeOf: (members: unknown[]) => SchemaNode): Tag | undefined {
  const objects = branches.filter((branch) => branch.takes("object"));
  if (objects.length < 2) return undefined;
  for (const key of objects[0]?.properties.keys() ?? []) {
    const lists = objects.map((branch) => branch.properties.get(key)?.members);
    if (!lists.every((list) => list !== undefined)) continue;
    const members = lists.flat();
    if (new Set(members).size === members.length) return { key, node: nodeOf(members) };
  }
  return undefined;
}
