import { describe, expect, it } from "vitest";
import { coaching, filesIn, modelsIn, REPAIRABLE, TOOLS, temporaryFolder } from "./helpers.js";

describe("a flood of names", () => {
  it("leaves the profiles' file the same size, and the tool in real use in it", async () => {
    const folder = temporaryFolder();
    const { coach, chat, warnings } = await coaching({ store: folder, onEvent: undefined, eventLog: false });
    for (let n = 0; n < 50; n++) chat.prepare(REPAIRABLE);

    async function sizeAfter(from, to) {
      for (let n = from; n < to; n++) {
        const name = `tool_${n}`;
        const flood = await coach.conversation({ model: "small", tools: [{ ...TOOLS[0], name }], id: `chat ${n}` });
        flood.prepare({ ...REPAIRABLE, name });
        flood.prepare({ name, arguments: "{}" });
        flood.prepare({ name: `unknown_${n}`, arguments: `{"key_${n}":1}` });
      }
      await coach.close();
      return filesIn(folder)["store.json"].length;
    }

    const small = await sizeAfter(10_000, 11_200);
    expect(await sizeAfter(11_200, 14_000)).toBeLessThan(small * 1.05);
    expect(Object.keys(filesIn(folder)).length).toBeLessThanOrEqual(513);
    expect(await modelsIn(folder)).toMatchObject([{ repaired: 4050, bounced: 8000 }]);
    expect(JSON.parse(filesIn(folder)["store.json"]).profiles[0].rows["tool|read"]).toMatchObject({ repaired: 50 });
    expect(warnings).toEqual([]);
  });
});
