import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { deepFreeze, oracleFor, repairerFor } from "../repair/helpers.js";
import { dice, mixedCall, noise, plainCall, roller, runs } from "./arbitraries.js";
import { corrupted, mangled, python, written } from "./corruptions.js";

const holds = (title, ...parts) => it(title, { timeout: 0 }, () => fc.assert(fc.property(...parts), runs));

function expectValidOrBounced(schema, sent) {
  const repair = repairerFor(schema);
  const result = repair(sent);
  if (result.outcome === "bounced") return expect(result.message).toContain("was not run");
  expect(oracleFor(schema)(result.arguments)).toBe(true);
  expect(repair(JSON.stringify(result.arguments))).toMatchObject({ outcome: "clean" });
}

holds("a valid call comes back identical", mixedCall, ({ schema, args }) => {
  fc.pre(oracleFor(schema)(args));
  const repair = repairerFor(deepFreeze(schema));
  expect(repair(deepFreeze(args)).arguments).toBe(args);
  expect(repair(JSON.stringify(args))).toEqual({ outcome: "clean", name: "tool", arguments: args, repairs: [] });
});

holds("a result is valid and final, or bounced", mixedCall, dice, ({ schema, args }, throws) => {
  const roll = roller(throws);
  const sent = deepFreeze(mangled(args, roll));
  expectValidOrBounced(schema, typeof sent === "string" || roll(2) === 0 ? written(sent, roll) : sent);
});

holds("known corruptions, several at once, are undone exactly", plainCall, dice, ({ schema, args }, throws) => {
  const roll = roller(throws);
  const sent = corrupted(args, schema, roll);
  const isWrapped = roll(4) === 0 && Object.keys(args).length > 0;
  expect(repairerFor(schema)(written(isWrapped ? { arguments: sent } : sent, roll)).arguments).toEqual(args);
});

holds("no text that is cut short runs", mixedCall, fc.boolean(), ({ schema, args }, isPython) => {
  const repair = repairerFor(schema);
  const text = isPython ? python(args) : JSON.stringify(args);
  for (let end = 1; end < text.length; end++) expect(repair(text.slice(0, end), "stop").reason).toBe("cut-off");
});

holds(
  "nothing throws on noise, alone or spliced into a call",
  mixedCall,
  noise,
  fc.nat(),
  ({ schema, args }, junk, at) => {
    const text = JSON.stringify(args);
    expectValidOrBounced(schema, junk);
    expectValidOrBounced(schema, text.slice(0, at % text.length) + junk.slice(0, 3) + text.slice(at % text.length));
  },
);

it("gives the same results with code generation disabled", { timeout: 0 }, () => {
  const calls = fc
    .sample(fc.tuple(mixedCall, dice.map(roller)), runs)
    .map(([{ schema, args }, roll]) => [schema, written(mangled(args, roll), roll)]);
  const script = `
    import { json } from "node:stream/consumers";
    import { createRepairer } from "toolcoach";
    const repair = ([inputSchema, text]) => createRepairer([{ name: "tool", inputSchema }]).repair({ name: "tool", arguments: text });
    console.log(JSON.stringify((await json(process.stdin)).map(repair)));`;
  const flags = ["--disallow-code-generation-from-strings", "--input-type=module", "--eval", script];
  const output = execFileSync(process.execPath, flags, {
    input: JSON.stringify(calls),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  expect(JSON.parse(output)).toEqual(calls.map(([schema, text]) => repairerFor(schema)(text)));
});
