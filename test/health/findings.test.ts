import { describe, expect, it } from "vitest";
import { internalsOf } from "../../src/coach/create-coach.js";
import { afterParse } from "../../src/teaching/index.js";
import { missingPath, quotedBoolean, quotedNumber, tools, valid } from "../coach/helpers.js";
import { daysAgo, times, workshop } from "./helpers.js";

const found = async (shop, kind) => (await shop.health()).findings.filter((finding) => finding.kind === kind);
const mixed = (faulty, call, clean) => [...times(clean, valid), ...times(faulty, call)];

it("finds nothing to do about healthy traffic with an occasional fault", async () => {
  const shop = workshop();
  for (const days of [10, 0])
    await shop.record("m", [...mixed(2, quotedNumber, 100), missingPath], { at: daysAgo(days) });
  expect((await shop.health()).findings).toEqual([]);
});

describe("a jump in a tool's fault rate", () => {
  it.each([
    ["from 2% to 40%", mixed(4, quotedNumber, 196), mixed(20, quotedNumber, 30), 1],
    ["from 2% to 6%, which chance explains", mixed(4, quotedNumber, 196), mixed(3, quotedNumber, 47), 0],
    ["at a steady 40%", mixed(80, quotedNumber, 120), mixed(20, quotedNumber, 30), 0],
    ["for a tool with no past", [], times(50, quotedNumber), 0],
  ])("%s", async (_, before, now, expected) => {
    const shop = workshop();
    await shop.record("m", before, { at: daysAgo(10) });
    await shop.record("m", now);
    expect(await found(shop, "fault-jump")).toMatchObject(times(expected, { severity: "problem", tool: "scan" }));
  });
});

describe("a field that many models get wrong", () => {
  it("points at the schema, also in a report on one of them", async () => {
    const shop = workshop();
    for (const model of ["a", "b", "c"]) await shop.record(model, mixed(2, quotedNumber, 8));
    await shop.record("d", mixed(2, quotedBoolean, 8));
    const message = "3 of the 4 models that call scan get /limit wrong (numberFromString).";
    expect(await found(shop, "shared-field")).toMatchObject([{ message, advice: expect.stringContaining("schema") }]);
    expect((await shop.run("health", "--model", "b")).stdout).toContain(message);
    expect((await shop.run("health", "--model", "d")).stdout).not.toContain(message);
  });

  it("counts one model behind three endpoints once", async () => {
    const shop = workshop();
    for (const endpoint of ["a", "b", "c"]) await shop.record("m", mixed(2, quotedNumber, 8), { endpoint });
    expect(await found(shop, "shared-field")).toEqual([]);
  });
});

describe("a note that the model ignores", () => {
  it("is labelled observational, with a command that silences it", async () => {
    const shop = workshop();
    await shop.record("my model", times(20, quotedNumber));
    const [finding] = await found(shop, "note-ignored");
    expect(finding.message).toMatch(/19 of 19 calls after its note \(observational/);
    expect(finding.command).toBe("toolcoach rules silence numberFromString --model 'my model'");
    expect((await shop.run("health")).stdout).toContain(`${finding.command} --store ${shop.store}`);
    await shop.run("rules", "silence", "numberFromString", "--model", "my model");
    expect(await found(shop, "note-ignored")).toEqual([]);
  });

  it("is not one that the model heeds", async () => {
    const shop = workshop();
    await shop.record("m", [quotedNumber, ...times(20, valid)]);
    expect(await found(shop, "note-ignored")).toEqual([]);
  });
});

it("reports frequent bounces by their cause, and a model that does not recover", async () => {
  const shop = workshop();
  await shop.record("m", times(12, { name: "scan", arguments: '{"path":"a' }));
  expect(await found(shop, "frequent-bounces")).toMatchObject([{ advice: expect.stringContaining("token limit") }]);
  expect(await found(shop, "poor-recovery")).toMatchObject([
    { message: expect.stringContaining("0 of 11 next tries") },
  ]);
});

it("reports repairs after which the tool fails", async () => {
  const shop = workshop();
  await shop.record("m", times(10, quotedNumber), { run: () => Promise.reject(new Error("no")) });
  expect(await found(shop, "repairs-fail")).toMatchObject([{ mode: "numberFromString" }]);
});

it("reports a rule that the cap keeps out", async () => {
  const shop = workshop();
  await shop.record("m", [...times(4, quotedNumber), ...times(3, quotedBoolean)], {
    options: { policy: { maxRules: 1 } },
  });
  expect(await found(shop, "rule-waiting")).toMatchObject([{ mode: "boolFromString" }]);
});

it("reports a rule that its trial parked", async () => {
  const shop = workshop();
  await shop.record("m", times(3, quotedNumber));
  await shop.withCoach({ policy: { holdout: 0.5 } }, async (coach) => {
    for (let n = 0; n < 100; n++) {
      const chat = await coach.conversation({ model: "m", tools, id: `c${n}` });
      chat.prepare(chat.systemPrompt("") === "" ? valid : quotedNumber);
    }
  });
  expect(await found(shop, "rule-parked")).toMatchObject([{ message: expect.stringContaining("caused more faults") }]);
});

it("reports adapters' extra requests, and text leaks until text calls are on", async () => {
  const shop = workshop();
  await shop.seed({ m: { clean: 80, bounced: 20, retry: 20, textLeak: 2 } });
  expect(await found(shop, "extra-requests")).toMatchObject([
    { message: "m: asking again cost 20 extra requests over 100 calls." },
  ]);
  expect(await found(shop, "text-leak")).toMatchObject([{ advice: expect.stringContaining("textCalls") }]);
  await shop.seed({ m: { textParsed: 1 } });
  expect(await found(shop, "text-leak")).toEqual([]);
});

it("fails a check on a stale probe verdict", async () => {
  const shop = workshop();
  await shop.withCoach({}, async (coach) => {
    await internalsOf(coach).setProbe({ model: "m" }, { calls: "protocol", variant: "full" });
    const session = await internalsOf(coach).open({ model: "m", tools });
    for (let n = 0; n < 3; n++) session.cache.revise(afterParse(session.cache.profile, false));
  });
  expect(await shop.run("health", "--check")).toMatchObject({ code: 2, stdout: expect.stringContaining("is stale") });
});
