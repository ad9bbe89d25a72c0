import { type Fields, isRecord, kindOf, own } from "../../registry/index.js";
import { areDistinct, hasLength, isInRange, isMember, isWithin } from "./assertions.js";
import { onBudget, remembered, spend } from "./budget.js";
import { matches } from "./pattern.js";
import { admits, type Schema } from "./schema.js";
import {
  both,
  countWithin,
  either,
  every,
  INVALID,
  not,
  some,
  UNKNOWN,
  VALID,
  type Verdict,
  verdictOf,
} from "./verdict.js";

const STEPS_PER_SCHEMA = 4;

/** Whether a value may meet all of these schemas. Throws `OverBudget`. */
export const accepts = (schemas: readonly Schema[], value: unknown): boolean =>
  onBudget(() => every(schemas, (schema) => validate(schema, value)) !== INVALID);

export function validate(schema: Schema | undefined, value: unknown): Verdict {
  if (!schema) return VALID;
  spend(STEPS_PER_SCHEMA);
  if (schema.type && !admits(schema.type, kindOf(value))) return INVALID;
  if (schema.enum && !isMember(value, schema.enum)) return INVALID;
  const verdict = both(validateKind(schema, value), schema.incomplete ? UNKNOWN : VALID);
  return verdict === INVALID ? INVALID : both(verdict, validateInPlace(schema, value));
}

/** Branches meet again only through references. To remember these keeps a recursive union from taking exponential time. */
const validateReference = (target: Schema, value: unknown): Verdict =>
  remembered(target, value, () => validate(target, value));

/** What a schema asks under a condition that may be unknown. */
const given = (condition: Verdict, schema: Schema | undefined, value: unknown): Verdict =>
  condition === INVALID ? VALID : either(not(condition), validate(schema, value));

function validateInPlace(schema: Schema, value: unknown): Verdict {
  let verdict = schema.$ref ? validateReference(schema.$ref, value) : VALID;
  const member = (part: Schema) => validate(part, value);
  if (schema.allOf) verdict = both(verdict, every(schema.allOf, member));
  if (schema.anyOf) verdict = both(verdict, some(schema.anyOf, member));
  if (schema.oneOf) verdict = both(verdict, countWithin(schema.oneOf.map(member), 1, 1));
  if (schema.not) verdict = both(verdict, not(member(schema.not)));
  if (!schema.if) return verdict;
  const condition = member(schema.if);
  return both(verdict, both(given(condition, schema.then, value), given(not(condition), schema.else, value)));
}

function validateKind(schema: Schema, value: unknown): Verdict {
  if (Array.isArray(value)) return validateArray(schema, value);
  if (isRecord(value)) return validateObject(schema, value);
  if (typeof value === "string") {
    if (!hasLength(value, schema)) return INVALID;
    return schema.pattern ? matches(schema.pattern, value) : VALID;
  }
  if (!admits(["number"], kindOf(value))) return VALID;
  // JSON has no infinity, but a schema that asks for no number is not concerned with that.
  return verdictOf(Number.isFinite(Number(value)) ? isInRange(Number(value), schema) : !schema.type);
}

function validateArray(schema: Schema, list: readonly unknown[]): Verdict {
  const { prefixItems, items, contains, unevaluatedItems } = schema;
  if (!isWithin(list.length, schema.minItems, schema.maxItems)) return INVALID;
  if (schema.uniqueItems && !areDistinct(list)) return INVALID;
  let verdict = prefixItems || items ? every(list, (item, at) => validate(prefixItems?.[at] ?? items, item)) : VALID;
  if (contains) {
    const found = list.map((item) => validate(contains, item));
    verdict = both(verdict, countWithin(found, schema.minContains ?? 1, schema.maxContains ?? list.length));
  }
  if (!unevaluatedItems) return verdict;

  const isEvaluated = evaluation(schema, list, (part, at: number) => {
    if (part.items || part.prefixItems?.[at] || (part !== schema && part.unevaluatedItems)) return VALID;
    return part.contains ? validate(part.contains, list[at]) : INVALID;
  });
  const rest = every(list, (item, at) => given(not(isEvaluated(at)), unevaluatedItems, item));
  return both(verdict, rest);
}

/** Whether `properties` or `patternProperties` speaks of a key. */
export function namesKey({ properties, patternProperties }: Schema, key: string): Verdict {
  if (own(properties, key)) return VALID;
  if (!patternProperties) return INVALID;
  spend(STEPS_PER_SCHEMA * patternProperties.length);
  return some(patternProperties, ([pattern]) => matches(pattern, key));
}

function validateField(schema: Schema, key: string, object: Fields): Verdict {
  const { patternProperties = [], additionalProperties } = schema;
  const value = object[key];
  spend(STEPS_PER_SCHEMA * patternProperties.length);
  const verdicts = [
    validate(own(schema.properties, key), value),
    every(patternProperties, ([pattern, field]) => given(matches(pattern, key), field, value)),
    additionalProperties ? given(not(namesKey(schema, key)), additionalProperties, value) : VALID,
    validate(schema.propertyNames, key),
    validate(own(schema.dependentSchemas, key), object),
  ];
  return verdicts.reduce(both);
}

function validateObject(schema: Schema, object: Fields): Verdict {
  const { required = [], unevaluatedProperties } = schema;
  if (required.some((key) => own(object, key) === undefined)) return INVALID;
  const keys = Object.keys(object).filter((key) => object[key] !== undefined);
  spend(STEPS_PER_SCHEMA * keys.length + required.length);
  if (!isWithin(keys.length, schema.minProperties, schema.maxProperties)) return INVALID;
  const verdict = every(keys, (key) => validateField(schema, key, object));
  if (!unevaluatedProperties) return verdict;

  const isEvaluated = evaluation(schema, object, (part, key: string) =>
    part.additionalProperties || (part !== schema && part.unevaluatedProperties) ? VALID : namesKey(part, key),
  );
  const rest = every(keys, (key) => given(not(isEvaluated(key)), unevaluatedProperties, object[key]));
  return both(verdict, rest);
}

/** For `unevaluated*`: whether a key or index is covered by the schema, or by a subschema that the value meets. */
function evaluation<Key>(
  schema: Schema,
  value: unknown,
  covers: (part: Schema, key: Key) => Verdict,
): (key: Key) => Verdict {
  const applying = new Map<Schema, Verdict>([[schema, VALID]]);
  for (const [part, applies] of applying) {
    const add = (child: Schema | undefined, condition: Verdict) => {
      if (child && condition !== INVALID && !applying.has(child)) applying.set(child, both(applies, condition));
    };
    for (const child of [part.$ref, ...(part.allOf ?? [])]) add(child, VALID);
    for (const child of [...(part.anyOf ?? []), ...(part.oneOf ?? [])]) add(child, validate(child, value));
    for (const [key, child] of Object.entries(part.dependentSchemas ?? {})) {
      add(child, verdictOf(isRecord(value) && own(value, key) !== undefined));
    }
    if (!part.if) continue;
    const condition = validate(part.if, value);
    add(part.if, condition);
    add(part.then, condition);
    add(part.else, not(condition));
  }
  const parts = [...applying];
  spend(STEPS_PER_SCHEMA * parts.length);
  return (key) => {
    spend(parts.length);
    // A part that is incomplete may have lost the reference that covers this key.
    return some(parts, ([part, applies]) =>
      both(applies, either(covers(part, key), part.incomplete ? UNKNOWN : INVALID)),
    );
  };
}
