import { type Fields, kindOf, LINK_MARK, type Scene } from "../../../registry/index.js";
import { LIMITS } from "../../limits.js";
import { OverBudget, spend } from "../../schema/budget.js";
import type { SchemaNode } from "../../schema/node.js";
import { readEmbedded } from "../syntax/embedded.js";
import { writeExact } from "../syntax/exact-json.js";
import { ArgumentPath } from "./argument-path.js";
import { Findings } from "./findings.js";
import { visitList } from "./list.js";
import { visitObject } from "./object.js";
import { visitSingle } from "./single.js";
import { visitUnion } from "./union.js";
import { MAX_CHAIN, SAME_KIND, type Walker, type WalkOptions } from "./walker.js";

/** Unions multiply visits, and a custom mode may never settle. */
const [BASE_VISITS, VISITS_PER_CHARACTER] = [100_000, 8];
const STEPS_PER_VISIT = 16;
const REMEMBERED_TEXTS = 32;

const holdsLink = (value: unknown): boolean =>
  typeof value === "string" ? value.includes(LINK_MARK) : Array.isArray(value) && value.some(holdsLink);

/** Walks schema and value together, copying only what a mode changes. */
class Walk implements Walker {
  rank = SAME_KIND;
  private visits = 0;
  private extraVisits: number | undefined;
  private fails: boolean | undefined;
  private readonly embedded: [text: string, value: unknown][] = [];

  constructor(
    readonly options: WalkOptions,
    private readonly whole: unknown,
    private readonly root: SchemaNode,
  ) {}

  visit(value: unknown, node: SchemaNode, path: ArgumentPath, found: Findings, chain = 0): unknown {
    if (chain > MAX_CHAIN) throw new OverBudget();
    this.spend(1);
    let result = value;
    // A node's fast check does not know its key, which may mark a path, nor the tool's options.
    if (path.depth === 0 || !node.fastCheck(value, path.depth) || holdsLink(value)) {
      if (node.branches.length > 0) return visitUnion(this, value, node, path, found, chain);
      const kind = kindOf(value);
      const isContainer = (kind === "object" || kind === "array") && node.takes(kind);
      if (!isContainer) return visitSingle(this, value, node, path, found, chain);
      if (path.depth >= LIMITS.nesting) found.fault("too-deep", path, node);
      else if (Array.isArray(value)) result = visitList(this, value, node, path, found);
      else result = visitObject(this, value as Fields, node, path, found);
    }
    this.rank = SAME_KIND;
    return result;
  }

  callFails(): boolean {
    this.fails ??= !this.root.accepts(this.options.plain);
    return this.fails;
  }

  spend(visits: number): void {
    spend(STEPS_PER_VISIT * visits);
    this.visits += visits;
    if (this.visits <= BASE_VISITS) return;
    this.extraVisits ??= VISITS_PER_CHARACTER * (this.options.text ?? writeExact(this.whole)).length;
    if (this.visits > BASE_VISITS + this.extraVisits) throw new OverBudget();
  }

  scene(shape: SchemaNode, { position, key, optional }: ArgumentPath, failing: boolean, digits?: string): Scene {
    // A mode may compare a failing value with each member.
    if (failing) spend(STEPS_PER_VISIT * (shape.members?.length ?? 0));
    return { shape, tool: this.options.tool, position, key, optional, failing, digits, parse: this.parse };
  }

  /** Remembered, because each branch of a union and each look into a wrapper asks for the same text. */
  private readonly parse = (text: string): unknown => {
    for (const [known, value] of this.embedded) if (known === text) return value;
    const value = readEmbedded(text);
    if (this.embedded.push([text, value]) > REMEMBERED_TEXTS) this.embedded.shift();
    return value;
  };
}

/** The arguments after repair. They may run only if no fault was found. Throws `OverBudget`. */
export function walk(value: unknown, root: SchemaNode, options: WalkOptions): { result: unknown; found: Findings } {
  const found = new Findings();
  const result = new Walk(options, value, root).visit(value, root, ArgumentPath.root, found);
  // The walk has checked each part. The validator has the last word on the whole.
  if (found.faults.length === 0 && !root.fastCheck(result, 0) && !root.accepts(result)) {
    found.fault("constraint", ArgumentPath.root, root, result);
  }
  return { result, found };
}
