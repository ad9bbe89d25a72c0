import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { ABSENT, createCoach, createRepairer, memoryStore, UNCERTAIN } from "toolcoach";
import { describe, expect, it } from "vitest";
import { builtInModes } from "../../registry/index.js";
import { modesPage } from "../../scripts/modes-page.js";
import { deepFreeze, object, oracleFor, repairerFor } from "./helpers.js";

const toolcoach = (...args) =>
  execFileSync(process.execPath, ["dist/cli.js", ...args], { encoding: "utf8", stdio: "pipe" });

function parsedOrUndefined(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

describe.each(builtInModes.filter(({ step }) => step !== "text"))("$name", (mode) => {
  it("has a case that it repairs and a case that it leaves", () => {
    expect(new Set(mode.cases.map(({ ran }) => typeof ran))).toEqual(new Set(["object", "string"]));
  });

  describe.each(mode.cases)("$sent", ({ schema, sent, ran, tools: names = ["tool"], name = names[0], options }) => {
    const tools = deepFreeze(names.map((toolName) => ({ name: toolName, inputSchema: schema })));
    const settings = { toolOptions: { [names[0]]: options ?? {} }, onWarning: (text) => expect.unreachable(text) };
    const { repair } = createRepairer(tools, settings);
    const parsed = deepFreeze(parsedOrUndefined(sent));

    if (ran === "bounces") {
      it("bounces with a message", () => {
        expect(repair({ name, arguments: sent })).toMatchObject({
          outcome: "bounced",
          message: expect.stringMatching(/not run|Nothing was run/),
        });
      });
      return;
    }
    if (ran === "untouched") {
      it("comes back as the same object", () => {
        expect(repair({ name, arguments: sent })).toMatchObject({ outcome: "clean", arguments: parsed, repairs: [] });
        expect(repair({ name, arguments: parsed }).arguments).toBe(parsed);
      });
      return;
    }

    it("is repaired to a valid call that needs no second repair", () => {
      const result = repair({ name, arguments: sent });
      expect(result).toMatchObject({ outcome: "repaired", name: names[0] });
      expect(result.arguments).toEqual(ran);
      expect(result.repairs).toContainEqual({ mode: mode.name, path: expect.any(String) });
      const again = repair({ name: result.name, arguments: result.arguments });
      expect(again.arguments).toBe(result.arguments);
      // A lenient tool runs an invalid call on purpose.
      expect([oracleFor(schema)(result.arguments), again.outcome]).toEqual(
        options?.lenient ? [false, "repaired"] : [true, "clean"],
      );
    });

    it("is repaired alike, or bounced, when frozen and already parsed", () => {
      const result = repair({ name, arguments: typeof parsed === "object" ? parsed : sent });
      if (result.outcome !== "bounced") expect(result.arguments).toEqual(ran);
      else expect(sent).toMatch(/\d\.\d|\d{17}/);
    });

    it("is explained in complete notes, and counted", async () => {
      const coach = createCoach({ ...settings, store: memoryStore() });
      const chat = await coach.conversation({ model: "m", tools });
      const lines = (await chat.wrap(() => "done")(name, sent)).split("\n").filter(Boolean);
      expect(lines.pop()).toBe("done");
      expect(lines.length).toBeGreaterThan(0);
      for (const line of lines)
        expect(line).toMatch(/^<repair_note>(?!.*(?:``| {2}|undefined|\{\{)).+<\/repair_note>$/);
      const [{ modes }] = (await coach.health()).models;
      expect(modes).toContainEqual(expect.objectContaining({ mode: mode.name, fired: 1, chances: 1 }));
      await coach.close();
    });
  });
});

describe("the registry feeds", () => {
  it("toolcoach modes", () => {
    const rows = JSON.parse(toolcoach("modes", "--json"));
    expect(rows.map(({ name }) => name)).toEqual(builtInModes.map(({ name }) => name));
    for (const { step, rules } of rows) expect(new Set(rules).size).toBe(["choose", "lenient"].includes(step) ? 0 : 2);
    expect(toolcoach("modes")).toMatch(/^numberFromString +A quoted number/m);
    expect(toolcoach("modes", "numberFromString")).toContain('Runs as  {"limit":42}');
    expect(() => toolcoach("modes", "nothing")).toThrow("There is no mode called nothing");
  });

  it("the docs (run `npm run docs`)", () => {
    expect(readFileSync("docs/modes.md", "utf8").replaceAll("\r\n", "\n")).toBe(modesPage());
  });
});

describe("a custom mode", () => {
  const percent = {
    name: "percentSignStrip",
    summary: "50% becomes 50.",
    step: "coerce",
    errorSignature: { expected: ["integer"], received: ["string"] },
    guard: (text) => text.endsWith("%"),
    transform: (text) => (text === "%" ? ABSENT : text.includes("-") ? UNCERTAIN : Number(text.slice(0, -1))),
    noteTemplate: ({ field }) => `Send ${field} without a percent sign.`,
    rules: ["Send percentages as bare numbers."],
  };
  const schema = object({ level: { type: "integer", maximum: 100 }, fade: { type: "integer" } }, ["level"]);

  it("repairs under the same guard as a built-in one", () => {
    const repair = repairerFor(schema, { modes: [percent] });
    expect(repair('{"level":"50%","fade":"%"}').arguments).toEqual({ level: 50 });
    for (const level of ["500%", "5-6%", "%"]) expect(repair({ level }).outcome).toBe("bounced");
  });

  it("is noted and becomes a rule", async () => {
    const coach = createCoach({ store: memoryStore(), modes: [percent] });
    const open = () => coach.conversation({ model: "m", tools: [{ name: "dim", inputSchema: schema }] });
    const execute = (await open()).wrap(() => "ok");
    expect(await execute("dim", { level: "5%" })).toContain("Send level without a percent sign.");
    for (const level of ["6%", "7%"]) await execute("dim", { level });
    expect((await open()).systemPrompt("Base")).toContain("Send percentages as bare numbers.");
  });

  it("that throws or never settles bounces the call", () => {
    const warnings = [];
    const throwing = { ...percent, guard: () => JSON.parse("{") };
    const repair = repairerFor(schema, { modes: [throwing], onWarning: (text) => warnings.push(text) });
    expect([repair({ level: "5%" }).outcome, repair({ level: "6%" }).outcome]).toEqual(["bounced", "bounced"]);
    expect(warnings).toEqual([expect.stringContaining("custom modes")]);
    const endless = { ...percent, transform: (text) => text };
    expect(repairerFor(schema, { modes: [endless] })({ level: "5%" })).toMatchObject({ reason: "over-limit" });
  });

  it("is refused at once when it is malformed", () => {
    expect(() => createRepairer([], { modes: [{ ...percent, name: "numberFromString" }] })).toThrow(
      "a name of its own",
    );
    expect(() => createRepairer([], { modes: [{ ...percent, step: "first" }] })).toThrow("a step");
  });
});
