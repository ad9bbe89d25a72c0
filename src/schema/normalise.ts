import { type Fields, isRecord, KINDS, type Kind, PATH_KEYWORD } from "../../registry/index.js";
import { References } from "./references.js";

/** One dialect for every input: 2020-12 keywords, no boolean schemas, and each `$ref` a key of `definitions`. */
export interface Schema {
  [keyword: string]: unknown;
  $ref?: string;
  type?: Kind[];
  enum?: unknown[];
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  required?: string[];
  prefixItems?: Schema[];
  items?: Schema;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
  dependentSchemas?: Record<string, Schema>;
  /** Kept for modes to read, out of the validator's sight: `format` is not asserted. */
  annotations?: Fields;
}

export interface Normalised {
  readonly root: Schema;
  readonly definitions: Record<string, Schema>;
}

export const NEVER: Schema = { not: {} };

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
const ANNOTATIONS = ["default", "format", PATH_KEYWORD];

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((name) => typeof name === "string");

function kindsOf({ type }: Fields): Kind[] | undefined {
  const kinds = [type].flat().map((name) => KINDS.find((kind) => kind === String(name).toLowerCase()));
  // A type that JSON does not have, such as "any" or TypeBox's "Date", cannot be checked.
  return type !== undefined && kinds.length > 0 && kinds.every((kind) => kind !== undefined) ? kinds : undefined;
}

/** Many patterns are valid only without the `u` flag. One in another language's syntax is left to the tool. */
function patternOf(source: string): RegExp | undefined {
  for (const flags of ["u", ""]) {
    try {
      return new RegExp(source, flags);
    } catch {}
  }
  return undefined;
}

function limitsOf(source: Fields, lenient: boolean): Schema {
  const limits: Schema = {};
  for (const keyword of lenient ? COUNT_LIMITS : [...SIZE_LIMITS, ...COUNT_LIMITS]) {
    if (typeof source[keyword] === "number") limits[keyword] = source[keyword];
  }
  // Draft 4 marks a bound as exclusive with a flag.
  for (const [bound, exclusive] of [
    ["minimum", "exclusiveMinimum"],
    ["maximum", "exclusiveMaximum"],
  ] as const) {
    if (source[exclusive] === true && bound in limits) limits[exclusive] = limits[bound];
  }
  const pattern = !lenient && typeof source.pattern === "string" && patternOf(source.pattern);
  if (pattern) limits.pattern = pattern;
  if (source.uniqueItems === true) limits.uniqueItems = true;
  return limits;
}

/** A checkable copy of a JSON Schema. With `lenient`, it has no length, range or pattern. */
export function normalise(document: Fields, lenient: boolean): Normalised {
  const references = new References(document);
  const definitions: Record<string, Schema> = {};
  const names = new Map<unknown, string>();

  function define(target: unknown): string {
    let name = names.get(target);
    if (name === undefined) {
      name = `urn:definition:${names.size}`;
      names.set(target, name);
      definitions[name] = copy(target);
    }
    return name;
  }

  // Constants go first, so that the validator leaves a union's wrong branch before it descends into it.
  const copyEach = (entries: [string, unknown][]) =>
    Object.fromEntries(
      entries
        .map(([key, value]) => [key, copy(value)] as const)
        .sort(([, a], [, b]) => Number(b.enum?.length === 1) - Number(a.enum?.length === 1)),
    );

  function copy(source: unknown): Schema {
    if (source === false) return NEVER;
    if (!isRecord(source)) return {};
    const schema = limitsOf(source, lenient);

    const reference = source.$ref ?? source.$dynamicRef ?? source.$recursiveRef;
    const target = typeof reference === "string" ? references.target(reference, source) : undefined;
    if (target !== undefined) schema.$ref = define(target);

    const kinds = kindsOf(source);
    if (kinds) schema.type = kinds;
    if ("const" in source) schema.enum = [source.const];
    else if (Array.isArray(source.enum) && source.enum.length > 0) schema.enum = source.enum;
    if (isNames(source.required)) schema.required = source.required;

    for (const keyword of SCHEMA_KEYWORDS) if (keyword in source) schema[keyword] = copy(source[keyword]);
    for (const keyword of ["allOf", "anyOf", "oneOf"]) {
      const members = source[keyword];
      if (Array.isArray(members) && members.length > 0) schema[keyword] = members.map(copy);
    }
    for (const keyword of ["properties", "patternProperties"]) {
      if (isRecord(source[keyword])) schema[keyword] = copyEach(Object.entries(source[keyword]));
    }

    const [tuple, rest] = Array.isArray(source.items)
      ? [source.items, source.additionalItems]
      : [source.prefixItems, source.items];
    if (Array.isArray(tuple)) schema.prefixItems = tuple.map(copy);
    if (rest !== undefined) schema.items = copy(rest);

    const dependents = [source.dependencies, source.dependentRequired, source.dependentSchemas]
      .filter(isRecord)
      .flatMap(Object.entries);
    if (dependents.length > 0) {
      schema.dependentSchemas = copyEach(
        dependents.map(([key, rule]) => [key, isNames(rule) ? { required: rule } : rule]),
      );
    }

    const annotations = ANNOTATIONS.filter((keyword) => keyword in source).map((keyword) => [keyword, source[keyword]]);
    const annotated = annotations.length > 0 ? { annotations: Object.fromEntries(annotations) } : {};
    return source.nullable === true
      ? { anyOf: [schema, { type: ["null"] }], ...annotated }
      : { ...schema, ...annotated };
  }

  const root = { $ref: define(document) };
  refuseRunaways(definitions);
  return { root, definitions };
}

const MAX_CHECKS_PER_VALUE = 50_000;

/** Throws on references that loop, or multiply, without ever going deeper into the value. */
function refuseRunaways(definitions: Record<string, Schema>): void {
  const sizes = new Map<Schema, number>();
  function sizeOf(schema: Schema | undefined): number {
    if (!schema) return 0;
    let size = sizes.get(schema);
    if (size === undefined) {
      sizes.set(schema, Number.POSITIVE_INFINITY);
      const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
      const applied = [definitions[$ref ?? ""], schema.not, schema.if, schema.then, schema.else];
      const all = [...applied, ...allOf, ...anyOf, ...oneOf, ...Object.values(dependentSchemas)];
      size = all.reduce((sum, part) => sum + sizeOf(part), 1);
      sizes.set(schema, size);
    }
    return size;
  }
  if (Object.values(definitions).some((definition) => sizeOf(definition) > MAX_CHECKS_PER_VALUE)) {
    throw new Error("its references loop or multiply without end");
  }
}
