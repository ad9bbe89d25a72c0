import { describe, expect, it } from "vitest";
import { internalsOf } from "../../src/coach/create-coach.js";
import { fileStore } from "../../store/file/index.js";
import { dayOf, revise } from "../../store/index.js";
import { missingPath, quotedNumber, read, tools, valid } from "../coach/helpers.js";
import { startCommand } from "../store/processes.js";
import { daysAgo, times, workshop } from "./helpers.js";

const found = async (shop, kind) => (await shop.health()).findings.filter((finding) => finding.kind === kind);
const dataOf = async (shop, ...flags) => JSON.parse((await shop.run("health", "--json", ...flags)).stdout);
const endpoint = "http://127.0.0.1:8080/v1";

/** Counts what only an adapter sees. */
const asAdapter = (shop, use) =>
  shop.withCoach({}, async (coach) => use(await internalsOf(coach).open({ model: "m", endpoint, tools })));

describe("the period of a report", () => {
  async function oldAndNew() {
    const shop = workshop();
    await shop.record("m", [...times(30, missingPath), quotedNumber], { at: daysAgo(10) });
    await shop.record("m", times(4, valid));
    return shop;
  }

  it("is the last 7 days, while the data keeps its totals", async () => {
    const shop = await oldAndNew();
    const { stdout } = await shop.run("health");
    expect(stdout).toMatch(/^Since \d{4}-\d\d-\d\d: 1 model, 4 calls\. 100% clean/);
    expect(stdout).toContain("Nothing needs your attention.");
    expect(await dataOf(shop)).toMatchObject({ since: null, findings: [], models: [{ calls: 35 }] });
  });

  it.each([
    ["10", 4],
    ["11d", 35],
    [new Date(daysAgo(10)).toISOString().slice(0, 10), 35],
    ["all", 35],
  ])("is set by --since %s", async (since, calls) => {
    const { models, findings } = await dataOf(await oldAndNew(), "--since", since);
    expect(models).toMatchObject([{ calls, tools: [{ calls }], faults: times(calls > 4 ? 1 : 0, { count: 30 }) }]);
    expect(models[0].modes).toMatchObject(times(calls > 4 ? 1 : 0, { fired: 1, afterRepair: { succeeded: 1 } }));
    expect(findings.some(({ kind }) => kind === "frequent-bounces")).toBe(calls > 4);
  });

  it.each(["0", "2h", "01/02/2026", "2026-02-30", "2999-01-01"])("cannot be %s", async (since) => {
    expect(await workshop().run("health", "--since", since)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("number of days"),
    });
  });
});

it("clears a finding on the day that its cause is fixed, and raises it again if the fault returns", async () => {
  const shop = workshop();
  const kinds = async () => (await shop.health()).findings.map(({ kind }) => kind);
  await shop.record("m", times(200, valid), { at: daysAgo(10) });
  await shop.record("m", [...times(100, missingPath), ...times(15, read({ order: "up" })), ...times(3, valid)]);
  expect(await kinds()).toEqual(["fault-jump", "needs-example", "frequent-bounces", "poor-recovery"]);
  await shop.record("m", times(30, valid));
  expect(await kinds()).toEqual([]);
  await shop.record("m", [missingPath]);
  expect(await kinds()).toContain("frequent-bounces");
});

it("ranks faults by the requests that they cost, and prices them, the retries, repair and teaching", async () => {
  const shop = workshop();
  await shop.record("m", [...times(9, read({ whence: 1 })), ...times(3, missingPath), quotedNumber], { endpoint });
  await asAdapter(shop, (context) => {
    context.lessons({ turns: false, descriptions: false });
    for (let n = 0; n < 5; n++) context.state.countLostTurn("parser-failed");
    context.cache.add("total", [], {
      replies: 2,
      replyTokens: 2000,
      retry: 2,
      retryInputTokens: 2000,
      retryOutputTokens: 200,
    });
    context.cache.add("retryDay", [String(dayOf(Date.now())), "bounce"], { tried: 2, recovered: 1 });
    context.cache.add("retryDay", [String(dayOf(Date.now())), "constrained"], { refused: 1 });
  });
  const { stdout } = await shop.run("health");
  expect(stdout).toMatch(
    /parser failed +5 +5 +5,000\n +scan +\/path: missing +3 +3 +3,000\n +scan +.*key: whence +8 +0 +0\n/,
  );
  expect(stdout).toMatch(/repair saved +1 round trip \(about 1,000 tokens\)/);
  expect(stdout).toMatch(/retry cost +2 extra requests, 2,000 input and 200 output tokens/);
  expect(stdout).toMatch(/recovered +bounce 1 of 2; constrained refused by the server/);
  expect(stdout).toMatch(
    /teaching cost +about \d+ tokens of lessons a request, in 1 conversation; about \d+ tokens in \d notes/,
  );
  expect(await found(shop, "lost-turns")).toMatchObject([
    { message: "m: 5 turns brought no call: the server's parser failed (5)." },
  ]);
});

describe("a made-up name", () => {
  const sectionFor = async (calls) => {
    const shop = workshop();
    for (let n = 0; n < 2; n++) await shop.record("m", calls);
    const [finding] = await found(shop, "made-up-names");
    return finding && JSON.parse(finding.config).models.m;
  };

  it.each([
    [
      "a key in place of a required one",
      [{ name: "scan", arguments: { whence: "a" } }],
      { aliases: { whence: "path" } },
    ],
    ["a key whose value one field takes", [read({ at_most: 5 })], { aliases: { at_most: "limit" } }],
    ["a tool whose arguments one tool takes", [{ ...valid, name: "peruse" }], { nameAliases: ["peruse"] }],
    ["a tool that a good call follows", [{ name: "peruse", arguments: "{" }, valid], { nameAliases: ["peruse"] }],
  ])("gets an alias: %s", async (_, calls, scan) => {
    expect(await sectionFor(calls)).toEqual({ toolOptions: { scan } });
  });

  it.each([
    [
      { name: "edit", arguments: { blurb: "a" } },
      { tool: "edit", sentence: "It has no field called `blurb`." },
    ],
    [{ name: "peruse", arguments: {} }, "There is no tool called `peruse`."],
  ])("gets a sentence when nothing says what it meant: %j", async (call, sentence) => {
    expect(await sectionFor([call])).toEqual({ sentences: [sentence] });
  });

  it("is kept only if it recurs and looks like an identifier", async () => {
    const shop = workshop();
    const secrets = ["once_only", ...times(3, "sk-4711x0815y2024z"), ...times(3, "my password is swordfish")];
    await shop.record(
      "m",
      secrets.flatMap((name) => [{ ...valid, name }, read({ [`${name}_`]: 1 })]),
    );
    expect(JSON.stringify(await fileStore(shop.store).list())).not.toMatch(/once_only|4711x|swordfish/);
  });
});

it("prints the command for a failing tool until it has an example", async () => {
  const shop = workshop();
  await shop.record("m", times(6, missingPath), { endpoint });
  expect(await found(shop, "needs-example")).toMatchObject([
    { tool: "scan", command: `toolcoach examples --upstream ${endpoint} --model m --tools FILE` },
  ]);
  const examples = [
    { tool: "scan", request: "What is in there?", arguments: { path: "quill/notes.md" }, result: "Ink." },
  ];
  await shop.withCoach({ models: { m: { examples } } }, async (coach) =>
    (await coach.conversation({ model: "m", endpoint, tools })).prompt(""),
  );
  expect(await found(shop, "needs-example")).toEqual([]);
  expect((await shop.run("rules")).stdout).toMatch(
    /tool:scan: replaced by your own lesson\n.*\| user: \(Example\) What is in there/,
  );
});

it("names the context window while prompts are being cut", async () => {
  const shop = workshop();
  await asAdapter(shop, ({ cache }) => cache.add("total", [], { clean: 1, promptTruncated: 3 }, daysAgo(1)));
  expect(await found(shop, "prompt-cut")).toMatchObject([{ advice: expect.stringMatching(/Ollama.*context window/) }]);
  await shop.record("m", [valid], { endpoint });
  expect(await found(shop, "prompt-cut")).toEqual([]);
});

it("tells of extraction that was learnt, with a command that undoes it", async () => {
  const shop = workshop();
  const learnt = { at: Date.now(), verdict: { calls: "extract" }, learnt: true };
  await asAdapter(shop, ({ cache }) => cache.revise(revise(cache.profile, "probe", "", learnt)));
  const [{ command }] = await found(shop, "text-learnt");
  expect(JSON.parse((await shop.run("rules", "export")).stdout)).toEqual({ models: { m: { textCalls: "extract" } } });
  await startCommand([...command.split(" ").slice(1), "--store", shop.store], { TOOLCOACH_HOST: "test" }).ended;
  expect((await shop.health()).models).toMatchObject([{ probe: null }]);
});

describe("a model that starts from nothing", () => {
  it.each([
    ["Qwen/Qwen3-8B-GGUF", undefined, 1],
    ["qwen3:8b-q4_K_M", undefined, 1],
    ["qwen3:8b", "elsewhere", 1],
    ["qwen3:14b", undefined, 0],
    ["qwen3.8b", undefined, 0],
  ])("as %s at %s has %i near twins", async (model, endpoint, twins) => {
    const shop = workshop();
    await shop.record("qwen3:8b", times(3, missingPath));
    await shop.record(model, [valid], { endpoint });
    expect(await found(shop, "near-twin")).toMatchObject(times(twins, { models: [{ model }] }));
  });

  it("gets its twin's lessons from the command that health prints", async () => {
    const shop = workshop();
    await shop.record("qwen3:8b", times(3, missingPath));
    await shop.record("qwen3:8b-fp16", [valid]);
    const [{ command }] = await found(shop, "near-twin");
    const options = JSON.parse((await shop.run(...command.split(" ").slice(1))).stdout);
    const prompt = await shop.withCoach(options, async (coach) =>
      (await coach.conversation({ model: "qwen3:8b-fp16", tools })).systemPrompt(""),
    );
    expect(prompt).toBe(await shop.prompt("qwen3:8b"));
    expect(await found(shop, "near-twin")).toEqual([]);
  });
});
