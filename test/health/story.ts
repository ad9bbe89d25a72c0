import { createCoach } from "toolcoach";
import { DAY } from "../coach/helpers.js";

const object = (properties, required = []) => ({ type: "object", properties, required });

const tools = [
  { name: "read", inputSchema: object({ path: { type: "string" }, limit: { type: "integer" } }, ["path"]) },
  { name: "search", inputSchema: object({ query: { type: "string" }, deep: { type: "boolean" } }, ["query"]) },
];

/**
 * Three weeks up to now, for three scripted models: one that a rule cures, one that breaks on `search` today, and one
 * with no faults.
 */
export async function recordStory(store) {
  const today = Date.now();
  let time = today;
  const coach = createCoach({ store, host: "test", now: () => time, eventLog: false });
  for (let day = 20; day >= 0; day--) {
    time = today - day * DAY;
    for (let n = 0; n < 12; n++) {
      for (const model of ["learner", "drifter", "flawless"]) {
        const chat = await coach.conversation({ model, tools, id: `${day} ${n}` });
        const taught = chat.systemPrompt("Base.") !== "Base.";
        const execute = chat.wrap(async () => "done");
        const quotes = model === "learner" && (!taught || (day + n) % 11 === 0);
        const forgets = model === "drifter" && (day === 0 || n === day);
        for (const limit of [1, 2, quotes ? "3" : 3]) await execute("read", { path: "a.txt", limit });
        await execute("search", forgets ? { deep: true } : { query: "x" });
        await execute("search", { query: "y" });
      }
    }
  }
  await coach.close();
}
