import { OverBudget, spend } from "./budget.js";
import { SchemaNode } from "./node.js";
import type { Schema } from "./schema.js";

const MAX_NODES = 100_000;
const [MAX_COMBINATIONS, MAX_BRANCHES] = [1000, 10_000];
const STEPS_PER_NODE = 100;

/** The nodes of one schema, each made once and only when it is first needed. */
export class SchemaGraph {
  readonly root: SchemaNode;
  private readonly nodes = new Map<string, SchemaNode>();
  private readonly ids = new Map<Schema, number>();
  private branches = 0;

  constructor(root: Schema) {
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
      if (this.nodes.size >= MAX_NODES) throw new OverBudget();
      spend(STEPS_PER_NODE);
      node = new SchemaNode(this, sources);
      this.nodes.set(key, node);
    }
    return node;
  }

  /**
   * The union to split a node by, unless these unions combine in too many ways. Such a value is still validated, but
   * nothing that only a branch describes is repaired.
   */
  unionToSplit(unions: readonly Schema[][]): Schema[] | undefined {
    const combinations = unions.reduce((product, union) => product * union.length, 1);
    if (combinations > MAX_COMBINATIONS || this.branches > MAX_BRANCHES) return undefined;
    this.branches += unions[0]?.length ?? 0;
    return unions[0];
  }

  private idOf(schema: Schema): number {
    const id = this.ids.get(schema) ?? this.ids.size;
    this.ids.set(schema, id);
    return id;
  }
}
