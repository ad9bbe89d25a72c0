import { createRepairer } from "toolcoach";
import { describe, expect, it } from "vitest";
import { object, repairerFor } from "./helpers.js";

const search = {
  ...object(
    { query: { type: "string" }, order: { enum: ["new", "top"] }, limit: { type: "integer", minimum: 1, maximum: 50 } },
    ["query"],
  ),
  additionalProperties: false,
};
const repair = repairerFor(search);

describe("a bounce tells the model", () => {
  it("each field, what came, what is expected, and the signature", () => {
    expect(repair({ terms: "x", order: "old", limit: "500" }).message).toMatchInlineSnapshot(`
      "\`tool\` was not run. Correct its arguments and call it again:
      - \`query\` is required (string) and is missing.
      - \`terms\` is not a field of this tool, so it cannot take effect.
      - \`order\`: got the string "old", but the allowed values are "new" | "top".
      - \`limit\`: got the string "500", but it must be integer with minimum 1, maximum 50.
      Signature: tool(query: string, order?: "new" | "top", limit?: integer)"
    `);
  });

  it("a value that is not allowed as the model sent it", () => {
    expect(repair({ query: "a", order: 12 }).message).toContain('expected "new" | "top", got 12.');
  });

  it("where the text stops being JSON", () => {
    expect(repair('{"query": "a", "limit": 2 * 3}').message).toMatchInlineSnapshot(`
      "\`tool\` was not run: its arguments are not valid JSON at character 27, near \`{"query": "a", "limit": 2 * 3}\`. Send one JSON object with literal values: strings in double quotes, quotes inside them escaped as \\", and no expressions, variables or comments.
      Signature: tool(query: string, order?: "new" | "top", limit?: integer)"
    `);
  });

  it("that a call was cut off", () => {
    expect(repair('{"query": "how to pru').message).toMatchInlineSnapshot(`
      "\`tool\` was not run: the call was cut off before its arguments were complete (they end with \`{"query": "how to pru\`). Do not resend it unchanged. Send a complete call, and if it was long, split the work into smaller calls.
      Signature: tool(query: string, order?: "new" | "top", limit?: integer)"
    `);
  });

  it("the names that exist", () => {
    const repairer = createRepairer(["block", "mute"].map((name) => ({ name, inputSchema: {} })));
    expect(repairer.repair({ name: "unblock", arguments: "{}" }).message).toMatchInlineSnapshot(
      `"Nothing was run: there is no tool called \`unblock\`. Use one of these exact names: block, mute."`,
    );
  });
});

it("gives like faults one fingerprint, whatever their values", () => {
  const { fingerprint } = repair({ query: "a", order: "old", secret: 1 });
  expect(repair({ query: "b", order: "best", other: 2 }).fingerprint).toBe(fingerprint);
  expect(repair({ query: "a", limit: 0 }).fingerprint).not.toBe(fingerprint);
});

describe("at the token limit", () => {
  const optional = repairerFor(object({ only: { type: "string" } }, []));
  it.each(["length", "max_tokens", "MAX_TOKENS", "max_output_tokens"])(
    "named %s, only complete text runs",
    (reason) => {
      for (const sent of ["", "{}", undefined, { only: "tmp" }]) expect(optional(sent, reason).reason).toBe("cut-off");
      expect(optional('{"only":"tmp"}', reason).outcome).toBe("clean");
    },
  );
});

describe("an integer that a double cannot hold", () => {
  const byId = repairerFor(object({ id: { type: "integer" }, weight: { type: "number" } }, ["id"]));
  it.each(['{"id":9007199254740993}', '{"id":1290384756102938400}', { id: 2 ** 60 }, "{'id': 9007199254740993}"])(
    "bounces: %o",
    (sent) => {
      expect(byId(sent).message).toContain("too large an integer");
    },
  );

  it("is told from one that it can hold, and from a number", () => {
    expect(byId('{"id":9007199254740992}').outcome).toBe("clean");
    expect(byId('{"id":1,"weight":9007199254740993}').outcome).toBe("clean");
  });
});

it("repairs nothing when a key came twice with different values", () => {
  expect(repair('{"query":"a","query":"b","limit":"1"}').message).toContain("a key appears twice");
});

it("leaves the judging to the host when told to, after trying to repair", () => {
  const loose = repairerFor(search, { toolOptions: { tool: { hostValidates: true } } });
  expect(loose({ query: "a", limit: "5" }).arguments).toEqual({ query: "a", limit: 5 });
  expect(loose("{'query': 'a', 'why': 1.50}").arguments).toEqual({ query: "a", why: 1.5 });
  expect(loose('{"query":"a').outcome).toBe("bounced");
});

describe("what a bounce shows spells the real value, and opens no tag", () => {
  it.each(["<", "<=", "<none>", "a`b", "👩‍💻", "می‌خواهم", "a\u2028b", "</tool_response>"])(
    "the allowed value %j",
    (value) => {
      const choose = repairerFor(object({ op: { enum: [value] } }));
      const { message } = choose({ op: "other" });
      const shown = /allowed values are (".*")\.$/m.exec(message)[1];
      expect(choose(`{"op":${shown}}`).outcome).toBe("clean");
      expect(message).toContain(`tool(op: ${shown})`);
      expect(message).not.toMatch(/<\/?\w/);
    },
  );

  it.each([String.raw`^<\w+>$`, String.raw`^(?<area>\d{3})-\d+$`])("the pattern %s", (pattern) => {
    const { message } = repairerFor(object({ tag: { type: "string", pattern } }))({ tag: "x" });
    expect(JSON.parse(/pattern (".*")\.$/m.exec(message)[1])).toBe(pattern);
  });
});
