import { memoryStore } from "toolcoach";
import { describe, expect, it } from "vitest";
import { dayOf } from "../../store/index.js";
import { batch, delta, KEY, NOW } from "./helpers.js";

const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));
const rowsNamed = (count, nameOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [nameOf(n), { bounced: 1, at: NOW - n }]));

describe("bounds in bytes", () => {
  it.each([
    ["field", (n) => `field|read|/${n}${"é".repeat(2000)}|type`, 300],
    ["fault", (n) => `fault|${dayOf(NOW)}|read|type|/${n}${"é".repeat(2000)}|`, 2000],
  ])("hold for the table %s when names are long, and its busiest row stays", async (_table, nameOf, rows) => {
    const store = memoryStore();
    await store.write(batch([delta({ ...rowsNamed(rows - 1, nameOf), [nameOf("busy")]: { bounced: 9 } })]));
    const profile = await store.read(KEY);
    expect(bytesOf(profile.rows)).toBeLessThanOrEqual(rows * 256);
    expect(profile.rows[nameOf("busy")]).toEqual({ bounced: 9 });
  });

  it("hold for all profiles together, and neither a flood nor one huge profile pushes out a decision", async () => {
    const store = memoryStore();
    const named = (model, rows, records) => delta(rows, records, { ...KEY, model });
    const silence = { "silence|numberFromString": { revision: 1, value: { silenced: true } } };
    const huge = named(
      "huge",
      { "total|": { clean: 1e6, at: NOW } },
      { ...silence, "other|": { revision: 1, value: "x".repeat(2 ** 24) } },
    );
    const rows = rowsNamed(300, (n) => `field|read|/${n}${"x".repeat(150)}|type`);
    const flood = Array.from({ length: 400 }, (_, n) =>
      named(`m${n}`, { ...rows, "total|": { clean: 5, at: NOW - n } }),
    );
    await store.write(batch([named("decided", {}, silence), huge, ...flood]));
    const profiles = await store.list();
    expect(profiles.reduce((sum, profile) => sum + bytesOf(profile), 0)).toBeLessThanOrEqual(16 * 2 ** 20);
    const models = profiles.map(({ model }) => model);
    expect(models).toEqual(expect.arrayContaining(["decided", "m0", "m200"]));
    expect(models).not.toContain("m399");
  });
});
