import { Check, Compile } from "typebox/schema";
import { isRecord } from "../../registry/index.js";
import { SchemaNode } from "./node.js";
import type { Normalised, Schema } from "./normalise.js";

const MAX_NODES = 50_000;

/** The validator takes inherited names such as `toString` for fields, unless objects have no prototype. */
function withoutPrototypes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  if (!isRecord(value)) return value;
  const bare = Object.create(null);
  for (const key of Object.keys(value)) bare[key] = withoutPrototypes(value[key]);
  return bare;
}

/** The nodes of one schema, each made once and only when it is first needed. */
export class SchemaGraph {
  readonly root: SchemaNode;
  readonly definitions: Record<string, Schema>;
  private readonly nodes = new Map<string, SchemaNode>();
  private readonly ids = new Map<Schema, number>();
  private readonly namesInherited: boolean;

  constructor({ root, definitions }: Normalised) {
    this.definitions = definitions;
    const text = JSON.stringify(definitions);
    this.namesInherited = Object.getOwnPropertyNames(Object.prototype).some((name) => text.includes(`"${name}"`));
    this.root = this.node([root, { type: ["object"] }]);
  }

  /** The node for a value that must meet all of these schemas. */
  node(schemas: readonly Schema[]): SchemaNode {
    const sources = [...new Set(schemas)];
    const key = sources
      .map((schema) => this.idOf(schema))
      .sort()
      .join();
    let node = this.nodes.get(key);
    if (!node) {
      if (this.nodes.size >= MAX_NODES) throw new Error("its unions combine in too many ways");
      node = new SchemaNode(this, sources);
      this.nodes.set(key, node);
    }
    return node;
  }

  compile(sources: readonly Schema[]): (value: unknown) => boolean {
    const schema = { allOf: [{}, ...sources] };
    const validator = Compile(this.definitions, schema);
    // Without code generation, a compiled validator keeps `unevaluated*` state between calls.
    const check = validator.IsAccelerated()
      ? (value: unknown) => validator.Check(value)
      : (value: unknown) => Check(this.definitions, schema, value);
    return this.namesInherited ? (value) => check(withoutPrototypes(value)) : check;
  }

  private idOf(schema: Schema): number {
    const id = this.ids.get(schema) ?? this.ids.size;
    this.ids.set(schema, id);
    return id;
  }
}
