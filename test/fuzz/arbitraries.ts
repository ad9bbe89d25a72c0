import fc from "fast-check";

export const runs = { numRuns: Number(process.env.FUZZ_RUNS ?? 300), seed: Number(process.env.FUZZ_SEED ?? 1) };

// No two of these are spellings or synonyms of each other, and none is a wrapper or a plural.
const key = fc.constantFrom("title", "maxCount", "dry_run", "owner", "label", "constructor", "größe", "a/b~c");
const text = fc
  .string({ unit: fc.constantFrom(..."ab 1,:\"'\\\n{}[]é😀"), maxLength: 8 })
  // A path that lost its backslash and a template's gap bounce on purpose.
  .filter((value) => !/^[ab]:\S*\n[ab]|^\s*\{[{\w ]+\}+\s*$/.test(value));

/** Each arbitrary gives `{ schema, value }`, where `value` generates what the schema accepts. */
const scalar = fc.constantFrom(
  { schema: { type: "string" }, value: text },
  { schema: { type: "string", minLength: 2, maxLength: 4, pattern: "^x" }, value: fc.constantFrom("xy", "x😀😀😀") },
  { schema: { type: "integer" }, value: fc.maxSafeInteger() },
  { schema: { type: "integer", minimum: 1, maximum: 9 }, value: fc.integer({ min: 1, max: 9 }) },
  { schema: { type: "number" }, value: fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0 || 0) },
  { schema: { type: "boolean" }, value: fc.boolean() },
  { schema: { type: "string", enum: ["open", "on_hold"] }, value: fc.constantFrom("open", "on_hold") },
);

function objectOf(field) {
  return fc
    .tuple(
      fc.uniqueArray(fc.tuple(key, field, fc.boolean()), { selector: ([name]) => name, minLength: 1, maxLength: 4 }),
      fc.boolean(),
    )
    .map(([fields, closed]) => {
      const required = fields.filter(([, , isRequired]) => isRequired).map(([name]) => name);
      const properties = Object.fromEntries(fields.map(([name, { schema }]) => [name, schema]));
      const values = Object.fromEntries(fields.map(([name, { value }]) => [name, value]));
      return {
        schema: { type: "object", properties, required, ...(closed && { additionalProperties: false }) },
        value: fc.record(values, { requiredKeys: required, noNullPrototype: true }),
      };
    });
}

const listOf = (item) =>
  item.map(({ schema, value }) => ({
    schema: { type: "array", items: schema },
    value: fc.array(value, { maxLength: 3 }),
  }));

const nullable = (inner) =>
  inner.map(({ schema, value }) => ({ schema: { anyOf: [schema, { type: "null" }] }, value: fc.option(value) }));

const { plain, mixed } = fc.letrec((tie) => ({
  plain: fc.oneof({ maxDepth: 3 }, scalar, scalar, listOf(tie("plain")), objectOf(tie("plain"))),
  mixed: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.constant({ schema: {}, value: fc.jsonValue({ maxDepth: 2 }) }),
    listOf(tie("mixed")),
    objectOf(tie("mixed")),
    nullable(tie("mixed")),
    tie("mixed").map(({ schema, value }) => ({ schema: { allOf: [schema, { not: { const: "never" } }] }, value })),
    fc
      .tuple(fc.constantFrom("anyOf", "oneOf"), tie("mixed"), tie("mixed"))
      .map(([keyword, a, b]) => ({ schema: { [keyword]: [a.schema, b.schema] }, value: fc.oneof(a.value, b.value) })),
  ),
}));

const callsTo = (field) =>
  objectOf(field).chain(({ schema, value }) =>
    value.map((args) => ({ schema, args: JSON.parse(JSON.stringify(args)) })),
  );

/** A schema with one reading for each value, and a valid call. */
export const plainCall = callsTo(plain);
/** A schema with unions, and a call that is valid unless it fits both sides of a `oneOf`. */
export const mixedCall = callsTo(mixed);

/** Decisions for the functions that corrupt a call. */
export const dice = fc.array(fc.nat(119), { minLength: 64, maxLength: 64 });

export function roller(throws) {
  let next = 0;
  return (sides) => throws[next++ % throws.length] % sides;
}

/** Text made of the pieces that the scanner knows. */
export const noise = fc
  .array(
    fc.constantFrom(
      ..."{}[](),:\"'\\ \n#/*-.0e1",
      '"title"',
      "tags",
      "True",
      "null",
      "```",
      "<|end|>",
      '<|"|>',
      "\\u12",
      "'''",
    ),
    { maxLength: 30 },
  )
  .map((pieces) => pieces.join(""));
