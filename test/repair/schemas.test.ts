import { Type } from "@sinclair/typebox";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { createRepairer, PathString } from "toolcoach";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import * as zodMini from "zod/mini";
import { object, repairerFor } from "./helpers.js";

const integer = { type: "integer" };
const string = { type: "string" };
const zodOrder = z.object({
  lines: z.array(z.object({ count: z.int(), size: z.enum(["small", "large"]) })),
  gift: z.boolean().default(false),
});

describe("one order tool", () => {
  const line = object({ count: integer, size: { enum: ["small", "large"] } });
  const written = {
    TypeBox: Type.Object({
      lines: Type.Array(
        Type.Object({ count: Type.Integer(), size: Type.Union([Type.Literal("small"), Type.Literal("large")]) }),
      ),
      gift: Type.Optional(Type.Boolean()),
    }),
    Zod: zodOrder,
    "Zod as draft 7": z.toJSONSchema(zodOrder, { target: "draft-7", io: "input" }),
    Valibot: toStandardJsonSchema(
      v.object({
        lines: v.array(v.object({ count: v.number(), size: v.picklist(["small", "large"]) })),
        gift: v.optional(v.boolean()),
      }),
    ),
    ArkType: type({ lines: type({ count: "number.integer", size: "'small'|'large'" }).array(), "gift?": "boolean" }),
    pydantic: {
      $defs: { Line: line },
      ...object(
        {
          lines: { type: "array", items: { $ref: "#/$defs/Line" } },
          gift: { anyOf: [{ type: "boolean" }, { type: "null" }], default: null },
        },
        ["lines"],
      ),
    },
    allOf: {
      definitions: { Line: line },
      allOf: [
        object({ lines: { type: "array", items: { allOf: [{ $ref: "#/definitions/Line" }] } } }),
        object({ gift: { type: ["boolean", "null"] } }, []),
      ],
    },
    Gemini: {
      type: "OBJECT",
      properties: { lines: { type: "ARRAY", items: line }, gift: { type: "BOOLEAN", nullable: true } },
      required: ["lines"],
    },
  };

  it.each(Object.entries(written))("is repaired alike when written in %s", (_, schema) => {
    const repair = repairerFor(schema);
    const valid = { lines: [{ count: 2, size: "small" }] };
    expect(repair(valid).arguments).toBe(valid);
    expect(repair({ Lines: '{"count":"2","size":"SMALL"}', gift: "false" })).toEqual({
      outcome: "repaired",
      name: "tool",
      arguments: { ...valid, gift: false },
      repairs: [
        { mode: "keyCaseNormalize", path: "/lines" },
        { mode: "jsonStringParse", path: "/lines" },
        { mode: "singleObjectWrap", path: "/lines" },
        { mode: "numberFromString", path: "/lines/0/count" },
        { mode: "enumCaseNormalize", path: "/lines/0/size" },
        { mode: "boolFromString", path: "/gift" },
      ],
    });
    expect(repair({ lines: [{ count: 2 }] }).message).toContain("`lines[0].size` is required");
  });
});

describe("repair reaches through", () => {
  const tree = Type.Recursive((self) => Type.Object({ n: Type.Integer(), kids: Type.Array(self) }));
  const shape = (kind, field) => object({ kind: { const: kind }, [field]: integer });
  it.each([
    [
      "a recursive TypeBox schema used twice",
      object({ a: tree, b: tree }),
      { a: { n: 1, kids: { n: "2", kids: [] } }, b: { n: 1, kids: [] } },
      { a: { n: 1, kids: [{ n: 2, kids: [] }] }, b: { n: 1, kids: [] } },
    ],
    [
      "a reference to the root",
      object({ n: integer, next: { $ref: "#" } }, []),
      { next: { next: { n: "1" } } },
      { next: { next: { n: 1 } } },
    ],
    [
      "an anchor",
      { $defs: { x: { $anchor: "n", ...integer } }, ...object({ a: { $ref: "#n" } }) },
      { a: "1" },
      { a: 1 },
    ],
    ["a draft 7 tuple", object({ a: { type: "array", items: [integer, string] } }), { a: ["1", 2] }, { a: [1, "2"] }],
    [
      "a 2020-12 tuple",
      object({ a: { type: "array", prefixItems: [string], items: integer } }),
      { a: [1, "2"] },
      { a: ["1", 2] },
    ],
    ["a map", { type: "object", additionalProperties: integer }, { a: "1" }, { a: 1 }],
    [
      "key patterns",
      { patternProperties: { "^n": integer }, additionalProperties: string },
      { n1: "1", s: 2 },
      { n1: 1, s: "2" },
    ],
    [
      "a tagged union",
      { oneOf: [shape("circle", "r"), shape("square", "side")] },
      { kind: "Square", side: "2" },
      { kind: "square", side: 2 },
    ],
    [
      "a union, by the earliest step",
      object({ a: { anyOf: [{ type: "array", items: integer }, integer] } }),
      { a: "1" },
      { a: 1 },
    ],
    [
      "a condition",
      // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
      { if: object({ on: { const: true } }), then: object({ n: integer }) },
      { on: true, n: "1" },
      { on: true, n: 1 },
    ],
    [
      "ids that are relative to one another",
      {
        $id: "https://example.com/tools/add",
        ...object({ a: { $ref: "../types/count" } }),
        $defs: { count: { $id: "/types/count", $ref: "whole" }, whole: { $id: "/types/whole", ...integer } },
      },
      { a: "1" },
      { a: 1 },
    ],
    [
      "a generic list, by its dynamic anchor",
      {
        ...object({ counts: { $ref: "counts" }, names: { $ref: "names" } }),
        $defs: {
          list: { $id: "list", type: "array", items: { $dynamicRef: "#T" }, $defs: { T: { $dynamicAnchor: "T" } } },
          counts: { $id: "counts", $ref: "list", $defs: { T: { $dynamicAnchor: "T", ...integer } } },
          names: { $id: "names", $ref: "list", $defs: { T: { $dynamicAnchor: "T", ...string } } },
        },
      },
      { counts: ["1"], names: ["1"] },
      { counts: [1], names: ["1"] },
    ],
    [
      "a TypeBox module",
      Type.Module({ Count: Type.Integer(), Input: Type.Object({ a: Type.Ref("Count") }) }).Import("Input"),
      { a: "1" },
      { a: 1 },
    ],
    ["a path type", Type.Object({ to: PathString() }), { to: "[a.md](http://a.md)" }, { to: "a.md" }],
    [
      "a list of paths",
      object({ files: { type: "array", items: string } }),
      { files: ["[a.md](https://a.md)"] },
      { files: ["a.md"] },
    ],
  ])("%s", (_, schema, sent, ran) => {
    expect(repairerFor(schema)(JSON.stringify(sent)).arguments).toEqual(ran);
  });

  it("no union that allows two readings", () => {
    const repair = repairerFor(
      object({ a: { anyOf: [object({ x: integer, y: integer }), object({ x: string, y: string })] } }),
    );
    expect(repair({ a: { x: 1, y: "2" } }).message).toContain("more than one way");
  });
});

describe("a schema as people write it", () => {
  it.each([
    ["a format, which is not asserted", { ...string, format: "uri" }, "example.com", {}],
    ["a pattern that needs no u flag", { ...string, pattern: "^[\\w-.]+$" }, "a-b", "a b"],
    ["a pattern with a lookahead", z.toJSONSchema(z.email()), "a@example.com", "a..b@example.com"],
    ["a pattern with a backreference", { ...string, pattern: "^(.)\\1$" }, "aa", "ab"],
    ["a pattern of Unicode classes", { ...string, pattern: "^\\p{L}+\\s$" }, "é\u00a0", "1 "],
    ["formats that tell a oneOf apart", { oneOf: ["date", "time"].map((format) => ({ ...string, format })) }, "1", {}],
    [
      "unique objects",
      { uniqueItems: true },
      [{ a: 1 }, { a: "1" }],
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
    ["a count of matching items", { contains: integer, maxContains: 1 }, [1, "a"], [1, 2]],
    ["unevaluated items", { allOf: [{ prefixItems: [integer] }], unevaluatedItems: false }, [1], [1, 2]],
    ["inherited names", object({ toString: integer }), { toString: 1 }, {}],
    [
      "unevaluated keys that two branches declare",
      { anyOf: [object({ email: string }), object({ phone: string })], unevaluatedProperties: false },
      { email: "a", phone: "1" },
      { email: "a", fax: "1" },
    ],
    [
      "unevaluated keys that a condition declares",
      { if: object({ a: integer }), unevaluatedProperties: false },
      { a: 1 },
      { a: "x" },
    ],
    ["a draft 4 bound", { type: "number", minimum: 0, exclusiveMinimum: true, required: true }, 1, 0],
    ["a step of cents", { type: "number", multipleOf: 0.01 }, 19.99, 19.995],
    ["nullable", { ...string, nullable: true }, null, {}],
    ["a length in characters", { ...string, minLength: 2, maxLength: 2 }, "😀😀", "😀"],
  ])("%s", (_, field, good, bad) => {
    const repair = repairerFor(object({ field }));
    expect([repair({ field: good }).outcome, repair({ field: bad }).outcome]).toEqual(["clean", "bounced"]);
  });

  it("has keywords beside a $ref that count only after draft 7", () => {
    const outcome = ($schema) =>
      repairerFor({ $schema, $defs: { integer }, ...object({ n: { $ref: "#/$defs/integer", maximum: 1 } }) })({ n: 2 })
        .outcome;
    expect(outcome("http://json-schema.org/draft-07/schema#")).toBe("clean");
    expect(outcome("https://json-schema.org/draft/2020-12/schema")).toBe("bounced");
  });

  it("is compiled again after an edit in place", () => {
    const schema = object({ a: integer });
    expect(repairerFor(schema)({ a: 1 }).outcome).toBe("clean");
    schema.properties.a = string;
    expect(repairerFor(schema)({ a: 1 }).arguments).toEqual({ a: "1" });
  });

  it("gives a Zod tool its input, with no default or transform applied", () => {
    const repair = repairerFor(
      z.object({ at: z.date().optional(), n: z.number().transform(String), m: z.number().default(1) }),
    );
    expect(repair({ n: "2" }).arguments).toEqual({ n: 2 });
  });
});

describe("a keyword that cannot be evaluated is skipped alone, with one warning", () => {
  const foreign = { pattern: "\\Ax\\z" };
  it.each([
    ["pattern \\Ax", foreign, "y"],
    ["pattern (?P", { pattern: "(?P<a>x)" }, "y"],
    ["pattern ^[[:alpha:]]", { pattern: "^[[:alpha:]]+$" }, "y"],
    ["pattern ^y{,3}", { pattern: "^y{,3}$" }, "y"],
    ["pattern xxx", { pattern: "x".repeat(5001) }, "y"],
    ["pattern \\Ax", { not: foreign }, "y"],
    ["pattern \\Ax", { oneOf: [foreign, string] }, "y"],
    // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
    ["pattern \\Ax", { if: foreign, then: false }, "y"],
    ["patternProperties (?i)", { patternProperties: { "(?i)x": integer }, additionalProperties: false }, { X: "y" }],
    ["$ref #/nowhere", { $ref: "#/nowhere" }, [1]],
    ["$ref other.json", { type: "object", $ref: "other.json", unevaluatedProperties: false }, { a: 1 }],
    ["$ref that loops", { $ref: "#/properties/field" }, "y"],
    ["type Date", { type: "Date" }, "y"],
    ["empty enum", { ...string, enum: [] }, "y"],
  ])("%s in %#", (cause, field, value) => {
    const warnings = [];
    const repair = repairerFor(object({ field, n: integer }), { onWarning: (text) => warnings.push(text) });
    expect(repair({ field: value, n: 1 }).outcome).toBe("clean");
    expect(repair({ field: value, n: "1" }).arguments).toEqual({ field: value, n: 1 });
    expect(repair({ field: value, n: "one" }).reason).toBe("invalid");
    expect(warnings).toEqual([expect.stringContaining(cause.replace("\\Ax", ""))]);
  });
});

describe("a large schema is checked whole", () => {
  const words = Array.from({ length: 5000 }, (_, n) => `w${n}`);
  const twice = (n) => ({ allOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] });
  const $defs = { ...Array.from({ length: 60 }, (_, n) => twice(n)), 60: integer };
  const eitherKey = (n) => ({ anyOf: [object({ [`a${n}`]: integer }), object({ b: integer })] });
  it.each([
    ["5,000 members", { enum: words }, "w4999", "w5000"],
    ["5,000 literals", Type.Union(words.map((word) => Type.Literal(word))), "w4999", "w5000"],
    ["5,000 branches", { anyOf: words.map((word) => object({ [word]: integer })) }, { w4999: 1 }, { w: 1 }],
    [
      "5,000 fields",
      object(Object.fromEntries(words.map((word) => [word, integer])), []),
      { w4999: 1 },
      { w4999: "x" },
    ],
    ["references that double 60 times", { $ref: "#/$defs/0" }, 1, "one"],
    ["40 unions that combine", { allOf: Array.from({ length: 40 }, (_, n) => eitherKey(n)) }, { b: 1 }, { a0: 1 }],
  ])("%s", (_, field, good, bad) => {
    const repair = repairerFor({ ...object({ field, n: integer }), $defs });
    expect(repair({ field: good, n: "1" }).arguments).toEqual({ field: good, n: 1 });
    expect(repair({ field: bad, n: 1 }).reason).toBe("invalid");
  });
});

describe("a pattern that backtracking would never finish", () => {
  const pattern = "^(\\w+ ?)*$";
  const title = `${"a".repeat(66)}!`;
  it.each([
    ["pattern", { ...string, pattern }, (text) => text],
    ["propertyNames", { propertyNames: { pattern } }, (text) => ({ [text]: 1 })],
    [
      "patternProperties",
      { patternProperties: { [pattern]: {} }, additionalProperties: false },
      (text) => ({ [text]: 1 }),
    ],
  ])("is judged in %s", (_, field, holding) => {
    const repair = repairerFor(object({ field }));
    expect(repair({ field: holding("a good title") }).outcome).toBe("clean");
    expect(repair({ field: holding(title) }).reason).toBe("invalid");
  });

  it("is given up for that call alone when it needs a lookahead, however many values there are", () => {
    const warnings = [];
    const titles = { type: "array", items: { ...string, pattern: `(?!x)${pattern}` } };
    const repair = repairerFor(object({ titles, n: integer }), { onWarning: (text) => warnings.push(text) });
    const many = Array.from({ length: 1000 }, (_, n) => title + n);
    expect(repair({ titles: many, n: "1" }).arguments).toEqual({ titles: many, n: 1 });
    expect(repair({ titles: ["x"], n: 1 }).reason).toBe("invalid");
    expect(warnings).toEqual([expect.stringContaining("took too long")]);
  });
});

it("holds a repair to such a pattern", () => {
  const repair = repairerFor(object({ titles: { type: "array", items: { ...string, pattern: "^(\\w+ ?)*$" } } }));
  const encoded = (title) => ({ titles: JSON.stringify([title]) });
  expect(repair(encoded("a good title")).arguments).toEqual({ titles: ["a good title"] });
  expect(repair(encoded(`${"a".repeat(66)}!`)).reason).toBe("invalid");
});

it("skips the patterns that it has no time to read, and checks the rest of the schema", () => {
  const costly = (n) => [`text${n}`, { ...string, pattern: "[\\p{L}\\p{N}]".repeat(300) + n }];
  const fields = Object.fromEntries(Array.from({ length: 180 }, (_, n) => costly(n)));
  const warnings = [];
  const repair = repairerFor(object({ ...fields, n: integer }, ["n"]), { onWarning: (text) => warnings.push(text) });
  expect([repair({ n: "1" }).arguments, repair({ n: "one" }).reason]).toEqual([{ n: 1 }, "invalid"]);
  expect(warnings).toEqual([expect.stringContaining("checked without it: pattern")]);
});

it.each(["email", "uri", "regex", "date-time"])("runs no matcher for the format %s", (format) => {
  const text = `${"(a".repeat(500_000)}!`;
  const repair = repairerFor(object({ text: { ...string, format }, n: integer }));
  expect(repair({ text, n: "1" }).arguments).toEqual({ text, n: 1 });
});

it("repairs towards one of 50,000 members, and refuses by name a call that asks for that 20,000 times", () => {
  const members = Array.from({ length: 50_000 }, (_, n) => `word${n}`);
  const repair = repairerFor(object({ list: { type: "array", items: { enum: members } } }));
  expect(repair({ list: ["WORD49999"] }).arguments).toEqual({ list: ["word49999"] });
  expect(repair({ list: members }).outcome).toBe("clean");
  expect(repair({ list: Array(20_000).fill("WORD1") }).reason).toBe("over-limit");
});

it("finds a repeat that a repair makes", () => {
  const repair = repairerFor(object({ ids: { type: "array", items: integer, uniqueItems: true } }));
  const ids = Array.from({ length: 20_000 }, (_, id) => id);
  expect(repair({ ids: [...ids, "20000"] }).arguments).toEqual({ ids: [...ids, 20_000] });
  expect(repair({ ids: [...ids, "7"] }).reason).toBe("invalid");
});

it("finds one repeat among 100,000 objects", () => {
  const repair = repairerFor(object({ rows: { type: "array", uniqueItems: true } }));
  const rows = Array.from({ length: 100_000 }, (_, id) => ({ id }));
  expect([repair({ rows }).outcome, repair({ rows: [...rows, { id: 7 }] }).reason]).toEqual(["clean", "invalid"]);
});

it("refuses by name a call whose check would take too much work, and judges the next one", () => {
  const allOf = Array.from({ length: 2000 }, (_, n) => ({ contains: { minimum: -n } }));
  const repair = repairerFor(object({ list: { type: "array", allOf } }));
  expect(repair({ list: Array(100_000).fill(1) }).reason).toBe("over-limit");
  expect(repair({ list: [1] }).outcome).toBe("clean");
});

describe("a schema that cannot be used lets calls through with one warning", () => {
  const circular = object({});
  circular.properties.self = circular;
  it.each([
    ["circular", circular],
    ["schema limit of 1 MiB", { description: "x".repeat(2 ** 20) }],
    ["offers no JSON Schema", zodMini.object({ n: zodMini.number() })],
  ])("%s", (cause, schema) => {
    const warnings = [];
    const repair = repairerFor(schema, { onWarning: (text) => warnings.push(text) });
    const sent = { n: "1" };
    expect(repair(sent).arguments).toBe(sent);
    expect(repair('{"n":"1').reason).toBe("cut-off");
    expect(warnings).toEqual([expect.stringContaining(cause)]);
  });
});

it("warns once of an option that names no field", () => {
  const warnings = [];
  const toolOptions = { tool: { aliases: { nr: "Ticket" }, clamp: ["ticket"] } };
  const repair = repairerFor(object({ ticket: integer }), { toolOptions, onWarning: (text) => warnings.push(text) });
  expect([repair({ nr: 1 }).outcome, repair({ ticket: 1 }).outcome]).toEqual(["bounced", "clean"]);
  expect(warnings).toEqual([expect.stringContaining('the field "Ticket"')]);
});

it("refuses a malformed tool list at once", () => {
  expect(() => createRepairer([{ name: "a", parameters: {} }])).toThrow("Tool 1 must be { name, inputSchema }");
  expect(() =>
    createRepairer([
      { name: "a", inputSchema: {} },
      { name: "a", inputSchema: {} },
    ]),
  ).toThrow('Two tools are called "a"');
});
