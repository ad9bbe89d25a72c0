import { describe, expect, it } from "vitest";
import { filesIn, modelsIn, temporaryFolder } from "./helpers.js";
import { startScript } from "./processes.js";

describe("a flood of tool names and conversation ids", () => {
  it("keeps each table within its bound, with every call counted and the tool in real use", async () => {
    const folder = temporaryFolder();
    const script = `const coach = createCoach({ host: "box", eventLog: false });
      for (let n = 0; n < 2100; n++) await coach.conversation({ model: "idle", tools, id: "chat " + n });
      for (let start = 0; start < 2100; start += 50) {
        const names = Array.from({ length: 50 }, (_, n) => "tool_" + (start + n));
        const offered = [...tools, ...names.map((name) => ({ ...tools[0], name }))];
        const chat = await coach.conversation({ model: "small", tools: offered });
        chat.prepare(repairable);
        for (const name of names) {
          chat.prepare({ ...repairable, name });
          chat.prepare({ name, arguments: "{}" });
          chat.prepare({ name: "unknown" + name.slice(4), arguments: "{}" });
        }
      }`;
    expect(await startScript(script, { env: { TOOLCOACH_STORE: folder } }).ended).toMatchObject({
      code: 0,
      stderr: "",
    });

    const files = filesIn(folder);
    const { rows } = JSON.parse(files["store.json"]).profiles.find(({ model }) => model === "small");
    const bounds = { tool: 300, toolDay: 1500, field: 300, shape: 100, name: 300, mode: 600, fault: 2000 };
    const rowsIn = (table) => Object.keys(rows).filter((name) => name.startsWith(`${table}|`)).length;
    expect(Object.fromEntries(Object.keys(bounds).map((table) => [table, rowsIn(table)]))).toEqual(bounds);
    expect(Object.keys(files).length).toBeLessThanOrEqual(2 * 1024 + 1);
    expect(await modelsIn(folder)).toContainEqual(expect.objectContaining({ repaired: 2142, bounced: 4200 }));
    expect(rows["tool|read"]).toMatchObject({ repaired: 42 });
  }, 240_000);
});
