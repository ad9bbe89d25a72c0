import { type Fields, isRecord, KINDS, kindOf, PATH_KEYWORD } from "../../registry/index.js";
import { areDistinct } from "./assertions.js";
import { spend } from "./budget.js";
import { readPattern } from "./pattern.js";
import { type DynamicScope, References } from "./references.js";
import { admits, inPlace, NEVER, type Schema } from "./schema.js";

const SCHEMA_KEYWORDS = [
  "not",
  "if",
  "then",
  "else",
  "contains",
  "propertyNames",
  "additionalProperties",
  "unevaluatedItems",
  "unevaluatedProperties",
];
const SIZE_LIMITS = [
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
];
const COUNT_LIMITS = ["minProperties", "maxProperties", "minContains", "maxContains"];
const ANNOTATIONS = ["default", "description", "format", "contentMediaType", PATH_KEYWORD];
const STEPS_TO_COPY = 200;

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((name) => typeof name === "string");

/** A union of literals, which is how TypeBox writes an enum, as one list of values. */
function literalsOf(union: readonly Schema[]): unknown[] | undefined {
  const lists = union.map(({ type = KINDS, enum: members, annotations, ...rest }) =>
    Object.keys(rest).length === 0 ? members?.filter((member) => admits(type, kindOf(member))) : undefined,
  );
  return lists.every((list) => list !== undefined) && areDistinct(lists.flat()) ? lists.flat() : undefined;
}

class Normaliser {
  readonly root: Schema;
  /** Each keyword that cannot be evaluated, with its value. */
  readonly skipped = new Set<string>();
  private readonly references: References;
  private readonly definitions = new Map<DynamicScope, Map<unknown, Schema>>();
  private readonly targets: [definition: Schema, source: unknown, scope: DynamicScope][] = [];

  constructor(
    document: Fields,
    private readonly lenient: boolean,
  ) {
    this.references = new References(document);
    this.root = this.define(document, new Map());
    // The list grows as copies refer to further targets.
    for (const [definition, source, scope] of this.targets) Object.assign(definition, this.copy(source, scope));
    const finished = new Map<Schema, boolean>();
    for (const [definition] of this.targets) this.cutLoops(definition, finished);
  }

  private define(source: unknown, scope: DynamicScope): Schema {
    const known = this.definitions.get(scope) ?? new Map<unknown, Schema>();
    const definition = known.get(source) ?? {};
    if (!known.has(source)) this.targets.push([definition, source, scope]);
    this.definitions.set(scope, known.set(source, definition));
    return definition;
  }

  /** Skips each reference that leads back to itself without going deeper into the value. */
  private cutLoops(schema: Schema, finished: Map<Schema, boolean>): void {
    if (finished.has(schema)) return;
    finished.set(schema, false);
    if (schema.$ref && finished.get(schema.$ref) === false) {
      delete schema.$ref;
      this.skip(schema, "a $ref that loops");
    }
    for (const part of inPlace(schema)) this.cutLoops(part, finished);
    finished.set(schema, true);
  }

  private skip(schema: Schema, what: string): void {
    schema.incomplete = true;
    this.skipped.add(what);
  }

  private copy(source: unknown, outer: DynamicScope): Schema {
    if (source === false) return NEVER;
    if (!isRecord(source)) return {};
    spend(STEPS_TO_COPY);
    const scope = this.references.enter(source, outer);
    const schema: Schema = {};
    if (!this.references.overridesSiblings(source)) {
      this.copyValues(source, schema);
      this.copyLimits(source, schema);
      this.copySubschemas(source, schema, (part) => this.copy(part, scope));
    }
    this.copyReferences(source, schema, scope);

    const annotations = ANNOTATIONS.filter((keyword) => keyword in source).map((keyword) => [keyword, source[keyword]]);
    const annotated = annotations.length > 0 ? { annotations: Object.fromEntries(annotations) } : {};
    return source.nullable === true
      ? { anyOf: [schema, { type: ["null"] }], ...annotated }
      : Object.assign(schema, annotated);
  }

  private copyReferences(source: Fields, schema: Schema, scope: DynamicScope): void {
    for (const keyword of ["$ref", "$dynamicRef", "$recursiveRef"]) {
      const reference = source[keyword];
      if (typeof reference !== "string") continue;
      const target =
        keyword === "$ref"
          ? this.references.target(reference, source)
          : this.references.dynamicTarget(reference, source, scope);
      if (target === undefined) this.skip(schema, `${keyword} ${reference}`);
      else if (schema.$ref) schema.allOf = [...(schema.allOf ?? []), { $ref: this.define(target, scope) }];
      else schema.$ref = this.define(target, scope);
    }
  }

  private copyValues(source: Fields, schema: Schema): void {
    const names = [source.type ?? []].flat().map((name) => String(name).toLowerCase());
    const kinds = names.map((name) => KINDS.find((kind) => kind === name));
    if (kinds.length > 0 && kinds.every((kind) => kind !== undefined)) schema.type = kinds;
    else if (kinds.length > 0 && !names.includes("any")) this.skip(schema, `type ${source.type}`);

    if ("const" in source) schema.enum = [source.const];
    else if (Array.isArray(source.enum) && source.enum.length > 0) schema.enum = source.enum;
    // A server that fills its choices at run time may list none, and no call could then succeed.
    else if (Array.isArray(source.enum)) this.skip(schema, "an empty enum");
    if (isNames(source.required)) schema.required = source.required;
    if (source.uniqueItems === true) schema.uniqueItems = true;
    // A format is not asserted, but it may be all that tells a union's members apart.
    if ("format" in source) schema.incomplete = true;
  }

  private copyLimits(source: Fields, schema: Schema): void {
    for (const keyword of this.lenient ? COUNT_LIMITS : [...SIZE_LIMITS, ...COUNT_LIMITS]) {
      if (typeof source[keyword] === "number") schema[keyword] = source[keyword];
    }
    if (this.lenient) {
      if ([...SIZE_LIMITS, "pattern"].some((keyword) => keyword in source)) schema.incomplete = true;
      return;
    }
    // Draft 4 marks a bound as exclusive with a flag.
    if (source.exclusiveMinimum === true && schema.minimum !== undefined) schema.exclusiveMinimum = schema.minimum;
    if (source.exclusiveMaximum === true && schema.maximum !== undefined) schema.exclusiveMaximum = schema.maximum;
    if (typeof source.pattern !== "string") return;
    const pattern = readPattern(source.pattern);
    if (pattern) schema.pattern = pattern;
    else this.skip(schema, `pattern ${source.pattern}`);
  }

  private copySubschemas(source: Fields, schema: Schema, copy: (part: unknown) => Schema): void {
    for (const keyword of SCHEMA_KEYWORDS) if (keyword in source) schema[keyword] = copy(source[keyword]);
    for (const keyword of ["allOf", "anyOf", "oneOf"]) {
      const listed = source[keyword];
      if (!Array.isArray(listed) || listed.length === 0) continue;
      const members = listed.map(copy);
      const literals = keyword === "allOf" || schema.enum ? undefined : literalsOf(members);
      if (literals) schema.enum = literals;
      else schema[keyword] = members;
    }

    const copyEach = (entries: [string, unknown][]) =>
      Object.fromEntries(entries.map(([key, part]) => [key, copy(part)]));
    if (isRecord(source.properties)) schema.properties = copyEach(Object.entries(source.properties));
    if (isRecord(source.patternProperties)) {
      schema.patternProperties = Object.entries(source.patternProperties).map(([text, part]) => {
        const pattern = readPattern(text);
        if (!pattern) this.skipped.add(`patternProperties ${text}`);
        return [pattern, copy(part)];
      });
    }
    const dependents = [source.dependencies, source.dependentRequired, source.dependentSchemas]
      .filter(isRecord)
      .flatMap(Object.entries);
    if (dependents.length > 0) {
      schema.dependentSchemas = copyEach(
        dependents.map(([key, rule]) => [key, isNames(rule) ? { required: rule } : rule]),
      );
    }

    const [tuple, rest] = Array.isArray(source.items)
      ? [source.items, source.additionalItems]
      : [source.prefixItems, source.items];
    if (Array.isArray(tuple)) schema.prefixItems = tuple.map(copy);
    if (rest !== undefined) schema.items = copy(rest);
  }
}

/** A checkable copy of a JSON Schema, and what had to be left out. With `lenient`, it has no length, range or pattern. */
export function normalise(document: Fields, lenient: boolean): { root: Schema; skipped: string[] } {
  const { root, skipped } = new Normaliser(document, lenient);
  return { root, skipped: [...skipped] };
}
