import { describe, expect, it } from "vitest";
import { object, repairerFor } from "./helpers.js";

const string = { type: "string" };
const fields = {
  path: string,
  depth: { type: "integer" },
  dryRun: { type: "boolean" },
  exclude: { type: "array", items: string },
};
const repair = repairerFor(object(fields, ["path"]));

describe("a call that is repaired leaves no known field where the tool would ignore it", () => {
  it.each([
    ['"exclude[0]":"keep"', { exclude: ["keep"] }],
    ['"excludes":["keep"]', { exclude: ["keep"] }],
  ])("%s", (entry, settled) => {
    expect(repair(`{"path":"a","depth":"1",${entry}}`).arguments).toEqual({ path: "a", depth: 1, ...settled });
    expect(repair(`{"path":"a",${entry},}`).arguments).toEqual({ path: "a", ...settled });
    expect(repair(`{"path":"a",${entry}}`).outcome).toBe("clean");
  });

  it.each(['"arguments":{"dryRun":true}', '"reason":"asked"', '"append":false'])("bounces for %s", (entry) => {
    expect(repair(`{"path":"a","depth":"1",${entry}}`).message).toContain("is not a field of this tool");
    expect(repair(`{"path":"a",${entry},}`).message).toContain("is not a field of this tool");
    expect(repair(`{"path":"a",${entry}}`).outcome).toBe("clean");
  });

  it("bounces when a field comes twice", () => {
    expect(repair('{"path":"a","dryRun":null,"dry_run":true}').message).toContain("Send each field once");
  });

  it.each([
    ['{"path":"a","dry_run":true,"DryRun":false}', "spellings of one field"],
    ['{"arguments":"{\\"path\\":\\"a"}', "inside the wrapper is cut off"],
    ['{"name":"other","arguments":{"path":"a"}}', "call that tool itself"],
    ['{"type":"object","properties":{"path":{"type":"string"}}}', "This is the schema"],
    ['{"exclude[1]":"a"}', "skip an index"],
  ])("says why the keys of %s are in doubt", (sent, cause) => {
    expect(repair(sent).message).toContain(cause);
  });

  it("bounces an integer that would lose digits, under any key", () => {
    expect(repair('{"path":"a","depth":"1","id":12345678901234567891}').message).toContain("too large an integer");
  });
});

it("takes a key that only a condition declares for a declared one", () => {
  const conditional = {
    ...object({ kind: string, text: string, size: { type: "integer" } }, ["kind"]),
    if: object({ kind: { const: "mail" } }),
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword
    then: object({ body: string }, []),
  };
  const sent = { kind: "mail", body: "a", size: 1 };
  expect(repairerFor(conditional)({ ...sent, size: "1" }).arguments).toEqual(sent);
  expect(repairerFor({ ...conditional, unevaluatedProperties: false })(sent).arguments).toBe(sent);
});

it("takes arguments that come to nothing at the token limit for cut off", () => {
  const optional = repairerFor(object(fields, []));
  for (const sent of ["{}", "[{}]", '"{}"', '{"path":null}']) expect(optional(sent, "length").reason).toBe("cut-off");
});
