import { type Fields, KINDS, type Kind, kindOf, onlyOne, own, type Shape } from "../../registry/index.js";
import { spend } from "./budget.js";
import type { SchemaGraph } from "./graph.js";
import { matches } from "./pattern.js";
import { admits, NEVER, type Schema } from "./schema.js";
import { type Tag, tagOf } from "./tag.js";
import { accepts, namesKey, validate } from "./validate.js";
import { INVALID, UNKNOWN, VALID } from "./verdict.js";

/** Keywords that a walk over the value accounts for. Any other is a constraint that only the validator can judge. */
const STRUCTURAL = new Set([
  "$ref",
  "allOf",
  "anyOf",
  "oneOf",
  "type",
  "annotations",
  "incomplete",
  "required",
  "properties",
  "patternProperties",
  "additionalProperties",
  "prefixItems",
  "items",
]);

const OF_KIND = new Map(KINDS.map((kind): [Kind, Schema] => [kind, { type: [kind] }]));

const STEPS_PER_PART = 40;

/** These schemas, with those that they bring in through `$ref` and `allOf`. */
function partsOf(schemas: readonly Schema[]): Schema[] {
  const parts = new Set(schemas);
  for (const { $ref, allOf = [] } of parts) for (const part of [$ref, ...allOf]) if (part) parts.add(part);
  spend(STEPS_PER_PART * parts.size);
  return [...parts];
}

/** A union whose members each list their values reads as one list. */
function literalsOf(union: readonly Schema[]): unknown[] | undefined {
  const lists = union.map((member) => partsOf([member]).find((part) => part.enum)?.enum);
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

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
  /** True where the branches do not tell all: within a `oneOf`, or a union too large to split. */
  readonly hasUnionCheck: boolean;
  readonly required: ReadonlySet<string>;
  readonly extraKeys: Shape["extraKeys"];
  readonly constraints: readonly (readonly [keyword: string, value: unknown])[];
  /** Whether a container whose parts are all in order can still fail. */
  readonly needsValidator: boolean;
  /** True when the schema says nothing at all. */
  readonly isBlank: boolean;
  readonly tupleLength: number;
  readonly hasKeyPatterns: boolean;
  /** True only for a value that is valid and needs no closer look. Set by `compileFastCheck`. */
  fastCheck: (value: unknown, depth: number) => boolean = () => false;

  private readonly parts: readonly Schema[];
  /** Under `unevaluatedProperties`, any subschema that an object meets can admit a key. */
  private readonly hasUnevaluated: boolean;
  private readonly items: SchemaNode[] = [];
  private declared: Map<string, SchemaNode> | undefined;
  private tagged: { tag: Tag | undefined } | undefined;
  private rest: SchemaNode | undefined;
  private applicable: readonly Schema[] | undefined;

  constructor(
    private readonly graph: SchemaGraph,
    private readonly sources: readonly Schema[],
  ) {
    const parts = partsOf(sources);
    this.parts = parts;
    this.required = new Set(parts.flatMap((part) => part.required ?? []));
    this.tupleLength = Math.max(0, ...parts.map((part) => part.prefixItems?.length ?? 0));
    this.hasKeyPatterns = parts.some((part) => part.patternProperties?.length);
    this.hasUnevaluated = parts.some((part) => part.unevaluatedProperties);
    this.constraints = parts.flatMap(Object.entries).filter(([keyword]) => !STRUCTURAL.has(keyword));
    const extras = parts.flatMap((part) => part.additionalProperties ?? part.unevaluatedProperties ?? []);
    this.extraKeys = extras.includes(NEVER) ? "refused" : extras.length > 0 ? "allowed" : "unmentioned";

    const unions = parts
      .flatMap((part) => [part.anyOf, part.oneOf])
      .filter((union) => union !== undefined)
      .filter((union) => !this.isSettled(union));
    const literals = [...parts.map((part) => part.enum), ...unions.map(literalsOf)].find(Boolean);
    const union = literals ? undefined : graph.unionToSplit(unions);
    this.members = literals?.filter((literal) => this.accepts(literal));
    this.hasUnionCheck = parts.some((part) => part.oneOf !== undefined) || (unions.length > 0 && !union);
    this.needsValidator = this.constraints.length > 0 || this.hasUnionCheck;
    this.isBlank = parts.every(({ annotations, incomplete, ...rest }) => Object.keys(rest).length === 0);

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
    this.applicable ??= this.applicableParts();
    spend(this.applicable.length);
    const takesAnyKey = (part: Schema) =>
      this.hasUnevaluated &&
      (part.incomplete || (part.additionalProperties ?? part.unevaluatedProperties ?? NEVER) !== NEVER);
    return this.applicable.some(
      (part) => namesKey(part, key) !== INVALID || part.required?.includes(key) || takesAnyKey(part),
    );
  }

  /** The field whose allowed values tell a union's objects apart, such as `type` or `kind`. */
  get tag(): Tag | undefined {
    this.tagged ??= { tag: tagOf(this.branches, (members) => this.graph.node([{ enum: members }])) };
    return this.tagged.tag;
  }

  /** The node for any key, declared or not. */
  field(key: string): SchemaNode {
    return this.properties.get(key) ?? (this.hasKeyPatterns ? this.fieldNode(key) : this.otherFields);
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
    // The last source is the narrowest, such as a union's member, so it fails soonest.
    return accepts(this.sources.toReversed(), value);
  }

  /** Whether a value fails a `oneOf` by fitting more than one of its members. */
  fitsSeveral(value: unknown): boolean {
    return this.parts.some(({ oneOf = [] }) => oneOf.filter((member) => validate(member, value) === VALID).length > 1);
  }

  /** This node together with the `then`, `else` and dependent schemas that apply to an object. */
  givenConditions(object: Fields): SchemaNode {
    const outcomes = (part: Schema) => ({ [VALID]: part.then, [UNKNOWN]: undefined, [INVALID]: part.else });
    const applying = this.parts.flatMap((part) => [
      part.if && outcomes(part)[validate(part.if, object)],
      ...Object.entries(part.dependentSchemas ?? {}).map(([key, schema]) =>
        Object.hasOwn(object, key) ? schema : undefined,
      ),
    ]);
    return this.graph.node([...this.sources, ...applying.filter((schema) => schema !== undefined)]);
  }

  /** A union is settled once one of its members has joined the sources. */
  private isSettled(union: readonly Schema[]): boolean {
    spend(union.length / 4);
    return this.sources.some((source) => union.includes(source));
  }

  /** The parts, and what else may apply to an object, depending on its fields. */
  private applicableParts(): Schema[] {
    const found = new Set(this.parts);
    for (const part of found) {
      const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = part;
      const members = [anyOf, oneOf].filter((union) => !this.isSettled(union)).flat();
      const conditional = [part.if, part.then, part.else, ...Object.values(dependentSchemas)];
      const annotating = this.hasUnevaluated ? anyOf : [];
      for (const child of [$ref, ...allOf, ...members, ...conditional, ...annotating]) if (child) found.add(child);
    }
    return [...found];
  }

  private fieldNode(key: string): SchemaNode {
    spend(this.parts.length);
    const schemas = this.parts.flatMap<Schema>((part) => {
      if (namesKey(part, key) === INVALID) return part.additionalProperties ?? [];
      const patterned = part.patternProperties?.filter(([pattern]) => matches(pattern, key) === VALID) ?? [];
      return [own(part.properties, key) ?? [], ...patterned.map(([, schema]) => schema)].flat();
    });
    return this.graph.node(schemas);
  }
}
