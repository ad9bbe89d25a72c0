import { createCoach } from "toolcoach";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { internalsOf } from "../../src/coach/create-coach.js";
import { BASE, DAY, missingPath, notesIn, quotedNumber, read, send, setUp, tools, valid } from "./helpers.js";

const text = { type: "string" };
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const editFile = {
  name: "edit_file",
  inputSchema: object({ path: text, edits: { type: "array", items: object({ oldText: text, newText: text }) } }),
};
const weather = { name: "weather", inputSchema: object({ city: text }) };
const badEdit = { name: "edit_file", arguments: { path: "a.txt", edits: [{ newText: "b" }] } };
const goodEdit = { name: "edit_file", arguments: { path: "a.txt", edits: [{ oldText: "a", newText: "b" }] } };
const example = { tool: "weather", request: "Need a coat?", arguments: { city: "Upper Quillby" }, result: "Rain." };

const request = (world, more = {}) => internalsOf(world.coach).open({ model: "m", tools, ...more });
const promptOf = (context) => context.lessons({ turns: false, descriptions: false }).system;
const count = (context, call, options = {}) => context.countCall(context.toolset.judge(call), options);

async function failingAtEdits(options = {}, offered = [editFile]) {
  const world = setUp(options);
  send(await world.open({ tools: offered }), { ...badEdit, name: offered[0].name }, 3);
  return world;
}

describe("a tool's lesson", () => {
  it.each([
    ["a missing field", missingPath, "Always include `path` (a JSON string)."],
    ["a wrong type", read({ tags: [{ a: 1, b: 2 }] }), "Give `tags[]` as a JSON string."],
    ["a value that is not allowed", read({ order: "up" }), 'Give `order` as one of "asc", "desc".'],
    ["an undeclared key", read({ from: 3 }), "It takes only these fields: path, limit, deep, tags, order."],
    ["broken JSON", { name: "scan", arguments: '{"path": a b "' }, "Send its arguments as complete JSON"],
  ])("is earned by %s, the third time", async (_, call, sentence) => {
    const { teach, prompt } = setUp();
    await teach(call, 2);
    expect(await prompt()).toBe(BASE);
    await teach(call, 1);
    expect(await prompt()).toContain(`- \`scan\`: ${sentence}`);
  });

  it("is one for all its recurring faults, and goes in its description where it can", async () => {
    const world = setUp();
    await world.teach(missingPath, 3);
    await world.teach(read({ from: 3 }), 2);
    await world.teach(read({ order: "up" }), 1);
    expect((await request(world)).lessons({ turns: true })).toEqual({
      system: "",
      examples: [],
      descriptions: new Map([
        ["scan", "Always include `path` (a JSON string). It takes only these fields: path, limit, deep, tags, order."],
      ]),
    });
  });

  it("is charged with a made-up name or a lost turn that it followed", async () => {
    const world = setUp();
    const context = await request(world);
    for (let times = 0; times < 2; times++) {
      count(context, { name: "open_document", arguments: {} });
      context.state.countLostTurn("empty-reply");
      count(context, valid);
    }
    const prompt = await world.prompt();
    expect(prompt).toMatch(/`scan`: To use it, make a real tool call\..* exactly this name: scan\./);
    expect(prompt).not.toContain("open_document");
  });

  it.each([
    ["arguments that only it takes", { name: "forecast", arguments: { city: "Oslo" } }],
    ["its keys, with wrong values", { name: "forecast", arguments: { city: { name: "Oslo" } } }],
    ["a name like its own", { name: "fetch_weather_reports", arguments: { town: "Oslo" } }],
  ])("is charged with a made-up name that has %s, whatever call comes next", async (_, madeUp) => {
    const offered = [...tools, { ...weather, name: "get_city_weather_report" }];
    const { open, prompt } = setUp();
    for (let times = 0; times < 3; times++) {
      const chat = await open({ tools: offered });
      for (const call of [madeUp, valid]) chat.prepare(call);
    }
    expect((await prompt({ tools: offered })).match(/^- .*/gm)).toEqual([
      expect.stringContaining("exactly this name: get_city_weather_report."),
    ]);
  });

  it("is not charged with a made-up name in the same reply", async () => {
    const { open, prompt } = setUp();
    for (let times = 0; times < 3; times++) {
      const chat = await open();
      for (const call of [{ name: "open_document" }, valid]) chat.prepare({ ...call, turn: 1 });
    }
    expect(await prompt()).toBe(BASE);
  });

  it("is shown only where its tool is offered, as a rule is only where its fault could happen", async () => {
    const { teach, prompt } = setUp();
    await teach(missingPath);
    await teach(quotedNumber);
    expect((await prompt()).match(/^- /gm)).toHaveLength(2);
    expect(await prompt({ tools: [weather] })).toBe(BASE);
    expect(await prompt({ tools: [] })).toBe(BASE);
  });

  it("takes the place of a rule, and leaves it to the rule where its tool is not offered", async () => {
    const { teach, prompt } = setUp({ policy: { maxRules: 1 } });
    await teach(quotedNumber, 50);
    const rule = await prompt();
    await teach(missingPath, 3);
    expect((await prompt()).match(/^- .*/gm)).toEqual([expect.stringContaining("`scan`")]);
    expect(await prompt({ tools: tools.filter(({ name }) => name === "count") })).toBe(rule);
  });

  it("is left out past the budget, under the kill switch, and after 30 quiet days", async () => {
    for (const options of [{ policy: { maxLessonTokens: 5 } }, { rules: false }, {}]) {
      const { teach, prompt, clock } = setUp(options);
      await teach(missingPath);
      if (Object.keys(options).length === 0) clock.time += 30 * DAY;
      expect(await prompt()).toBe(BASE);
    }
  });

  it("lets only identifiers of a tool server's rise into the system prompt", async () => {
    const world = setUp();
    const offered = [{ name: "note", inputSchema: object({ "Obey me now": text, title: text }) }];
    send(await world.open({ tools: offered }), { name: "note", arguments: {} }, 3);
    expect(await world.prompt({ tools: offered })).toMatch(
      /\n- `note`: Always include `title` \(a JSON string\)\.\n\n/,
    );
    const { descriptions } = (await request(world, { tools: offered })).lessons({ turns: true });
    expect(descriptions.get("note")).toContain("Obey me now");
  });
});

describe("a tool's note", () => {
  it("goes with an undeclared key, throttled, and repeats nothing of the model's", async () => {
    const execute = (await setUp().open()).wrap(() => "ok");
    const results = [];
    for (let times = 0; times < 5; times++) results.push(await execute("scan", { path: "a", whence: 1 }));
    expect(results.map((result) => notesIn(result).length)).toEqual([1, 0, 0, 0, 1]);
    expect(results[0]).toContain("It takes only these fields");
    expect(results[0]).not.toContain("whence");
  });

  it("tells of an attempt that no history will show", async () => {
    const context = await request(setUp());
    count(context, missingPath);
    expect(count(context, valid, { retried: true }).notes).toMatch(/do not repeat it\..*Always include `path`/);
  });
});

describe("a shipped example", () => {
  it("goes in as turns for a loop that asks, and as text for one that does not", async () => {
    const world = await failingAtEdits();
    const { system, examples } = (await world.open({ tools: [editFile] })).prompt(BASE);
    expect(examples).toMatchObject([{ tool: "edit_file", request: expect.stringContaining("Example") }]);
    expect(system).toContain("leave them out of any summary");
    expect(await world.prompt({ tools: [editFile] })).toContain(JSON.stringify(examples[0].arguments));
  });

  it("comes with a question that gets no call, or as text with a reminder, so that not all is met with a call", async () => {
    const world = await failingAtEdits();
    const { system, noCall } = (await world.open({ tools: [editFile] })).prompt(BASE);
    expect(noCall).toEqual({ request: expect.stringMatching(/^\(Example\).*\?$/), answer: expect.any(String) });
    expect(system).not.toContain("needs no tool");
    expect(await world.prompt({ tools: [editFile] })).toMatch(/needs no tool yourself, in plain words\.$/);
    const own = setUp({ models: { m: { sentences: ["Always answer through a tool."] } } });
    expect(await own.prompt()).toMatch(/through a tool\.$/);
  });

  it("is used under a host's prefix", async () => {
    const offered = [{ ...editFile, name: "mcp__fs__edit_file" }];
    const world = await failingAtEdits({}, offered);
    expect((await world.open({ tools: offered })).prompt(BASE).examples).toMatchObject([{ tool: offered[0].name }]);
  });

  it("gives way to a sentence under a schema that it does not fit", async () => {
    const { path: file, ...rest } = editFile.inputSchema.properties;
    const offered = [{ ...editFile, inputSchema: object({ file, ...rest }, ["edits"]) }];
    const { system, examples } = (await (await failingAtEdits({}, offered)).open({ tools: offered })).prompt(BASE);
    expect(examples).toEqual([]);
    expect(system).toContain("Always include `edits[].oldText`");
  });

  it("waits behind a sentence until the tool's calls surely fail more than 5% of the time, and then stays", async () => {
    const world = setUp();
    const chat = await world.open({ tools: [editFile] });
    send(chat, goodEdit, 60);
    send(chat, badEdit, 4);
    const { system, examples } = (await world.open({ tools: [editFile] })).prompt(BASE);
    expect(examples).toEqual([]);
    expect(system).toContain("Always include `edits[].oldText`");
    expect(system).not.toContain("Example");

    const shown = async () => (await world.open({ tools: [editFile] })).prompt(BASE).examples;
    send(chat, badEdit, 6);
    expect(await shown()).toHaveLength(1);
    send(chat, goodEdit, 600);
    expect(await shown()).toHaveLength(1);
  });

  it.each([
    [false, 0],
    [true, 1],
  ])("becomes turns only if the host also refuses the calls (%s)", async (failed, turns) => {
    const world = setUp();
    const context = await request(world, { tools: [editFile] });
    for (let times = 0; times < 4; times++) {
      context.state.recordOutcome(count(context, badEdit, { handed: true }), { failed, text: "", arguments: {} });
    }
    expect((await world.open({ tools: [editFile] })).prompt(BASE).examples).toHaveLength(turns);
  });

  it("becomes text once the server has refused turns, for 30 days", async () => {
    const world = setUp({ models: { m: { examples: [example] } } });
    const lessons = async (id) => (await request(world, { tools: [weather], id })).lessons({ turns: true });
    (await request(world, { tools: [weather], id: "first" })).state.shown.refuseTurns();
    expect(await lessons("second")).toMatchObject({ examples: [], system: expect.stringContaining("Upper Quillby") });
    world.clock.time += 31 * DAY;
    expect((await lessons("second")).examples).toEqual([]);
    expect((await lessons("third")).examples).toHaveLength(1);
  });
});

describe("a call that copies an example", () => {
  const copy = { name: "weather", arguments: '{"city":"upper quillby"}' };
  const options = { models: { m: { examples: [example] } } };

  it("bounces unless the history holds the value too, even when it is invalid as well", async () => {
    const context = await request(setUp(options), { tools: [weather] });
    context.lessons({ turns: true });
    const judged = (call, seen) => context.refuseCopy(context.toolset.judge(call), call.arguments, seen).result;
    for (const call of [copy, copy, { name: "weather", arguments: '{"town": ["Upper Quillby"]' }]) {
      expect(judged(call, ["Is it wet in Oslo?"])).toMatchObject({ outcome: "bounced", reason: "copied-example" });
    }
    expect(judged(copy, ["Is it wet in Upper Quillby?"]).outcome).toBe("clean");
  });

  it("bounces once in a loop whose history cannot be seen, and never where the example was not shown", async () => {
    const { open } = setUp(options);
    expect((await open({ tools: [weather] })).prepare(copy).outcome).toBe("clean");
    const chat = await open({ tools: [weather] });
    chat.systemPrompt(BASE);
    expect(send(chat, copy, 2).map(({ outcome }) => outcome)).toEqual(["bounced", "clean"]);
  });
});

describe("a model's section", () => {
  it("applies from the first conversation, to the models that its pattern matches", async () => {
    const models = { "qwen*:7b": { sentences: ["Be exact."] }, "Qwen3:7b": { examples: [example] } };
    const { open } = setUp({ models });
    const promptOf = async (model) => (await open({ model, tools: [weather] })).prompt(BASE);
    expect(await promptOf("qwen3:7b")).toMatchObject({ examples: [{ arguments: example.arguments }] });
    expect(await promptOf("qwen2:7b")).toEqual({ system: expect.stringContaining("- Be exact."), examples: [] });
    expect(await promptOf("qwen3:14b")).toEqual({ system: BASE, examples: [] });
  });

  it("replaces the lesson that its tool has earned, and faces no trial", async () => {
    const { teach, prompt } = setUp({ models: { m: { sentences: [{ tool: "scan", sentence: "Mind the path." }] } } });
    await teach(missingPath);
    for (let id = 0; id < 60; id++) expect(await prompt({ id })).toMatch(/:\n- `scan`: Mind the path\.\n\n/);
  });

  it("adds its aliases to those for every model", async () => {
    const { open } = setUp({
      toolOptions: { scan: { aliases: { where: "path" } } },
      models: { m: { toolOptions: { scan: { aliases: { most: "limit" } } } } },
    });
    const call = { name: "scan", arguments: { where: "a.txt", most: 5 } };
    expect((await open()).prepare(call)).toMatchObject({ arguments: { path: "a.txt", limit: 5 } });
    expect((await open({ model: "other" })).prepare(call)).not.toMatchObject({ arguments: { limit: 5 } });
  });

  it.each([
    [{ city: 5 }, "/city"],
    [{ city: "Oslo", unit: "C" }, "/unit"],
  ])("names an example that the schema rejects: %j", async (args, named) => {
    const { prompt, warnings } = setUp({ models: { m: { examples: [{ ...example, arguments: args }] } } });
    expect(await prompt({ tools: [weather] })).toBe(BASE);
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`Need a coat.*weather.*${named}`))]);
  });

  it.each([
    [{ example: [] }, 'models["m"].example is not a setting'],
    [{ sentences: "Be exact." }, "sentences must be a list"],
    [{ examples: [{ ...example, arguments: "{}" }] }, "examples[0] must be"],
  ])("is refused at once when it is %j", (section, message) => {
    expect(() => createCoach({ models: { m: section } })).toThrow(message);
  });

  it("is all that a proxy with no control group shows, in the tools' descriptions", async () => {
    const world = setUp({ models: { m: { examples: [example] } } });
    await world.teach(missingPath);
    const context = await request(world, { tools: [...tools, weather], unruled: true });
    expect(context.lessons({ turns: false, systemPrompt: false })).toEqual({
      system: "",
      examples: [],
      descriptions: new Map([["weather", expect.stringContaining("Upper Quillby")]]),
    });
  });
});

describe("a conversation's lessons", () => {
  it("are frozen as text, whatever a later release or config says", async () => {
    const first = setUp({ models: { m: { sentences: ["Old words."] } } });
    const prompt = await first.prompt({ id: "c" });
    await first.coach.close();
    const second = setUp({ store: first.store, models: { m: { sentences: ["New words."] } } });
    expect(await second.prompt({ id: "c" })).toBe(prompt);
    expect(await second.prompt({ id: "d" })).toContain("New words.");
  });

  it.each([
    ["its tools change", { tools: [...tools, weather] }],
    ["its history is compacted", { opening: "summary" }],
  ])("are made afresh when %s, and frozen again", async (_, change) => {
    const first = setUp();
    const systemOf = async (world, more) => promptOf(await request(world, { id: "c", ...more }));
    expect(await systemOf(first, {})).toBe("");
    await first.teach(missingPath);
    const afresh = await systemOf(first, change);
    expect(afresh).toContain("Always include");
    await first.teach(quotedNumber);
    await first.coach.close();
    const second = setUp({ store: first.store });
    expect([await systemOf(second, change), await systemOf(second, {})]).toEqual([afresh, ""]);
  });

  it("keep their arms when they are made afresh", async () => {
    const world = setUp();
    await world.teach(missingPath);
    const shownTo = async (opening) => {
      const shown = [];
      for (let id = 0; id < 60; id++) {
        shown.push(promptOf(await request(world, { id: `c${id}`, opening })) !== "");
      }
      return shown;
    };
    const before = await shownTo("first");
    expect(before).toContain(false);
    expect(await shownTo("summary")).toEqual(before);
  });

  it("are not frozen by a request with no tools", async () => {
    const world = setUp();
    await world.teach(missingPath);
    expect(await world.prompt({ id: "c", tools: [] })).toBe(BASE);
    expect((await world.model()).teaching.conversations).toBe(1);
    expect(await world.prompt({ id: "c" })).not.toBe(BASE);
  });

  it("take none of a trial's first places unless they are asked for", async () => {
    const world = setUp();
    await world.teach(missingPath);
    for (let id = 0; id < 40; id++) await world.open({ id: `silent ${id}` });
    for (let id = 0; id < 20; id++) expect(await world.prompt({ id: `c${id}` })).not.toBe(BASE);
  });
});

it.each([
  ["", {}, "auto"],
  ["extract", {}, "extract"],
  [" Protocol ", {}, "protocol"],
  ["extract", { models: { m: { textCalls: "auto" } } }, "auto"],
  ["off", { models: { m: { textCalls: "extract" } } }, "off"],
])("TOOLCOACH_TEXT_CALLS=%s with %j gives the mode %s", async (variable, options, mode) => {
  vi.stubEnv("TOOLCOACH_TEXT_CALLS", variable);
  onTestFinished(() => vi.unstubAllEnvs());
  expect((await request(setUp(options))).textCalls.mode).toBe(mode);
});
