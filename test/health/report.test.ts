import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { missingPath, quotedBoolean, quotedNumber, valid } from "../coach/helpers.js";
import { startCommand } from "../store/processes.js";
import { daysAgo, HOSTILE_MODEL, recordHostileNames, times, workshop } from "./helpers.js";
import { recordStory } from "./story.js";

const countCall = { name: "count", arguments: { limit: "2" } };

async function twoModels() {
  const shop = workshop();
  await shop.record("gpt-4o", [...times(6, valid), ...times(3, quotedNumber), missingPath], { at: daysAgo(3) });
  await shop.record("gpt-4o-mini", [valid, quotedBoolean, countCall]);
  return shop;
}

const modelsOf = async (shop, ...flags) => JSON.parse((await shop.run("health", "--json", ...flags)).stdout).models;
const namesOf = async (shop, ...flags) => (await modelsOf(shop, ...flags)).map(({ model }) => model);

describe("toolcoach health", () => {
  it("gives each model's rates, modes, tools, bounces and rules", async () => {
    const { stdout, code } = await (await twoModels()).run("health");
    expect(code).toBe(0);
    expect(stdout).toContain("2 models, 13 calls. 53.8% clean, 38.5% repaired, 7.7% bounced. 5 round trips saved.");
    expect(stdout).toMatch(/^gpt-4o +10 +60\.0% +30\.0% +10\.0% +100% +1 +3 days ago$/m);
    expect(stdout).toMatch(/modes +numberFromString 3\n +tools +scan 4\/10\n +costly +1x scan \/path: missing/);
    expect(stdout).toContain("numberFromString: active for 3 days, retires in 27 days");
    expect(stdout).toContain("Modes that never fired:");
  });

  it("prints as JSON exactly what coach.health() gives", async () => {
    const shop = await twoModels();
    const printed = JSON.parse((await shop.run("health", "--json")).stdout);
    expect(printed).toStrictEqual(await shop.health());
    expect(printed.version).toBe(1);
    expect(printed.models[0]).toMatchObject({
      ...{ host: "test", endpoint: "", model: "gpt-4o", calls: 10, clean: 6, repaired: 3, bounced: 1 },
      modes: [{ mode: "numberFromString", fired: 3, rule: "active", verdict: "unmeasured" }],
    });
    expect(printed.idleModes).toContain("jsonStringParse");
    expect(printed.idleModes).not.toContain("boolFromString");
  });

  it("says how much more data a new rule needs, and what it adds to a prompt", async () => {
    const shop = await twoModels();
    const { stdout } = await shop.run("health", "--model", "gpt-4o");
    expect(stdout).toContain("not enough data: the trial starts after 20 more conversations");
    expect(stdout).toMatch(/\| Send numeric.*\n +form +a sentence, about \d\d tokens/);
  });

  it("shows both arms, the interval and the verdict of a trial", async () => {
    const shop = workshop();
    await recordStory(shop.store);
    const { stdout } = await shop.run("health", "--model", "learner");
    expect(stdout).toMatch(/verdict +helps\n +shown +\d\.\d% faults .*\n +withheld +33\.3% faults/);
    expect(stdout).toMatch(/ratio +0\.\d\d times the faults with the lesson \(99\.5% interval 0\.\d\d to 0\.\d\d\)/);
  });

  it("stays short with 500 models, worst first, and --all leaves none out", async () => {
    const shop = workshop();
    const totals = Array.from({ length: 500 }, (_, n) => [`model-${n}`, { clean: 1000, repaired: n, textLeak: 1 }]);
    await shop.seed(Object.fromEntries(totals));
    const { stdout } = await shop.run("health");
    expect(stdout.split("\n").length).toBeLessThan(50);
    expect(stdout).toMatch(/^Model .*\nmodel-499 /m);
    expect(stdout).toContain("and 488 more models");
    expect(stdout).toContain("What to do (4 of 500)");
    expect((await shop.run("health", "--all")).stdout.match(/^model-\d+$/gm)).toHaveLength(500);
  });

  it("tells models of one name apart by endpoint", async () => {
    const shop = workshop();
    for (const endpoint of ["groq", "ollama"]) await shop.record("llama", [valid], { endpoint });
    expect((await shop.run("health")).stdout).toMatch(/^llama \(groq\) .*\nllama \(ollama\) /m);
    expect(await modelsOf(shop, "--endpoint", "groq")).toMatchObject([{ endpoint: "groq" }]);
  });

  it("treats __proto__ and constructor as ordinary names", async () => {
    const shop = workshop();
    const tools = [{ name: "constructor", inputSchema: { type: "object", properties: { n: { type: "integer" } } } }];
    await shop.record("__proto__", [{ name: "constructor", arguments: { n: "1" } }], { tools });
    expect((await shop.run("health")).stdout).toMatch(/^__proto__\n.*^ {2}constructor +1 +100%/ms);
  });

  it.each([
    ["health"],
    ["health", "--all"],
    ["health", "--check"],
    ["health", "--json"],
    ["health", "--model", "?"],
    ["rules"],
  ])("lets no recorded name reach the terminal as an escape: case %#", async (...words) => {
    const shop = workshop();
    await recordHostileNames(shop);
    await shop.record("other", [valid]);
    const { stdout, stderr } = await startCommand([...words, "--store", shop.store], { CI: "1", TERM: "xterm" }).ended;
    expect(stdout).toContain("img src=x");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(stdout).not.toMatch(/^fake line/m);
    if (words.includes("--json")) expect(JSON.parse(stdout).models[0].model).toBe(HOSTILE_MODEL);
  });
});

describe("filters", () => {
  it("take a whole model name before a part of one", async () => {
    const shop = await twoModels();
    expect(await namesOf(shop, "--model", "gpt-4o")).toEqual(["gpt-4o"]);
    expect(await namesOf(shop, "--model", "GPT")).toEqual(["gpt-4o", "gpt-4o-mini"]);
  });

  it("narrow to a tool's own calls, a mode, a host or recent use", async () => {
    const shop = await twoModels();
    expect(await modelsOf(shop, "--tool", "count")).toMatchObject([
      { model: "gpt-4o-mini", calls: 1, repaired: 1, modes: [{ mode: "numberFromString" }] },
    ]);
    expect(await namesOf(shop, "--mode", "boolFromString")).toEqual(["gpt-4o-mini"]);
    expect(await namesOf(shop, "--seen-within", "2")).toEqual(["gpt-4o-mini"]);
    expect(await namesOf(shop, "--host", "elsewhere")).toEqual([]);
  });

  it("keep, for a tool, a mode that repairs the whole call", async () => {
    const shop = workshop();
    await shop.record("m", [{ name: "scan", arguments: "{'path': 'a.txt'}" }]);
    expect(await modelsOf(shop, "--tool", "scan")).toMatchObject([{ modes: [{ mode: "pythonLiteralParse" }] }]);
  });

  it("name what the store has when nothing matches", async () => {
    const { stdout } = await (await twoModels()).run("health", "--model", "claude");
    expect(stdout).toBe("No model matches those filters. The store has: gpt-4o, gpt-4o-mini.\n");
  });
});

describe("a store with nothing to report", () => {
  it("says where it looked and how to start, and writes nothing", async () => {
    const shop = workshop();
    const { stdout, code } = await shop.run("health");
    expect(code).toBe(0);
    expect(stdout).toContain(`No calls have been recorded in ${shop.store}`);
    expect(stdout).toContain("toolcoach replay");
    expect(await modelsOf(shop)).toEqual([]);
    expect(readdirSync(shop.store)).toEqual([]);
  });

  it("is not confused with a corrupt one", async () => {
    const shop = workshop();
    writeFileSync(join(shop.store, "store.json"), '{"version":1,"prof');
    expect(await shop.run("health")).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("store.json"),
    });
  });
});

describe("--check", () => {
  it("exits with 2 above a threshold and with 0 at it", async () => {
    const shop = workshop();
    await shop.seed({ m: { clean: 70, repaired: 20, bounced: 10 } });
    expect(await shop.run("health", "--check")).toMatchObject({
      code: 2,
      stdout: "m: 10.0% of 100 calls bounced in the last 7 days (limit 5%).\nCheck failed: 1 model judged.\n",
    });
    expect((await shop.run("health", "--check", "--max-bounce-rate", "10%")).code).toBe(0);
    expect((await shop.run("health", "--max-bounce-rate", "10", "--max-fault-rate", "29.5")).code).toBe(2);
  });

  it("judges neither old calls nor a handful, and says so", async () => {
    const shop = workshop();
    await shop.record("m", times(30, missingPath), { at: daysAgo(8) });
    await shop.record("m", times(3, missingPath));
    expect(await shop.run("health", "--check")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("1 model had fewer than 20 calls"),
    });
    expect((await shop.run("health", "--check", "--min-calls", "3")).code).toBe(2);
  });

  it("fails on a jump, and keeps standard output for --json", async () => {
    const shop = workshop();
    await shop.record("m", times(200, valid), { at: daysAgo(10) });
    await shop.record("m", times(10, quotedNumber));
    const { code, stdout, stderr } = await shop.run("health", "--check", "--json");
    expect(code).toBe(2);
    expect(JSON.parse(stdout).models).toHaveLength(1);
    expect(stderr).toContain("faults on scan jumped");
  });

  it("refuses a filter that matches nothing, and a threshold that is no percentage", async () => {
    const shop = await twoModels();
    expect((await shop.run("health", "--check", "--model", "typo")).code).toBe(1);
    expect((await shop.run("health", "--max-bounce-rate", "0,5")).stderr).toContain("Give a percentage");
  });
});
