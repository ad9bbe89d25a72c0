import type { Fields, Kind } from "../../registry/index.js";

/** One dialect for every input: 2020-12 keywords, no boolean schemas, and each `$ref` resolved. */
export interface Schema {
  [keyword: string]: unknown;
  $ref?: Schema;
  type?: Kind[];
  enum?: unknown[];

  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: RegExp;

  properties?: Record<string, Schema>;
  /** A pattern that could not be read is undefined. */
  patternProperties?: [pattern: RegExp | undefined, schema: Schema][];
  additionalProperties?: Schema;
  unevaluatedProperties?: Schema;
  propertyNames?: Schema;
  required?: string[];
  minProperties?: number;
  maxProperties?: number;
  dependentSchemas?: Record<string, Schema>;

  prefixItems?: Schema[];
  items?: Schema;
  unevaluatedItems?: Schema;
  contains?: Schema;
  minContains?: number;
  maxContains?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: true;

  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;

  /** The author asked for more than is checked here, so no value is known to be valid. */
  incomplete?: true;
  /** Kept for modes to read. */
  annotations?: Fields;
}

export const NEVER: Schema = { not: {} };

export const admits = (kinds: readonly Kind[], kind: Kind): boolean =>
  kinds.includes(kind) || (kind === "integer" && kinds.includes("number"));

/** The subschemas that may apply to the same value as their parent. */
export function inPlace(schema: Schema): Schema[] {
  const { $ref, allOf = [], anyOf = [], oneOf = [], dependentSchemas = {} } = schema;
  const single = [$ref, schema.not, schema.if, schema.then, schema.else].filter((part) => part !== undefined);
  return [...single, ...allOf, ...anyOf, ...oneOf, ...Object.values(dependentSchemas)];
}
