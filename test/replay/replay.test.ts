import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { tools } from "../text/tools.js";
import { answersTo, file, folder, jsonLines, parseLines, toolcoach } from "./run.js";

const record = (args, rest = {}) => ({ tools, call: { name: "open_note", arguments: args }, ...rest });
const clean = record('{"path":"a.md"}');
const repaired = record('{"path":"a.md","lines":"5"}');
const bounced = record('{"lines":5}');
const outcomes = (answers) => answers.map(({ outcome }) => outcome);
const [{ name, inputSchema }] = tools;

describe("records", () => {
  it("are answered in order, with their ids", () => {
    const text = { tools, text: "[open_note(path='b.md'), open_note()]" };
    expect(answersTo([clean, repaired, bounced, text].map((one, id) => ({ ...one, id })))).toMatchObject([
      { id: 0, outcome: "clean", name, arguments: { path: "a.md" }, repairs: [] },
      { id: 1, outcome: "repaired", arguments: { lines: 5 }, repairs: [{ mode: "numberFromString", path: "/lines" }] },
      { id: 2, outcome: "bounced", message: expect.stringContaining("path") },
      { id: 3, calls: [{ name, arguments: { path: "b.md" } }] },
    ]);
  });

  it("keep the digits of a large integer", () => {
    const { stdout } = toolcoach(
      ["replay", "-", "--json"],
      jsonLines([record('{"path":"a","lines":12345678901234567891}')]),
    );
    expect(stdout).toContain("12345678901234567891");
  });

  it("are the same with a BOM, CRLF, blank lines and no last line break", () => {
    const saved = `\ufeff${JSON.stringify(clean)}\r\n\r\n  \r\n${JSON.stringify(repaired)}`;
    expect(parseLines(toolcoach(["replay", file("windows.jsonl", saved), "--json"]).stdout)).toEqual(
      answersTo([clean, repaired]),
    );
  });

  it("go on after a bad line, which is reported by its number", () => {
    const input = `{"secret": hunter2\n\n${jsonLines([{ id: "x", tools }, [], { call: clean.call }, { ...clean, tools: ["t9"] }, clean])}`;
    const { stdout, stderr, status } = toolcoach(["replay", "-", "--json"], input);
    expect(parseLines(stdout).map((answer) => answer.line ?? answer.outcome)).toEqual([1, 3, 4, 5, 6, "clean"]);
    expect(stderr).toMatch(/line 1: it is not valid JSON.*line 5: .*--tools.*5 lines could not be replayed/s);
    expect(stdout + stderr).not.toContain("hunter2");
    expect(status).toBe(1);
  });

  it.each([
    ["indented JSON", () => file("indented.json", JSON.stringify([clean], null, 2)), "jq -c"],
    ["UTF-16", () => file("wide.jsonl", Buffer.from(`\ufeff${jsonLines([clean])}`, "utf16le")), "UTF-16"],
    ["CR line ends", () => file("cr.jsonl", jsonLines([clean, clean]).replaceAll("\n", "\r")), "CR alone"],
    ["a missing file", () => join(folder, "absent.jsonl"), "Cannot read"],
  ])("are refused with the cause: %s", (_title, path, cause) => {
    expect(toolcoach(["replay", path()])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  });
});

describe("--tools", () => {
  it.each([
    ["JSON Lines", jsonLines(tools)],
    [
      "an OpenAI Chat list",
      JSON.stringify([{ type: "function", function: { name, parameters: inputSchema } }], null, 2),
    ],
    ["an OpenAI Responses list", JSON.stringify([{ type: "function", name, parameters: inputSchema }])],
    ["an Anthropic list", `\ufeff${JSON.stringify([{ name, input_schema: inputSchema }])}`],
    ["an MCP response", JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools } }, null, 2)],
  ])("takes %s", (_title, content) => {
    expect(outcomes(answersTo([{ call: repaired.call }], "--tools", file("tools.json", content)))).toEqual([
      "repaired",
    ]);
  });

  it("tells tools of one name apart by id", () => {
    const loose = { id: "loose", name, inputSchema: { type: "object" } };
    const path = file("ids.jsonl", jsonLines([{ id: "strict", name, inputSchema }, loose]));
    const records = ["strict", "loose"].map((id) => ({ ...repaired, tools: [id] }));
    expect(outcomes(answersTo(records, "--tools", path))).toEqual(["repaired", "clean"]);
  });
});

describe("request bodies", () => {
  const user = (content) => ({ role: "user", content });
  const chatCall = (id, args) => ({ id, type: "function", function: { name, arguments: JSON.stringify(args) } });
  const shapes = {
    "OpenAI Chat": (opening, calls) => ({
      tools: [{ type: "function", function: { name, parameters: inputSchema } }],
      messages: [
        user(opening),
        ...calls.map(([id, args]) => ({ role: "assistant", tool_calls: [chatCall(id, args)] })),
      ],
    }),
    "OpenAI Responses, in a batch file": (opening, calls) => ({
      body: {
        tools: [{ type: "web_search" }, { type: "function", name, parameters: inputSchema }],
        input: [
          user(opening),
          ...calls.map(([id, args]) => ({ type: "function_call", call_id: id, ...chatCall(id, args).function })),
        ],
      },
    }),
    Anthropic: (opening, calls) => ({
      tools: [{ name, input_schema: inputSchema }],
      messages: [
        user(opening),
        ...calls.map(([id, input]) => ({ role: "assistant", content: [{ type: "tool_use", id, name, input }] })),
      ],
    }),
  };

  it.each(Object.entries(shapes))("count a call once, however often it is repeated: %s", (_title, body) => {
    const first = ["call_0", { path: "a", lines: "5" }];
    const second = [`call_${"r".repeat(24)}`, { path: "b" }];
    const log = [
      body("Hi", []),
      body("Hi", [first]),
      body("Hi", [first, second]),
      body("Bye", [first]),
      body("Trimmed", [second]),
    ];
    expect(answersTo(log).map(({ results }) => outcomes(results))).toEqual([
      [],
      ["repaired"],
      ["clean"],
      ["repaired"],
      [],
    ]);
  });

  it("show calls that were written as text", () => {
    const messages = [user("Hi"), { role: "assistant", content: "<tool_call>sync</tool_call>" }];
    expect(answersTo([{ tools, messages }])).toMatchObject([{ results: [{ name: "sync" }] }]);
  });
});

describe("the summary", () => {
  it("gives totals, models, modes and what still bounces", () => {
    const records = [clean, repaired, bounced, record('{"lines":9}')].map((one) => ({ ...one, model: "small" }));
    const { stdout } = toolcoach(["replay", "-"], jsonLines(records));
    expect(stdout).toContain("Replayed 4 calls from 4 lines: 1 (25.0%) clean, 1 (25.0%) repaired, 2 (50.0%) bounced.");
    expect(stdout).toMatch(/^small +4 .* numberFromString$/m);
    expect(stdout).toMatch(/^numberFromString +1 +small$/m);
    expect(stdout).toMatch(/ 2 +3 +open_note \/path: missing/);
  });

  it("prints names as text", () => {
    const { stdout } = toolcoach(
      ["replay", "-"],
      jsonLines([
        { ...repaired, model: "a\u001b[2J\nb" },
        { ...clean, model: "__proto__" },
      ]),
    );
    expect(stdout).toMatch(/^a \[2J b +1 /m);
    expect(stdout).toMatch(/^__proto__ +1 /m);
  });

  it("says when there was nothing", () => {
    expect(toolcoach(["replay", "-"])).toMatchObject({ status: 0, stdout: "No calls were found in 0 lines.\n" });
  });
});

describe("--fixtures", () => {
  it("writes each shape once, with no value, so that it bounces again in the same way", () => {
    const records = [
      record('{"lines":73519}'),
      record('{"lines":8}'),
      record('{"path":["hunter2","hunter3"],"hunter4":{"hunter5":73519}}'),
      record('{"path":"hunter6'),
      record("{path: hunter7: é}"),
      { tools, call: { name: "hunter8", arguments: "{}" } },
    ];
    const path = file("fixtures.jsonl", "an older run\n".repeat(1000));
    const fingerprints = answersTo(records, "--fixtures", path).map(({ fingerprint }) => fingerprint);
    const written = readFileSync(path, "utf8");
    expect(written).not.toMatch(/hunter|73519|é/);
    expect(parseLines(written).map(({ count }) => count)).toEqual([2, 1, 1, 1, 1]);
    expect(answersTo(parseLines(written)).map(({ fingerprint }) => fingerprint)).toEqual([...new Set(fingerprints)]);
  });

  it("never overwrites the input", () => {
    const path = file("input.jsonl", jsonLines([bounced]));
    expect(toolcoach(["replay", path, "--fixtures", path]).stderr).toContain("would overwrite");
    expect(readFileSync(path, "utf8")).toBe(jsonLines([bounced]));
  });
});

describe("the store", () => {
  const traffic = jsonLines([repaired, repaired, repaired, clean, bounced].map((one) => ({ ...one, model: "small" })));

  it("is left alone without --learn", () => {
    const store = join(folder, "untouched");
    expect(toolcoach(["replay", "-", "--store", store], traffic).status).toBe(0);
    expect(existsSync(store)).toBe(false);
  });

  it.each([
    ["cannot be written", ["--store", join(file("plain", ""), "inner")], /ENOTDIR.*did not take all/s],
    ["is turned off", ["--config", file("off.json", '{"enabled": false}')], /turned off/],
  ])("fails --learn when it %s", (_, flags, cause) => {
    const { status, stdout, stderr } = toolcoach(["replay", "-", "--learn", ...flags], traffic);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(cause) });
    expect(stdout).not.toContain("counted in the store");
  });

  it("is not taken for a file", () => {
    expect(toolcoach(["health", "--store", file("store.json", "{}")]).stderr).toMatch(/is a folder, and .* is a file/);
  });

  it("gains counts, a rule and a log that replays, with --learn", () => {
    const store = join(folder, "learnt");
    toolcoach(["replay", "-", "--learn", "--store", store], traffic);
    const health = () => JSON.parse(toolcoach(["health", "--json", "--store", store]).stdout).models;
    expect(health()).toMatchObject([{ model: "small", calls: 5, clean: 1, repaired: 3, bounced: 1 }]);
    expect(health()[0].modes).toContainEqual(expect.objectContaining({ mode: "numberFromString", rule: "active" }));

    const { stdout } = toolcoach(["replay", join(store, "events.jsonl"), "--learn", "--store", store]);
    expect(stdout).toContain("0 clean, 3 repaired, 1 bounced");
    expect(health()).toMatchObject([{ calls: 5 }]);
  });
});

it("names a line that is not UTF-8 instead of running other characters, and goes on", () => {
  const tools = [{ name: "read", inputSchema: { type: "object" } }];
  const line = jsonLines([{ tools, call: { name: "read", arguments: '{"path": "café"}' } }]);
  const mixed = file("latin1.jsonl", Buffer.concat([Buffer.from(line, "latin1"), Buffer.from(line)]));
  expect(parseLines(toolcoach(["replay", mixed, "--json"]).stdout)).toMatchObject([
    { line: 1, error: expect.stringContaining("not UTF-8") },
    { arguments: { path: "café" } },
  ]);
  expect(toolcoach(["replay", "-", "--tools", mixed]).stderr).toMatch(/Line 1 of .* is not UTF-8/);
});
