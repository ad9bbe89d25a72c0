import { describe, expect, it } from "vitest";
import { filesIn, modelsIn, temporaryFolder } from "./helpers.js";
import { startScript } from "./processes.js";

describe("a flood of tool names and conversation ids", () => {
  it("leaves the profiles' file the same size, and the tool in real use in it", async () => {
    const folder = temporaryFolder();

    async function sizeAfter(from, to) {
      const script = `const coach = createCoach({ host: "box", eventLog: false });
        for (let n = ${from}; n < ${to}; n++) await coach.conversation({ model: "idle", tools, id: "chat " + n });
        for (let start = ${from}; start < ${to}; start += 100) {
          const names = Array.from({ length: 100 }, (_, n) => "tool_" + (start + n));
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
      return filesIn(folder)["store.json"].length;
    }

    const full = await sizeAfter(10_000, 12_200);
    expect(await sizeAfter(12_200, 14_000)).toBeLessThan(full * 1.05);
    expect(Object.keys(filesIn(folder)).length).toBeLessThanOrEqual(2 * 1024 + 1);
    expect(await modelsIn(folder)).toContainEqual(expect.objectContaining({ repaired: 4040, bounced: 8000 }));
    const { rows } = JSON.parse(filesIn(folder)["store.json"]).profiles.find(({ model }) => model === "small");
    expect(rows["tool|read"]).toMatchObject({ repaired: 40 });
  });
});
