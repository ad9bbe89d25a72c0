import { describe, expect, it } from "vitest";
import { object, repairerFor } from "./helpers.js";

const integer = { type: "integer" };
const string = { type: "string" };

describe.each(["anyOf", "oneOf"])("a recursive %s whose tag comes last", (union) => {
  const branch = (tag) =>
    object({ children: { type: "array", items: { $ref: "#/$defs/node" } }, size: integer, type: { const: tag } });
  const repair = repairerFor({
    ...object({ root: { $ref: "#/$defs/node" } }),
    $defs: { node: { [union]: ["row", "column", "card"].map(branch) } },
  });
  function tree(size, depth = 40) {
    return depth === 0
      ? { children: [], size, type: "card" }
      : { children: [tree(size, depth - 1)], size: 1, type: "card" };
  }

  it("is passed, repaired and bounced at a depth where trying every branch would never end", () => {
    expect(repair({ root: tree(2) }).outcome).toBe("clean");
    expect(repair({ root: tree("2") }).arguments).toEqual({ root: tree(2) });
    expect(repair({ root: tree("two") }).message).toContain('expected integer, got the string "two"');
  });

  it("follows a tag in the wrong case", () => {
    expect(repair({ root: { ...tree("2", 0), type: "Card" } }).arguments).toEqual({ root: tree(2, 0) });
  });

  it("lists every tag when the tag is wrong or missing", () => {
    for (const type of ["grid", undefined]) {
      const { message } = repair(JSON.stringify({ root: { ...tree(2, 0), type } }));
      expect(message).toMatch(/`root.type`.*"row" \| "column" \| "card"/);
    }
  });
});

describe.each(["anyOf", "oneOf"])("a recursive %s with no tag", (union) => {
  const branch = (key) => object({ next: { $ref: "#/$defs/node" }, [key]: integer }, [key]);
  const repair = repairerFor({
    ...object({ root: { $ref: "#/$defs/node" } }),
    $defs: { node: { [union]: ["a", "b", "c"].map(branch) } },
  });
  const chain = (c, depth = 40) => (depth === 0 ? { c } : { next: chain(c, depth - 1), c: 1 });

  it("is passed, repaired and bounced 40 deep", () => {
    expect(repair({ root: chain(2) }).outcome).toBe("clean");
    expect(repair({ root: chain("2") }).arguments).toEqual({ root: chain(2) });
    expect(repair({ root: chain("two") }).reason).toBe("invalid");
  });

  it("reports a repair at each place where one object stands", () => {
    const twice = repairerFor(
      object({ list: { type: "array", items: { [union]: [object({ a: integer }), string] } } }),
    );
    const item = { a: "1" };
    expect(twice({ list: [item, item] }).repairs.map(({ path }) => path)).toEqual(["/list/0/a", "/list/1/a"]);
  });
});

it("names every branch when a value fits none", () => {
  const repair = repairerFor(object({ count: { anyOf: [integer, { const: "all" }] } }));
  expect(repair({ count: "some" }).message).toContain('the allowed values are integer | "all"');
});

it("bounces an object that fits two members of a oneOf", () => {
  const repair = repairerFor(object({ by: { oneOf: [object({ id: string }), object({ name: string })] } }));
  expect(repair({ by: { id: "1", name: "a" } }).message).toContain("more than one way");
});
