import { cpSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { fileStore } from "../../store/file/index.js";
import { FORMAT_VERSION } from "../../store/index.js";
import { CLEAN, coaching, filesIn, NOW, TOOLS, temporaryFolder } from "./helpers.js";

// Users have stores like these on their disks. Add a folder for each new version, and never rewrite one.
const fixtures = fileURLToPath(new URL("../fixtures/stores/", import.meta.url));

function copyOf(version) {
  const folder = temporaryFolder();
  cpSync(fixtures + version, folder, { recursive: true });
  return folder;
}

it("has a fixture for every format version", () => {
  expect(readdirSync(fixtures)).toEqual(Array.from({ length: FORMAT_VERSION }, (_, n) => `v${n + 1}`));
});

describe("a store written by format version 1", () => {
  it("opens with every row and record, and keeps them through a write", async () => {
    const folder = copyOf("v1");
    const { profiles } = JSON.parse(filesIn(folder)["store.json"]);
    expect(await fileStore(folder).list()).toEqual(profiles);

    const { coach, chat, warnings } = await coaching({ store: folder, host: "box", now: () => NOW }, { model: "new" });
    chat.prepare(CLEAN);
    await coach.close();
    expect(await fileStore(folder).list()).toEqual([...profiles, expect.objectContaining({ model: "new" })]);
    expect(warnings).toEqual([]);
  });

  it("still means the same counts, rules, removals and frozen conversations", async () => {
    const { coach, chat } = await coaching({ store: copyOf("v1"), host: "box", now: () => NOW });
    const { models } = await coach.health();
    const small = models.find(({ model }) => model === "small");
    expect(small).toMatchObject({ calls: 17, clean: 7, repaired: 8, bounced: 2 });
    expect(small.modes.filter(({ fired }) => fired > 0)).toMatchObject([
      { mode: "numberFromString", fired: 5, rule: "active" },
      { mode: "nullOptionalDrop", fired: 3, rule: "removed" },
    ]);
    expect(models).toContainEqual(expect.objectContaining({ model: "odd|name%", endpoint: "https://models.example" }));

    expect(chat.systemPrompt("Base.")).not.toBe("Base.");
    const resumed = await coach.conversation({ model: "small", tools: TOOLS, id: "before the rule" });
    expect(resumed.systemPrompt("Base.")).toBe("Base.");
  });
});
