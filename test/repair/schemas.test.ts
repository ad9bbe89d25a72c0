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
    ["a dangling reference", object({ a: { $ref: "#/nowhere" }, n: integer }), { a: [1], n: "1" }, { a: [1], n: 1 }],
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
    ["a pattern in Python's syntax", { ...string, pattern: "(?P<a>x)" }, "y", {}],
    ["a draft 4 bound", { type: "number", minimum: 0, exclusiveMinimum: true, required: true }, 1, 0],
    ["a step of cents", { type: "number", multipleOf: 0.01 }, 19.99, 19.995],
    ["nullable", { ...string, nullable: true }, null, {}],
    ["a length in characters", { ...string, minLength: 2, maxLength: 2 }, "😀😀", "😀"],
  ])("%s", (_, field, good, bad) => {
    const repair = repairerFor(object({ field }));
    expect([repair({ field: good }).outcome, repair({ field: bad }).outcome]).toEqual(["clean", "bounced"]);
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

describe("a schema that cannot be used lets calls through with one warning", () => {
  const circular = object({});
  circular.properties.self = circular;
  const doubling = Array.from({ length: 60 }, (_, n) => ({
    allOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }],
  }));
  it.each([
    ["references loop", { $ref: "#" }],
    ["references loop or multiply", { $defs: { ...doubling }, $ref: "#/$defs/0" }],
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
