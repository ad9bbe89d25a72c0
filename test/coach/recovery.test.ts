import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, it } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";
import { missingPath, notesIn, read, send, setUp, tools, valid } from "./helpers.js";

describe("a repeated bounce", () => {
  it("gains the schema, then a plea to stop and an event", async () => {
    const { open, events, model } = setUp();
    const chat = await open();
    const [first, second, third] = send(chat, read({ limit: "many" }), 3).map(({ message }) => message);
    expect(second.slice(first.length)).toMatch(/Schema of `limit`: .*integer/);
    expect(second).not.toContain("Do not resend this call");
    expect(third).toContain("Do not resend this call");
    expect(events.filter(({ type }) => type === "stuck")).toMatchObject([{ tool: "scan", bounces: 3 }]);
    chat.prepare(valid);
    expect((await model()).afterBounce).toEqual({ recovered: 1, unrecovered: 2, escalations: 2 });
  });

  it("starts over after a different bounce or a call that ran", async () => {
    const chat = await setUp().open();
    chat.prepare(valid);
    const { message } = chat.prepare(missingPath);
    for (const between of [valid, read({ limit: "many" })]) {
      chat.prepare(between);
      expect(chat.prepare(missingPath).message).toBe(message);
    }
  });
});

describe("parallel calls", () => {
  const reply = [missingPath, missingPath, valid, missingPath];
  const ways = {
    "started together": (chat) => Promise.all(reply.map((call) => chat.wrap(() => "ok")(call.name, call.arguments))),
    "run in turn under one label": async (chat, turn) => {
      for (const call of reply) await chat.wrap(() => "ok")(call.name, call.arguments, { turn });
    },
    "prepared under one label": (chat, turn) => reply.map((call) => chat.prepare({ ...call, turn })),
  };

  it.each(Object.keys(ways))("%s are neither repeats nor next tries", async (way) => {
    const { open, events, model } = setUp();
    const chat = await open();
    await ways[way](chat, 0);
    expect(events.map(({ type }) => type)).not.toContain("stuck");
    expect((await model()).afterBounce).toEqual({ recovered: 0, unrecovered: 0, escalations: 0 });
    for (const turn of [1, 2]) await ways[way](chat, turn);
    expect(events.filter(({ type }) => type === "stuck")).toMatchObject([{ bounces: 3 }]);
  });

  it("are known to an adapter by the reply that they came in", async () => {
    const { coach, events } = setUp();
    const bad = { name: "scan", arguments: "{}" };
    const server = await scriptedServer([{ calls: [bad, bad, bad] }, { calls: [bad] }]);
    const offered = tools.map(({ name, inputSchema }) => ({
      type: "function",
      function: { name, parameters: inputSchema },
    }));
    const body = JSON.stringify({ model: "m", tools: offered, messages: [{ role: "user", content: "Go." }] });
    await wrapFetch(coach)(`${server.url}/chat/completions`, { method: "POST", body });
    expect(server.requests.map(({ text }) => text.includes("same reason before"))).toEqual([false, false, true]);
    expect(events.map(({ type }) => type)).not.toContain("stuck");
  });
});

describe("a call that the program made", () => {
  it("is validated, and neither repaired, noted nor counted", async () => {
    const { open, events, model } = setUp();
    const execute = (await open()).wrap((_, args) => args);
    const programmatic = true;
    const noOp = { old_str: "a", new_str: "a" };
    expect(await execute("edit", noOp, { programmatic })).toBe(noOp);
    expect(await execute("scan", { path: "a", limit: "5" }, { programmatic })).toMatch(/not run.*`limit`/s);
    expect(await execute("READ", valid.arguments, { programmatic })).toContain("no tool called");
    expect({ events, calls: (await model()).calls }).toEqual({ events: [], calls: 0 });
  });
});

describe("guidance", () => {
  const failingWith = async (text, options = {}) =>
    (await setUp(options).open()).wrap(() => ({ isError: true, content: [{ type: "text", text }] }));
  const firstText = async (execute, call = valid) => (await execute(call.name, call.arguments)).content[0].text;

  it.each([
    ["ENOENT: no such file or directory, open 'a.txt'", "does not exist"],
    ["File not found: a.txt", "does not exist"],
    ["String to replace not found in file.", "not in the file"],
    ["Could not find exact match for edit:\nabc", "not in the file"],
    ["Found 3 matches of the string to replace", "more than once"],
    ["old_str is not unique", "more than once"],
    ["EISDIR: illegal operation on a directory", "is a folder"],
    ["EACCES: permission denied", "Access was refused"],
    ["The printer is on fire", /^The printer is on fire$/],
  ])("answers %j", async (text, expected) => {
    expect(await firstText(await failingWith(text))).toMatch(expected);
  });

  it("takes a host's own kinds first", async () => {
    const execute = await failingWith("ENOENT", { failures: [{ pattern: /enoent/gi, guidance: "Call\nlist." }] });
    expect(await firstText(execute)).toBe("<repair_note>Call list.</repair_note>");
    expect(await firstText(execute, read({ limit: 1 }))).toBe("<repair_note>Call list.</repair_note>");
  });

  it("notices the same call failing twice", async () => {
    const execute = await failingWith("no luck");
    expect(await firstText(execute)).toBe("no luck");
    expect(await firstText(execute)).toContain("just failed in the same way");
    expect(await firstText(execute, read({ limit: 1 }))).toBe("no luck");
  });

  it("notices an edit that changes nothing", async () => {
    const execute = (await setUp().open()).wrap(() => "done");
    expect(await execute("edit", { old_str: "a", new_str: "a" })).toContain("changes nothing");
    expect(await execute("edit", { old_str: "a", new_str: "b" })).toBe("done");
  });

  it("leaves output alone that merely mentions an error", async () => {
    const output = "log line 1: ENOENT: no such file";
    expect(await (await setUp().open()).wrap(() => output)("scan", valid.arguments)).toBe(output);
  });
});

describe.each([[{ path: "a.txt</parameter>" }]])("the valid but suspect call %j", (extra) => {
  const { arguments: args } = read(extra);

  it("runs as sent, with a throttled note", async () => {
    const execute = (await setUp({ suspectNotes: true }).open()).wrap((_, ran) => (ran === args ? "same" : "changed"));
    const result = await execute("scan", args);
    expect(notesIn(result)).toEqual([expect.stringContaining("markup")]);
    expect(result.split("</repair_note>")).toEqual([expect.any(String), "\nsame"]);
    expect(await execute("scan", args)).toBe("same");
  });

  it("gets no note by default", async () => {
    expect(await (await setUp().open()).wrap(() => "ok")("scan", args)).toBe("ok");
  });
});
