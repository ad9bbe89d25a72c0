import { createCoach, memoryStore, type Policy } from "toolcoach";

const MODE = "numberFromString";
const BASE_PROMPT = "You are an agent.";
export const DAY_MS = 86_400_000;
const CALLS_PER_CONVERSATION = 20;

const tools = [
  {
    name: "read_lines",
    inputSchema: { type: "object", properties: { limit: { type: "integer" } }, required: ["limit"] },
  },
];
const VALID = { name: "read_lines", arguments: '{"limit":40}' };
const FAULTY = { name: "read_lines", arguments: '{"limit":"40"}' };

/** A scripted model with one fault: it quotes a number. */
export interface Habit {
  /** The chance of the fault in a call, with no rule in the prompt. */
  readonly rate: number;
  /** What a rule multiplies that by: 0 is a perfect rule, 1 a placebo. */
  readonly ruleEffect: number;
  /** Conversations differ in how prone they are, and the fault repeats once it has happened. */
  readonly bursty?: boolean;
}

/** A Weyl sequence through a 32-bit mixer: enough for a simulation, and the same on every machine. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x2545f491);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** One coach, one scripted model and a clock, used only through the public API. */
export function createWorld(seed: number, conversationsPerDay = 50, policy: Partial<Policy> = {}) {
  const random = seeded(seed);
  const changes: { change: string; conversation: number; at: number }[] = [];
  let time = Date.UTC(2030, 0, 1);
  let conversation = 0;
  let lastFault = time;
  const coach = createCoach({
    store: memoryStore(),
    host: "simulation",
    now: () => time,
    policy,
    onEvent: (event) => event.type === "rule" && changes.push({ change: event.change, conversation, at: time }),
  });

  async function converse({ rate, ruleEffect, bursty }: Habit): Promise<void> {
    const chat = await coach.conversation({ model: "scripted", tools, id: `${seed}/${conversation++}` });
    const ruled = chat.systemPrompt(BASE_PROMPT) !== BASE_PROMPT;
    const proneness = bursty ? -Math.log(1 - random()) : 1;
    let chance = rate * proneness * (ruled ? ruleEffect : 1);
    for (let call = 0; call < CALLS_PER_CONVERSATION; call++) {
      const faults = random() < chance;
      chat.prepare(faults ? FAULTY : VALID);
      if (faults) lastFault = time;
      if (faults && bursty) chance = Math.max(chance, 0.5);
    }
    time += DAY_MS / conversationsPerDay;
  }

  return {
    /** Every change of the rule so far. */
    changes,
    lastFault: () => lastFault,
    async run(conversations: number, habit: Habit): Promise<void> {
      for (let count = 0; count < conversations; count++) await converse(habit);
    },
    /** Ends the run, and says where the rule stands. */
    async finish() {
      const { models } = await coach.health();
      await coach.close();
      const found = models[0]?.modes.find(({ mode }) => mode === MODE);
      return { rule: found?.rule ?? "none", verdict: found?.verdict ?? "unmeasured" };
    },
  };
}
