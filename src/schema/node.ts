import { type Fields, KINDS, type Kind, kindOf, onlyOne, own, type Shape } from "../../registry/index.js";
import type { SchemaGraph } from "./graph.js";
import { NEVER, type Schema } from "./normalise.js";
import { type Tag, tagOf } from "./tag.js";

/** Keywords that a walk over the value accounts for. Any other is a constraint that only the validator can judge. */
const STRUCTURAL = new Set([
  "$ref",
  "allOf",
  "anyOf",
  "oneOf",
  "type",
  "annotations",
  "required",
  "properties",
  "patternProperties",
  "additionalProperties",
  "prefixItems",
  "items",
]);

const OF_KIND = new Map(KINDS.map((kind): [Kind, Schema] => [kind, { type: [kind] }]));

const admits = (kinds: readonly Kind[], kind: Kind): boolean =>
  kinds.includes(kind) || (kind === "integer" && kinds.includes("number"));

/** The kinds that every list admits, with integers folded into numbers. */
function commonKinds(lists: readonly (readonly Kind[])[]): Set<Kind> | undefined {
  if (lists.length === 0) return undefined;
  const kinds = new Set(KINDS.filter((kind) => lists.every((list) => admits(list, kind))));
  if (kinds.has("number")) kinds.delete("integer");
  return kinds;
}

/** Everything that a schema says about one value, whichever `$ref` and `allOf` it came through. */
export class SchemaNode implements Shape {
  readonly kinds: ReadonlySet<Kind> | undefined;
  /** The one kind of a node that has no branches. */
  readonly kind: Kind | undefined;
  readonly members: readonly unknown[] | undefined;
  readonly branches: readonly SchemaNode[];
  /** True within a `oneOf`, where fitting one branch is not enough. */
  readonly isExclusive: boolean;
  readonly required: ReadonlySet<string>;
  readonly extraKeys: Shape["extraKeys"];
  readonly constraints: readonly (readonly [keyword: string, value: unknown])[];
  /** Whether a container whose parts are all in order can still fail. */
  readonly needsValidator: boolean;
  /** True when the schema says nothing at all. */
  readonly isBlank: boolean;
  readonly tupleLength: number;
  readonly keyPatterns: readonly RegExp[];
  /** True only for a value that is valid and needs no closer look. Set by `compileFastCheck`. */
  fastCheck: (value: unknown, depth: number) => boolean = () => false;

  private readonly parts: readonly Schema[];
  private readonly items: SchemaNode[] = [];
  private declared: Map<string, SchemaNode> | undefined;
  private tagged: { tag: Tag | undefined } | undefined;
  private rest: SchemaNode | undefined;
  private check: ((value: unknown) => boolean) | undefined;

  constructor(
    private readonly graph: SchemaGraph,
    private readonly sources: readonly Schema[],
  ) {
    const parts = this.partsOf(sources);
    this.parts = parts;
    this.required = new Set(parts.flatMap((part) => part.required ?? []));
    this.tupleLength = Math.max(0, ...parts.map((part) => part.prefixItems?.length ?? 0));
    this.keyPatterns = parts.flatMap((part) => Object.keys(part.patternProperties ?? {})).map(keyPattern);
    this.constraints = parts.flatMap(Object.entries).filter(([keyword]) => !STRUCTURAL.has(keyword));
    const extras = parts.flatMap((part) => part.additionalProperties ?? part.unevaluatedProperties ?? []);
    this.extraKeys = extras.includes(NEVER) ? "refused" : extras.length > 0 ? "allowed" : "unmentioned";

    // A union is settled once one of its members has joined the sources.
    const unions = parts
      .flatMap((part) => [part.anyOf, part.oneOf])
      .filter((union) => union !== undefined)
      .filter((union) => !union.some((member) => sources.includes(member)));
    const literals = [...parts.map((part) => part.enum), ...unions.map((union) => this.literalsOf(union))].find(
      Boolean,
    );
    const union = literals ? undefined : unions[0];
    this.members = literals?.filter((literal) => this.accepts(literal));
    this.isExclusive = parts.some((part) => part.oneOf !== undefined);
    this.needsValidator = this.constraints.length > 0 || this.isExclusive || literals !== undefined;
    this.isBlank = parts.every((part) => Object.keys(part).every((keyword) => keyword === "annotations"));

    const alternatives = union?.map((member) => graph.node([...sources, member])) ?? [];
    const kindLists = parts.flatMap((part) => (part.type ? [part.type] : []));
    if (this.members?.length) kindLists.push(this.members.map(kindOf));
    if (union?.length && alternatives.every(({ kinds }) => kinds))
      kindLists.push(alternatives.flatMap(({ kinds = [] }) => [...kinds]));
    this.kinds = commonKinds(kindLists);

    const kinds = [...(this.kinds ?? [])];
    const byKind = () => kinds.map((kind) => graph.node([...sources, OF_KIND.get(kind) ?? {}]));
    this.branches = union || kinds.length < 2 ? alternatives : byKind();
    this.kind = this.branches.length === 0 ? onlyOne(kinds) : undefined;
  }

  get properties(): ReadonlyMap<string, SchemaNode> {
    this.declared ??= new Map(
      this.parts.flatMap((part) => Object.keys(part.properties ?? {})).map((key) => [key, this.fieldNode(key)]),
    );
    return this.declared;
  }

  takes(kind: Kind): boolean {
    return !this.kinds || this.kinds.has(kind) || (kind === "integer" && this.kinds.has("number"));
  }

  declares(key: string): boolean {
    if (this.properties.has(key) || this.required.has(key)) return true;
    if (this.keyPatterns.some((pattern) => pattern.test(key))) return true;
    return this.constraints.length > 0 && this.conditionals().some((node) => node.declares(key));
  }

  /** The field whose allowed values tell a union's objects apart, such as `type` or `kind`. */
  get tag(): Tag | undefined {
    this.tagged ??= { tag: tagOf(this.branches, (members) => this.graph.node([{ enum: members }])) };
    return this.tagged.tag;
  }

  /** The node for any key, declared or not. */
  field(key: string): SchemaNode {
    return this.properties.get(key) ?? (this.keyPatterns.length > 0 ? this.fieldNode(key) : this.otherFields);
  }

  get otherFields(): SchemaNode {
    this.rest ??= this.graph.node(this.parts.flatMap<Schema>((part) => part.additionalProperties ?? []));
    return this.rest;
  }

  /** The node that accepts any value. */
  get anything(): SchemaNode {
    return this.graph.node([]);
  }

  item(index: number): SchemaNode {
    const slot = Math.min(index, this.tupleLength);
    this.items[slot] ??= this.graph.node(
      this.parts.flatMap<Schema>((part) => part.prefixItems?.[slot] ?? part.items ?? []),
    );
    return this.items[slot];
  }

  keyword(name: string): unknown {
    for (const part of this.parts) {
      const value = own(part.annotations, name) ?? own(part, name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  accepts(value: unknown): boolean {
    this.check ??= this.graph.compile(this.sources);
    return this.check(value);
  }

  /** Whether a value fails a `oneOf` by fitting more than one of its members. */
  fitsSeveral(value: unknown): boolean {
    return this.parts.some(
      ({ oneOf = [] }) => oneOf.filter((member) => this.graph.node([member]).accepts(value)).length > 1,
    );
  }

  /** This node together with the `then`, `else` and dependent schemas that apply to an object. */
  givenConditions(object: Fields): SchemaNode {
    const applying = this.parts.flatMap((part) => [
      part.if && (this.graph.node([part.if]).accepts(object) ? part.then : part.else),
      ...Object.entries(part.dependentSchemas ?? {}).map(([key, schema]) =>
        Object.hasOwn(object, key) ? schema : undefined,
      ),
    ]);
    return this.graph.node([...this.sources, ...applying.filter((schema) => schema !== undefined)]);
  }

  /** What may apply to an object, depending on its fields. */
  private conditionals(): SchemaNode[] {
    return this.parts
      .flatMap((part) => [part.then, part.else, ...Object.values(part.dependentSchemas ?? {})])
      .flatMap((schema) => (schema ? this.graph.node([schema]) : []));
  }

  private partsOf(schemas: readonly Schema[]): Schema[] {
    const parts = new Set(schemas);
    for (const { $ref = "", allOf = [] } of parts) {
      for (const part of [this.graph.definitions[$ref], ...allOf]) if (part) parts.add(part);
    }
    return [...parts];
  }

  /** A union of literals, which is how TypeBox writes an enum, reads as one list of values. */
  private literalsOf(union: readonly Schema[]): unknown[] | undefined {
    const lists = union.map((member) => this.partsOf([member]).find((part) => part.enum)?.enum);
    return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  }

  private fieldNode(key: string): SchemaNode {
    const schemas = this.parts.flatMap<Schema>(({ properties, patternProperties = {}, additionalProperties = [] }) => {
      const patterned = Object.entries(patternProperties).filter(([pattern]) => keyPattern(pattern).test(key));
      const matching = [own(properties, key) ?? [], ...patterned.map(([, schema]) => schema)].flat();
      return matching.length > 0 ? matching : additionalProperties;
    });
    return this.graph.node(schemas);
  }
}

const keyPattern = (source: string): RegExp => new RegExp(source, "u");
