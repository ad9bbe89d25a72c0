import { type Fields, isRecord, own } from "../../registry/index.js";

/** Keywords whose values are data, in which an `$id` means nothing. */
const DATA_KEYWORDS = new Set(["const", "enum", "default", "examples"]);
const NAME_MAPS = new Set(["properties", "patternProperties", "$defs", "definitions"]);

/** Finds what a `$ref` points to within one schema. Nothing is ever fetched. */
export class References {
  private readonly named = new Map<string, Fields>();
  /** The nearest enclosing schema with an `$id`, against which a pointer is read first. */
  private readonly resources = new Map<Fields, Fields>();

  constructor(private readonly root: Fields) {
    this.index(root, root);
  }

  target(reference: string, from: Fields): unknown {
    const named = this.named.get(reference);
    if (named) return named;
    const [address = "", fragment = ""] = reference.split("#");
    const resources = address ? [this.named.get(address)] : [this.resources.get(from), this.root];
    if (fragment && !fragment.startsWith("/")) return this.named.get(`#${fragment}`);
    return resources.map((resource) => follow(resource, fragment)).find((found) => found !== undefined);
  }

  private index(schema: unknown, enclosing: Fields): void {
    if (Array.isArray(schema)) for (const item of schema) this.index(item, enclosing);
    if (!isRecord(schema)) return;
    const id = schema.$id ?? schema.id;
    const resource = typeof id === "string" && !id.startsWith("#") ? schema : enclosing;
    this.resources.set(schema, resource);
    if (typeof id === "string") this.named.set(id, schema);
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof anchor === "string") this.named.set(`#${anchor}`, schema);
    }
    for (const [keyword, value] of Object.entries(schema)) {
      if (DATA_KEYWORDS.has(keyword)) continue;
      this.index(NAME_MAPS.has(keyword) && isRecord(value) ? Object.values(value) : value, resource);
    }
  }
}

/** The keys of a JSON Pointer. */
export const keysOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

function follow(resource: unknown, fragment: string): unknown {
  return keysOf(decodeURIComponent(fragment)).reduce(
    (parent, key) => (typeof parent === "object" && parent !== null ? own(parent as Fields, key) : undefined),
    resource,
  );
}
