import { type Conduct, createLessonWorld, TOOLS } from "./lesson-world.js";
import type { Scenario } from "./scenarios.js";

/** Where a tool's lesson stands so many conversations after it graduated. */
async function after(seed: number, tool: string, conversations: number, untaught: Conduct, taught: Conduct) {
  const world = createLessonWorld(seed, tool);
  await world.graduate(untaught, taught);
  await world.run(conversations - 1, untaught, taught);
  const lesson = await world.lesson();
  await world.close();
  return lesson;
}

const OFTEN = { bounces: 0.4 };
const SELDOM = { bounces: 0.1 };
const HARMED = { bounces: 0, failsInTool: 0.2 };

export const lessonScenarios: readonly Scenario[] = [
  {
    name: "A lesson that cuts its tool's failures from 40% to 10% is judged `helps` within 150 conversations",
    atLeast: 0.9,
    happens: async (seed) => (await after(seed, TOOLS["an example"], 150, OFTEN, SELDOM))?.verdict === "helps",
  },
  ...Object.entries(TOOLS).map(([form, tool]) => ({
    name: `A lesson with ${form} that cures its fault but raises all failures from 10% to 20% is parked within 500`,
    atLeast: 0.9,
    happens: async (seed: number) => (await after(seed, tool, 500, SELDOM, HARMED))?.rule === "parked",
  })),
  {
    name: "A lesson that stops helping loses its verdict within 1,000",
    atLeast: 0.9,
    async happens(seed) {
      const world = createLessonWorld(seed, TOOLS["an example"]);
      await world.run(300, OFTEN, SELDOM);
      const before = await world.lesson();
      await world.run(1000, OFTEN, OFTEN);
      const since = await world.lesson();
      await world.close();
      return before?.verdict === "helps" && since?.verdict !== "helps";
    },
  },
  {
    name: "A lesson that goes on helping still has its verdict after 1,000",
    atLeast: 0.9,
    happens: async (seed) => (await after(seed, TOOLS["an example"], 1000, OFTEN, SELDOM))?.verdict === "helps",
  },
  {
    name: "A placebo lesson is ever judged `helps` in 1,000, in any of its three forms",
    atMost: 0.04,
    async happens(seed) {
      const lesson = await after(seed, TOOLS["an example"], 1000, OFTEN, OFTEN);
      return lesson?.history.some(({ verdict }) => verdict === "helps") ?? false;
    },
  },
];
