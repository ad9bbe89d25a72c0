import { createCoach, memoryStore } from "toolcoach";
import { onTestFinished } from "vitest";

export const DAY = 86_400_000;
export const BASE = "You are an agent.";

export const tools = [
  {
    name: "scan",
    inputSchema: {
      type: "object",
      properties: {
        path: { type: "string" },
        limit: { type: "integer" },
        deep: { type: "boolean" },
        tags: { type: "array", items: { type: "string" } },
        order: { enum: ["asc", "desc"] },
      },
      required: ["path"],
    },
  },
  { name: "count", inputSchema: { type: "object", properties: { limit: { type: "integer" } } } },
  {
    name: "edit",
    inputSchema: { type: "object", properties: { old_str: { type: "string" }, new_str: { type: "string" } } },
  },
];

export const read = (extra = {}) => ({ name: "scan", arguments: { path: "a.txt", ...extra } });
export const valid = read();
export const quotedNumber = read({ limit: "5" });
export const quotedBoolean = read({ deep: "true" });
export const missingPath = { name: "scan", arguments: { limit: 5 } };

export function send(chat, call, times = 1) {
  return Array.from({ length: times }, () => chat.prepare(call));
}

export const notesIn = (result) => String(result).match(/<repair_note>.*<\/repair_note>/g) ?? [];

/** A coach on a memory store with a clock that the test moves. */
export function setUp(options = {}) {
  const clock = { time: Date.UTC(2030, 0, 1, 12) };
  const events = [];
  const warnings = [];
  const store = options.store ?? memoryStore();
  const coach = createCoach({
    host: "test",
    now: () => clock.time,
    onEvent: (event) => events.push(event),
    onWarning: (message) => warnings.push(message),
    ...options,
    store,
  });
  onTestFinished(() => coach.close());
  const open = (more = {}) => coach.conversation({ model: "m", tools, ...more });
  const model = async () => (await coach.health()).models[0];
  return {
    coach,
    store,
    clock,
    events,
    warnings,
    open,
    model,
    mode: async (name = "numberFromString") => (await model()).modes.find(({ mode }) => mode === name),
    prompt: async (more = {}) => (await open(more)).systemPrompt(BASE),
    teach: async (call = quotedNumber, times = 3) => send(await open(), call, times),
  };
}
