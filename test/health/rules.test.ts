import { describe, expect, it } from "vitest";
import { missingPath, notesIn, quotedBoolean, quotedNumber, setUp, tools, valid } from "../coach/helpers.js";
import { daysAgo, times, workshop } from "./helpers.js";

async function taught(...models) {
  const shop = workshop();
  for (const model of models) await shop.record(model, times(3, quotedNumber));
  return shop;
}

const shown = async (shop, ...flags) => JSON.parse((await shop.run("rules", "--json", ...flags)).stdout).models;

describe("toolcoach rules", () => {
  it("shows the exact block that a conversation gets", async () => {
    const shop = await taught("m");
    await shop.record("m", times(4, quotedBoolean));
    await shop.record("flawless", [valid]);
    const block = await shop.prompt("m");
    expect(block.match(/^- /gm)).toHaveLength(2);
    const { stdout } = await shop.run("rules");
    expect(stdout).toContain(`\n\n${block}\n\n`);
    expect(stdout).toContain("No lessons for flawless.");
    expect(await shown(shop, "show", "--model", "m")).toMatchObject([{ block, rules: times(2, { rule: "active" }) }]);
  });

  it("removes a rule until it is restored, however often the fault fires", async () => {
    const shop = await taught("m");
    const block = await shop.prompt("m");
    expect((await shop.run("rules", "remove", "numberFromString")).stdout).toContain("m: removed");
    await shop.record("m", times(10, quotedNumber));
    expect(await shop.prompt("m")).toBe("");
    expect((await shop.run("rules", "remove", "numberFromString")).stdout).toContain("already removed");
    expect((await shop.run("rules")).stdout).toContain("numberFromString: removed just now");
    await shop.run("rules", "restore", "numberFromString");
    expect(await shop.prompt("m")).toBe(block);
  });

  it("shows a tool's lesson word for word, and removes and restores it", async () => {
    const shop = workshop();
    await shop.record("m", times(3, missingPath));
    expect((await shop.run("rules")).stdout).toContain(
      "| Always include `path` (a JSON string).\n  form      a sentence, about 10 tokens",
    );
    await shop.run("rules", "remove", "tool:scan");
    expect(await shop.prompt("m")).toBe("");
    await shop.run("rules", "restore", "tool:scan");
    expect(await shop.prompt("m")).toContain("Always include");
  });

  it("restores a rule that retired while no coach was running", async () => {
    const shop = workshop();
    await shop.record("m", times(3, quotedNumber), { at: daysAgo(40) });
    expect((await shop.run("rules")).stdout).toContain("numberFromString: retired 10 days ago");
    await shop.run("rules", "restore", "numberFromString");
    expect((await shop.run("rules")).stdout).toMatch(/numberFromString: active .*retires in 30 days/);
    expect(await shop.prompt("m")).not.toBe("");
  });

  it("silences a note for one model, and leaves the repair alone", async () => {
    const shop = await taught("a", "b");
    const answer = async (model) =>
      (await shop.record(model, [quotedNumber], { run: (_, { limit }) => typeof limit }))[0];
    await shop.run("rules", "silence", "numberFromString", "--model", "a");
    expect(await answer("a")).toBe("number");
    expect(notesIn(await answer("b"))).toHaveLength(1);
    expect(await shown(shop, "--model", "a")).toMatchObject([{ silenced: ["numberFromString"] }]);
    await shop.run("rules", "unsilence", "numberFromString", "--model", "a");
    expect(notesIn(await answer("a"))).toHaveLength(1);
  });

  it("changes several models only with --all", async () => {
    const shop = await taught("a", "b");
    expect(await shop.run("rules", "remove", "numberFromString")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("That could mean 2 models: a, b."),
    });
    expect(await shop.prompt("a")).not.toBe("");
    expect(await shown(shop, "remove", "numberFromString", "--all")).toMatchObject(times(2, { changed: true }));
    expect([await shop.prompt("a"), await shop.prompt("b")]).toEqual(["", ""]);
  });

  it.each([
    [["remove", "numberFromStrng"], 'There is no mode "numberFromStrng"'],
    [["remove", "tool:scam"], 'No call to the tool "scam"'],
    [["remove"], "Name the mode"],
    [["remove", "numberFromString", "--model", "typo"], "The store has: m."],
    [["delete", "numberFromString"], "show, remove, restore, silence, unsilence"],
  ])("refuses %j", async (words, message) => {
    const shop = await taught("m");
    expect(await shop.run("rules", ...words)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });
});

describe("toolcoach rules export", () => {
  const text = { type: "string" };
  const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
  const offered = [...tools, { name: "write_file", inputSchema: object({ path: text, content: text }) }];

  it.each([
    ["an example as turns", 0, {}, 1],
    ["an example as text", 0, { content: "b", append: true }, 0],
    ["a sentence", 100, {}, 0],
  ])("gives an empty store the same prompt, for any tools, with %s", async (_, successes, faulty, turns) => {
    const shop = workshop();
    const write = (rest) => ({ name: "write_file", arguments: { path: "a", ...rest } });
    const calls = [
      ...times(successes, write({ content: "b" })),
      ...[write(faulty), quotedNumber, missingPath, quotedBoolean].flatMap((call) => times(3, call)),
    ];
    await shop.record("m", calls, { tools: offered });
    const fresh = setUp(JSON.parse((await shop.run("rules", "export")).stdout));
    expect((await fresh.open({ tools: offered })).prompt("Base.").examples).toHaveLength(turns);
    for (const some of [offered, offered.slice(1), offered.slice(2)]) {
      const promptOf = async (coach) => (await coach.conversation({ model: "m", tools: some })).prompt("Base.");
      expect(await promptOf(fresh.coach)).toEqual(await shop.withCoach({}, promptOf));
    }
  });

  it("leaves out what was removed, and refuses to file two models under one name", async () => {
    const shop = await taught("a", "b");
    expect((await shop.run("rules", "export", "--as", "*")).stderr).toContain("2 models would share one section: a, b");
    await shop.run("rules", "remove", "numberFromString", "--model", "a");
    expect(Object.keys(JSON.parse((await shop.run("rules", "export")).stdout).models)).toEqual(["b"]);
    expect(await shop.run("rules", "export", "--model", "a")).toMatchObject({ code: 1, stdout: "" });
  });
});
