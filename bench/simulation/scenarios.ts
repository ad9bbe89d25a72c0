import { createWorld, DAY_MS, type Habit } from "./world.js";

const RATE = 0.08;

export interface Scenario {
  readonly name: string;
  /** The share of runs in which `happens` must be true. Without a bound, it is only reported. */
  readonly atLeast?: number;
  readonly atMost?: number;
  happens(seed: number): Promise<boolean>;
}

async function after(seed: number, conversations: number, habit: Habit, conversationsPerDay?: number) {
  const world = createWorld(seed, conversationsPerDay);
  await world.run(conversations, habit);
  return { ...(await world.finish()), changes: world.changes.map(({ change }) => change) };
}

const judgedHelpful = (conversations: number, habit: Habit) => async (seed: number) =>
  (await after(seed, conversations, habit)).verdict === "helps";

const parked = (conversations: number, habit: Habit) => async (seed: number) =>
  (await after(seed, conversations, habit)).rule === "parked";

export const scenarios: readonly Scenario[] = [
  {
    name: "A rule that removes 80% of faults is judged `helps` within 300 conversations",
    atLeast: 0.95,
    happens: judgedHelpful(300, { rate: RATE, ruleEffect: 0.2 }),
  },
  {
    name: "The same, with bursty faults",
    happens: judgedHelpful(300, { rate: RATE, ruleEffect: 0.2, bursty: true }),
  },
  {
    name: "A rule that removes 50% of faults is judged `helps` within 600 conversations",
    happens: judgedHelpful(600, { rate: RATE, ruleEffect: 0.5 }),
  },
  {
    name: "A placebo is judged `helps` in 1,200 conversations, enough to try both wordings to the end",
    atMost: 0.04,
    happens: judgedHelpful(1200, { rate: RATE, ruleEffect: 1 }),
  },
  {
    name: "The same, with bursty faults and 1,500 conversations",
    atMost: 0.04,
    happens: judgedHelpful(1500, { rate: RATE, ruleEffect: 1, bursty: true }),
  },
  {
    name: "A rule that doubles the faults is parked within 500 conversations",
    atLeast: 0.95,
    happens: parked(500, { rate: RATE, ruleEffect: 2 }),
  },
  {
    name: "A perfect rule retires at any time in 180 days of 5 conversations",
    atMost: 0.04,
    happens: async (seed) => (await after(seed, 900, { rate: RATE, ruleEffect: 0 }, 5)).changes.includes("retired"),
  },
  {
    name: "A perfect rule retires more than twice in 365 days of 1 conversation",
    atMost: 0.04,
    async happens(seed) {
      const { changes } = await after(seed, 365, { rate: RATE, ruleEffect: 0 }, 1);
      return changes.filter((change) => change === "retired").length > 2;
    },
  },
  {
    name: "A model that stops faulting loses its rule 30 days after its last fault, to the day",
    atLeast: 1,
    async happens(seed) {
      const world = createWorld(seed, 5);
      await world.run(50, { rate: RATE, ruleEffect: 0.2 });
      await world.run(5 * 32, { rate: 0, ruleEffect: 1 });
      const { rule } = await world.finish();
      const retiredAt = world.changes.find(({ change }) => change === "retired")?.at ?? 0;
      return rule === "retired" && Math.floor((retiredAt - world.lastFault()) / DAY_MS) === 30;
    },
  },
  {
    name: "Noise of 0.1% graduates in 60 days of 5 conversations",
    atMost: 0.02,
    happens: async (seed) => (await after(seed, 300, { rate: 0.001, ruleEffect: 1 }, 5)).changes.includes("graduated"),
  },
];
