import { describe, expect, it } from "vitest";
import { createLessonWorld, TOOLS } from "../../bench/simulation/lesson-world.js";
import { createWorld } from "../../bench/simulation/world.js";
import { BASE, quotedNumber, send, setUp, valid } from "./helpers.js";

async function shownIn(prompt, ids) {
  const shown = [];
  for (const id of ids) shown.push((await prompt({ id })) !== BASE);
  return shown;
}

const ids = (count) => Array.from({ length: count }, (_, index) => `c${index}`);

async function taught(options = {}) {
  const world = setUp(options);
  await world.teach();
  return world;
}

describe("the holdout", () => {
  it("spares the first 20 conversations, then takes a fifth, chosen by id", async () => {
    const shown = await shownIn((await taught()).prompt, ids(520));
    expect(shown.slice(0, 20)).not.toContain(false);
    expect(shown.filter((each) => !each).length / 500).toBeCloseTo(0.2, 1);
    expect(await shownIn((await taught()).prompt, ids(520))).toEqual(shown);
  });

  it("is off at 0", async () => {
    expect(await shownIn((await taught({ policy: { holdout: 0 } })).prompt, ids(100))).not.toContain(false);
  });
});

describe("a trial", () => {
  const totals = async (world) => {
    const { shown, withheld } = (await world.mode()).ruleDetail.trial;
    return { chances: shown.chances + withheld.chances, faults: shown.faults + withheld.faults };
  };

  it("counts a conversation up to its first fault, even if it is resumed elsewhere", async () => {
    const first = await taught();
    await shownIn(first.prompt, ids(20));
    const chat = await first.open({ id: "x" });
    chat.systemPrompt(BASE);
    for (const call of [valid, valid, quotedNumber, valid, quotedNumber]) chat.prepare(call);
    await first.coach.close();
    const second = setUp({ store: first.store });
    send(await second.open({ id: "x" }), quotedNumber, 2);
    expect(await totals(second)).toEqual({ chances: 3, faults: 1 });
  });

  it("ignores a conversation whose host never asked for the prompt", async () => {
    const world = await taught();
    await shownIn(world.prompt, ids(20));
    await world.teach();
    expect(await totals(world)).toEqual({ chances: 0, faults: 0 });
  });

  it.each([
    ["that works", 0.2, 300, { rule: "active", verdict: "helps" }, ["graduated"]],
    ["that harms", 4, 300, { rule: "parked", verdict: "harms" }, ["graduated", "parked"]],
    ["that does nothing", 1, 1200, { rule: "parked", verdict: "no-effect" }, ["graduated", "reworded", "parked"]],
  ])("judges a rule %s", async (_, ruleEffect, conversations, standing, changes) => {
    const world = createWorld(1);
    await world.run(conversations, { rate: 0.08, ruleEffect });
    expect(await world.finish()).toEqual(standing);
    expect(world.changes.map(({ change }) => change)).toEqual(changes);
  });
});

describe("the trial of a tool's lesson", () => {
  const eventsOf = ({ history }) => history.map(({ event, verdict }) => verdict ?? event);

  it("gives up turns, and then text, that cure the fault but make the tool fail", async () => {
    const world = createLessonWorld(1, TOOLS["an example"]);
    await world.run(150, { bounces: 0.2 }, { bounces: 0, failsInTool: 0.6 });
    expect(await world.lesson()).toMatchObject({ rule: "parked", form: "text" });
    expect(eventsOf(await world.lesson())).toEqual(["graduated", "harms", "reworded", "harms", "parked"]);
  });

  it("takes its verdict back when the lesson stops helping", async () => {
    const world = createLessonWorld(1, TOOLS["an example"]);
    await world.run(100, { bounces: 0.4 }, { bounces: 0.02 });
    await world.run(800, { bounces: 0.4 }, { bounces: 0.4 });
    expect(eventsOf(await world.lesson()).slice(0, 3)).toEqual(["graduated", "helps", "unmeasured"]);
  });
});
