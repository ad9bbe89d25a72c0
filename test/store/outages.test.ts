import { memoryStore } from "toolcoach";
import { describe, expect, it } from "vitest";
import { silenceNote } from "../../src/teaching/index.js";
import { batch, CLEAN, coaching, delta, REPAIRABLE, TOOLS } from "./helpers.js";

/** A store whose methods fail while they are named in `failing`. */
function unreliableStore() {
  const inner = memoryStore();
  const store = { failing: [] };
  for (const [name, method] of Object.entries(inner)) {
    store[name] = (...given) => (store.failing.includes(name) ? Promise.reject(new Error("down")) : method(...given));
  }
  return store;
}

const ALL = ["read", "recall", "list", "write"];

describe("a store that fails", () => {
  it.each([[ALL], [["write"]]])("costs one warning for each outage of %j", async (failing) => {
    const store = unreliableStore();
    const { coach, warnings } = await coaching({ store });
    async function work() {
      (await coach.conversation({ model: "small", tools: TOOLS, id: crypto.randomUUID() })).prepare(CLEAN);
      await coach.health();
    }
    for (const outages of [1, 2, 3]) {
      store.failing = failing;
      for (let n = 0; n < 3; n++) await work();
      store.failing = [];
      await work();
      expect(warnings).toHaveLength(outages);
    }
  });

  it("is said to have missed counts when the coach closes", async () => {
    const store = unreliableStore();
    const { coach, chat, warnings } = await coaching({ store });
    chat.prepare(CLEAN);
    store.failing = ALL;
    await coach.close();
    expect(warnings).toEqual([expect.stringContaining("down"), expect.stringContaining("Shutting down with counts")]);
  });

  it("gives a conversation its frozen prompt back after one failed read", async () => {
    const store = unreliableStore();
    const first = await coaching({ store }, { id: "early" });
    for (let n = 0; n < 5; n++) first.chat.prepare(REPAIRABLE);
    await first.coach.close();

    store.failing = ["recall"];
    const { coach, chat } = await coaching({ store }, { id: "early" });
    expect(chat.systemPrompt("Base.")).not.toBe("Base.");
    store.failing = [];
    expect((await coach.conversation({ model: "small", tools: TOOLS, id: "early" })).systemPrompt("Base.")).toBe(
      "Base.",
    );
  });

  it("is read again for a conversation that opened without its profile", async () => {
    const store = unreliableStore();
    await store.write(batch([silenceNote(delta({}), "numberFromString", true)]));
    store.failing = ["read"];
    const { coach, chat } = await coaching({ store, host: "box" });
    store.failing = [];
    chat.prepare(CLEAN);
    await coach.health();
    expect(await chat.wrap(() => "ok")(REPAIRABLE.name, REPAIRABLE.arguments)).toBe("ok");
  });
});
