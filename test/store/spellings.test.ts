import { describe, expect, it } from "vitest";
import { removeRule, restoreRule } from "../../src/teaching/index.js";
import { fileStore } from "../../store/file/index.js";
import { dayOf, mergeInto } from "../../store/index.js";
import { batch, CLEAN, coaching, delta, modelsIn, NOW, TOOLS, temporaryFolder } from "./helpers.js";
import { startCommand } from "./processes.js";

const MODE = "numberFromString";
const profileAt = (endpoint, model) =>
  delta(
    {
      "total|": { repaired: 5 },
      [`modeDay|${dayOf(Date.now())}|${MODE}`]: { fired: 5, chances: 5 },
      [`mode|${MODE}`]: { fired: 5, at: Date.now() },
    },
    {},
    { host: "box", endpoint, model },
  );

async function modelsAfter(addresses) {
  const { coach } = await coaching();
  for (const [endpoint, model] of addresses)
    (await coach.conversation({ endpoint, model, tools: TOOLS })).prepare(CLEAN);
  return (await coach.health()).models.filter(({ calls }) => calls > 0);
}

describe("spellings of a model's address", () => {
  it("are one profile for loopback and for :latest", async () => {
    const hosts = ["localhost", "LOCALHOST", "127.0.0.1", "127.1", "[::1]", "[0:0:0:0:0:0:0:1]", "0.0.0.0"];
    const addresses = hosts.flatMap((host) =>
      ["qwen3", "qwen3:latest"].map((model) => [`http://${host}:11434/v1`, model]),
    );
    expect(await modelsAfter(addresses)).toMatchObject([
      { endpoint: "http://127.0.0.1:11434", model: "qwen3", calls: 14 },
    ]);
  });

  it("stay apart for another port, host or tag", async () => {
    const addresses = [
      ["http://localhost:11434", "qwen3"],
      ["http://localhost:8080", "qwen3"],
      ["http://localhost.example:11434", "qwen3"],
      ["http://localhost:11434", "qwen3:8b"],
      ["http://localhost:11434", "qwen3-latest"],
    ];
    expect(await modelsAfter(addresses)).toHaveLength(5);
  });

  it("merge when stored apart: counts add, the later decision stands, and a new one overrides it", async () => {
    const store = temporaryFolder();
    const [first, second] = [profileAt("http://127.0.0.1:1", "small"), profileAt("http://localhost:1", "small:latest")];
    mergeInto(first, removeRule(first, MODE, NOW));
    mergeInto(first, restoreRule(first, MODE, NOW + 1));
    mergeInto(second, removeRule(second, MODE, NOW + 2));
    await fileStore(store).write(batch([first, second]));
    const prompt = async () =>
      (await coaching({ store, host: "box" }, { endpoint: "http://[::1]:1" })).chat.systemPrompt("Base.");

    expect(await modelsIn(store)).toMatchObject([{ model: "small", repaired: 10 }]);
    expect(await prompt()).toBe("Base.");
    const filters = ["--model", "small:latest", "--endpoint", "http://localhost:1"];
    expect(await startCommand(["rules", "restore", MODE, ...filters, "--store", store]).ended).toMatchObject({
      code: 0,
    });
    expect(await prompt()).not.toBe("Base.");
  });
});
