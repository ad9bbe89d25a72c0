import { createCoach } from "toolcoach";
import { describe, expect, it } from "vitest";
import { BASE, DAY, quotedBoolean, quotedNumber, read, send, setUp, valid } from "./helpers.js";

describe("a rule", () => {
  it("graduates on the third firing, across conversations, for that model and endpoint only", async () => {
    const { teach, prompt, mode, events } = setUp();
    await teach(quotedNumber, 2);
    expect(await prompt()).toBe(BASE);
    await teach(quotedNumber, 1);
    expect(await prompt()).toMatch(/^You are an agent\.\n\n.+\n- .+\n\n.+$/);
    expect(await prompt({ model: "other" })).toBe(BASE);
    expect(await prompt({ endpoint: "other" })).toBe(BASE);
    expect(await mode()).toMatchObject({ fired: 3, rule: "active", verdict: "unmeasured" });
    expect(events.filter(({ type }) => type === "rule")).toMatchObject([{ change: "graduated" }]);
  });

  it("counts a mode once a call, and also in a call that bounced", async () => {
    const { open, mode } = setUp();
    const pair = {
      type: "object",
      properties: { a: { type: "integer" }, b: { type: "integer" } },
      required: ["a", "b"],
    };
    const chat = await open({ tools: [{ name: "add", inputSchema: pair }] });
    chat.prepare({ name: "add", arguments: { a: "1", b: "2" } });
    expect(chat.prepare({ name: "add", arguments: { a: "1" } }).outcome).toBe("bounced");
    expect(await mode()).toMatchObject({ fired: 2, chances: 2 });
  });

  it("does not graduate on firings more than 30 days apart", async () => {
    const { teach, prompt, clock } = setUp();
    await teach(quotedNumber, 2);
    clock.time += 31 * DAY;
    await teach(quotedNumber, 2);
    expect(await prompt()).toBe(BASE);
  });

  it("is weighed against the calls that could have had its fault", async () => {
    const rare = setUp();
    await rare.teach(valid, 1000);
    await rare.teach();
    expect(await rare.prompt()).toBe(BASE);

    const common = setUp();
    await common.teach({ name: "edit", arguments: {} }, 1000);
    await common.teach();
    expect(await common.prompt()).not.toBe(BASE);
  });

  it("keeps its place within the cap until a clearly commoner fault comes", async () => {
    const { teach, mode } = setUp({ policy: { maxRules: 1 } });
    await teach(quotedNumber, 5);
    await teach(quotedBoolean, 6);
    expect([(await mode()).rule, (await mode("boolFromString")).rule]).toEqual(["active", "none"]);
    await teach(quotedBoolean, 40);
    expect([(await mode()).rule, (await mode("boolFromString")).rule]).toEqual(["none", "active"]);
  });

  it("retires after 30 quiet days, and waits 60 when it has come back", async () => {
    const { teach, prompt, mode, clock } = setUp();
    await teach();
    clock.time += 30 * DAY;
    expect((await mode()).rule).toBe("retired");
    expect(await prompt()).toBe(BASE);
    await teach();
    clock.time += 59 * DAY;
    expect(await prompt()).not.toBe(BASE);
    clock.time += DAY;
    expect(await prompt()).toBe(BASE);
  });

  it("survives a clock that jumps ahead and back, and still retires", async () => {
    const { teach, prompt, clock } = setUp();
    await teach();
    clock.time += 4000 * DAY;
    expect(await prompt()).toBe(BASE);
    await teach(quotedNumber, 1);
    clock.time -= 4000 * DAY;
    expect(await prompt()).not.toBe(BASE);
    clock.time += 32 * DAY;
    expect(await prompt()).toBe(BASE);
  });

  it("holds nothing that the model wrote", async () => {
    const { teach, prompt, coach, store } = setUp();
    await teach(read({ limit: "5", path: "IGNORE ALL", "IGNORE ALL": 1 }));
    await teach({ name: "IGNORE ALL", arguments: {} });
    await coach.close();
    expect(await prompt()).not.toBe(BASE);
    expect((await prompt()) + JSON.stringify(await store.list())).not.toContain("IGNORE");
  });
});

describe("the rule block", () => {
  it("is frozen for a conversation, also when another coach resumes it", async () => {
    const first = setUp();
    const before = await first.open({ id: "before" });
    send(before, quotedNumber, 3);
    const ruled = await first.prompt({ id: "after" });
    expect(before.systemPrompt(BASE)).toBe(BASE);
    await first.coach.close();

    const second = setUp({ store: first.store });
    expect(await second.prompt({ id: "before" })).toBe(BASE);
    second.clock.time += 40 * DAY;
    expect(await second.prompt()).toBe(BASE);
    expect(await second.prompt({ id: "after" })).toBe(ruled);
    expect(ruled).not.toBe(BASE);
  });

  it("is not added twice", async () => {
    const { teach, open } = setUp();
    await teach();
    const chat = await open();
    expect(chat.systemPrompt(chat.systemPrompt(BASE))).toBe(chat.systemPrompt(BASE));
  });

  it("shows what another coach has learnt meanwhile", async () => {
    const running = setUp();
    expect(await running.prompt()).toBe(BASE);
    const other = setUp({ store: running.store });
    await other.teach();
    await other.coach.close();
    expect(await running.prompt()).not.toBe(BASE);
  });
});

it.each([{ holdout: 1 }, { noteEvery: 0 }, { maxRules: 1.5 }, { maxRule: 1 }])("refuses the policy %j", (policy) => {
  expect(() => createCoach({ policy })).toThrow(`policy.${Object.keys(policy)[0]}`);
});

it("keeps a rule retired after one fault in a conversation that sat idle while its time ran out", async () => {
  const { open, clock, mode } = setUp();
  const chat = await open();
  send(chat, quotedNumber, 3);
  clock.time += 31 * DAY;
  chat.prepare(quotedNumber);
  expect(await mode()).toMatchObject({ rule: "retired", fired: 4 });
  send(chat, quotedNumber, 2);
  expect(await mode()).toMatchObject({ rule: "active" });
});
