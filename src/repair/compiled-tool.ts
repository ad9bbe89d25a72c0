import { LRUCache } from "lru-cache";
import { escapeMarkup } from "../../prompts/neutralise.js";
import {
  type Fields,
  fold,
  impliedValues,
  isPathField,
  type Kind,
  onlyOne,
  type ToolOptions,
} from "../../registry/index.js";
import { exceedsBytes, LIMITS } from "../limits.js";
import { withBudget } from "../schema/budget.js";
import { describe, describeFields } from "../schema/describe.js";
import { compileFastCheck } from "../schema/fast-check.js";
import { fragmentOf } from "../schema/fragment.js";
import { SchemaGraph } from "../schema/graph.js";
import { toJsonSchema } from "../schema/json-schema.js";
import type { SchemaNode } from "../schema/node.js";
import { normalise } from "../schema/normalise.js";
import type { Catalogue } from "./catalogue.js";
import { possibleModesOf } from "./possible-modes.js";
import type { KnownTool, Tool } from "./types.js";

export class CompiledTool implements KnownTool {
  /** The schema as declared. */
  readonly strict: SchemaNode;
  /** The schema that repairs aim at: the same, unless the tool is lenient. */
  readonly root: SchemaNode;
  /** True only for arguments that run as they are. False says nothing. */
  readonly isClean: (value: unknown, depth: 0) => boolean;
  /** The keywords that cannot be evaluated. The rest of the schema is checked. */
  readonly skipped: readonly string[];
  private modes: readonly string[] | undefined;
  private line: string | undefined;

  constructor(
    readonly name: string,
    readonly jsonSchema: Fields,
    readonly options: ToolOptions,
    private readonly catalogue: Catalogue,
    /** Why the tool's own schema is not in use. */
    readonly failure?: string,
  ) {
    const compile = (lenient: boolean) => {
      const { root: schema, skipped } = normalise(jsonSchema, lenient);
      const { root } = new SchemaGraph(schema);
      compileFastCheck(root, (key, node) => this.isPath(key, node));
      return { root, skipped };
    };
    ({ root: this.strict, skipped: this.skipped } = compile(false));
    this.root = options.lenient ? compile(true).root : this.strict;
    const { fastCheck } = this.strict;
    this.isClean = options.pairedDefaults
      ? (value) => fastCheck(value, 0) && impliedValues(value as Fields, options).length === 0
      : fastCheck;
  }

  signature(): string {
    const { strict } = this;
    this.line ??= `${escapeMarkup(this.name)}(${escapeMarkup(strict.branches.length > 0 ? describe(strict) : describeFields(strict), 2000)})`;
    return this.line;
  }

  kindsOf(field: string): ReadonlySet<Kind> | undefined {
    const { properties } = this.root;
    const key = properties.has(field)
      ? field
      : onlyOne([...properties.keys()].filter((name) => fold(name) === fold(field)));
    return key === undefined ? undefined : properties.get(key)?.kinds;
  }

  fragment(path: string): string {
    return escapeMarkup(JSON.stringify(fragmentOf(this.jsonSchema, path)), 1500);
  }

  fields(): { declared: ReadonlySet<string>; paths: ReadonlySet<string> } {
    const declared = [...this.root.properties];
    const paths = declared.filter(([key, node]) => this.isPath(key, node));
    return { declared: new Set(declared.map(([key]) => key)), paths: new Set(paths.map(([key]) => key)) };
  }

  possibleModes(): readonly string[] {
    this.modes ??= possibleModesOf(this, this.root, this.catalogue);
    return this.modes;
  }

  private isPath(key: string, shape: SchemaNode): boolean {
    return isPathField({ tool: this, key, shape });
  }
}

const caches = new WeakMap<Catalogue, LRUCache<string, CompiledTool>>();

function cacheFor(catalogue: Catalogue): LRUCache<string, CompiledTool> {
  const cache =
    caches.get(catalogue) ??
    new LRUCache({ max: 2000, maxSize: 16 * LIMITS.schemaBytes, sizeCalculation: (_, key) => key.length });
  caches.set(catalogue, cache);
  return cache;
}

/** Keyed by content, since hosts rebuild their tools for each request. A schema that fails accepts any object. */
export function compileTool({ name, inputSchema }: Tool, options: ToolOptions, catalogue: Catalogue): CompiledTool {
  const unchecked = (error: unknown) =>
    new CompiledTool(name, {}, {}, catalogue, error instanceof Error ? error.message : String(error));
  let text: string;
  try {
    text = JSON.stringify(toJsonSchema(inputSchema));
    if (exceedsBytes(text, LIMITS.schemaBytes)) throw new Error("it is over the schema limit of 1 MiB");
  } catch (error) {
    return unchecked(error);
  }
  const cache = cacheFor(catalogue);
  const key = JSON.stringify([name, options]) + text;
  let tool = cache.get(key);
  if (!tool) {
    try {
      tool = withBudget(() => new CompiledTool(name, JSON.parse(text), options, catalogue));
    } catch (error) {
      tool = unchecked(error);
    }
    cache.set(key, tool);
  }
  return tool;
}
