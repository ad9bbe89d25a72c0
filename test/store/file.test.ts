import {
  appendFileSync,
  chmodSync,
  chownSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { fileStore } from "../../store/file/index.js";
import {
  batch,
  coaching,
  filesIn,
  KEY,
  modelsIn,
  NOW,
  oneRepair,
  REPAIRABLE,
  TOOLS,
  temporaryFolder,
} from "./helpers.js";
import { startCommand } from "./processes.js";

async function repairOnce(folder) {
  const { coach, chat, warnings } = await coaching({ store: folder, host: "box", eventLog: false });
  expect(chat.prepare(REPAIRABLE).outcome).toBe("repaired");
  await coach.close();
  return warnings;
}

describe("the store's file", () => {
  it("is not created by reading", async () => {
    const folder = join(temporaryFolder(), "absent");
    expect(await modelsIn(folder)).toEqual([]);
    expect(await fileStore(folder).recall(["key"], NOW)).toEqual([undefined]);
    expect(existsSync(folder)).toBe(false);
  });

  it.each([
    ["cut short", '{"version":1,"batches":[],"prof'],
    ["zeroed", "\0".repeat(100)],
    ["empty", ""],
    ["blank", " \n"],
    ["null", "null"],
    ["another program's", '{"name":"settings"}'],
    ["wrong deep inside", JSON.stringify({ version: 1, batches: [], profiles: [{ ...KEY, rows: 5, records: {} }] })],
    [
      "aimed at a prototype",
      '{"version":1,"batches":[],"profiles":[{"host":"box","endpoint":"","model":"small","rows":{"__proto__":{"x":1}},"records":{}}]}',
    ],
  ])("is set aside, with one warning, when it is %s", async (_state, text) => {
    const folder = temporaryFolder();
    for (let round = 1; round <= 2; round++) {
      writeFileSync(join(folder, "store.json"), text);
      expect(await repairOnce(folder)).toEqual([expect.stringContaining("store.json.corrupt-")]);
      const setAside = Object.entries(filesIn(folder)).filter(([name]) => name.includes("corrupt"));
      expect(setAside.map(([, kept]) => kept)).toEqual(Array(round).fill(text));
    }
    expect(await modelsIn(folder)).toMatchObject([{ repaired: 1 }]);
  });

  it("is not moved by reading when it is corrupt, nor reported as empty", async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "store.json"), "{");
    await expect(fileStore(folder).list()).rejects.toThrow("is not valid JSON");
    expect(filesIn(folder)).toEqual({ "store.json": "{" });
  });

  it("is left untouched when a newer version wrote it", async () => {
    const folder = temporaryFolder();
    const newer = '{"version":2,"shape":"unknown"}';
    writeFileSync(join(folder, "store.json"), newer);
    expect(await repairOnce(folder)).toEqual([
      expect.stringContaining("format version 2"),
      expect.stringContaining("Shutting down"),
    ]);
    expect(filesIn(folder)).toEqual({ "store.json": newer });
  });

  it("may be saved by an editor with a BOM, CRLF and indentation", async () => {
    const folder = temporaryFolder();
    const file = join(folder, "store.json");
    await fileStore(folder).write(oneRepair());
    const indented = JSON.stringify(JSON.parse(readFileSync(file, "utf8")), null, "\t");
    writeFileSync(file, `\uFEFF${indented.replaceAll("\n", "\r\n")}\r\n`);
    expect(await repairOnce(folder)).toEqual([]);
    expect(await modelsIn(folder)).toMatchObject([{ repaired: 2 }]);
  });

  it("keeps a person's decisions when it is set aside, and not when it is deleted", async () => {
    const folder = temporaryFolder();
    async function promptAfterFaults() {
      const { coach, chat } = await coaching({ store: folder, host: "box" });
      for (let n = 0; n < 5; n++) chat.prepare(REPAIRABLE);
      const prompt = (await coach.conversation({ model: "small", tools: TOOLS })).systemPrompt("Base.");
      await coach.close();
      return prompt;
    }
    expect(await promptAfterFaults()).not.toBe("Base.");
    await startCommand(["rules", "remove", "numberFromString", "--store", folder]).ended;
    for (const damage of ["", '{"version":1,"bat']) {
      writeFileSync(join(folder, "store.json"), damage);
      expect([await promptAfterFaults(), await promptAfterFaults()]).toEqual(["Base.", "Base."]);
    }
    rmSync(join(folder, "store.json"));
    expect(await promptAfterFaults()).not.toBe("Base.");
    expect(JSON.parse(filesIn(folder)["decisions.json"]).profiles).toEqual([]);
  });

  it("starts afresh when the saved decisions are damaged too, and keeps both files", async () => {
    const folder = temporaryFolder();
    for (const name of ["store.json", "decisions.json"]) writeFileSync(join(folder, name), "{");
    expect(await repairOnce(folder)).toHaveLength(2);
    expect(Object.keys(filesIn(folder)).filter((name) => name.includes("corrupt"))).toHaveLength(2);
    expect(await modelsIn(folder)).toMatchObject([{ repaired: 1 }]);
  });
});

describe.skipIf(process.platform === "win32")("permissions", () => {
  it("are private on every file that is created", async () => {
    const folder = temporaryFolder();
    const { coach, chat } = await coaching({ store: folder }, { id: "kept" });
    chat.prepare(REPAIRABLE);
    await coach.close();
    await startCommand(["rules", "remove", "numberFromString", "--store", folder]).ended;
    await startCommand(["health", "--html", join(folder, "page.html"), "--store", folder]).ended;
    const modes = Object.keys(filesIn(folder)).map((name) => statSync(join(folder, name)).mode & 0o777);
    expect(modes).toEqual(Array(5).fill(0o600));
  });

  it.each([0o600, 0o640])("stay at %i through a write, as does the owner", async (mode) => {
    const folder = temporaryFolder();
    const file = join(folder, "store.json");
    await repairOnce(folder);
    chmodSync(file, mode);
    if (process.getuid() === 0) chownSync(file, 65534, 65534);
    const { mode: full, uid, gid } = statSync(file);
    await repairOnce(folder);
    expect(statSync(file)).toMatchObject({ mode: full, uid, gid });
  });
});

describe("the store's memos", () => {
  const memo = (key, value = key, expiresAt = NOW + 1000) => ({ key, value, expiresAt });

  it("are written without the profiles' file", async () => {
    const folder = temporaryFolder();
    await fileStore(folder).write(batch([], [memo("a")]));
    expect(Object.keys(filesIn(folder))).toEqual([expect.stringMatching(/^memos/)]);
  });

  it("survive a line that a crash cut short", async () => {
    const folder = temporaryFolder();
    const store = fileStore(folder);
    await store.write(batch([], [memo("a", "old", NOW + 1)]));
    appendFileSync(join(folder, Object.keys(filesIn(folder))[0]), `\n["a",${NOW + 1000},"cut sho`);
    await store.write(batch([], [memo("a", "new")], NOW + 1));
    expect(await store.recall(["a"], NOW + 1)).toEqual(["new"]);
  });

  it("keep to two files of 32 KiB in each bucket, and the oldest go first", async () => {
    const folder = temporaryFolder();
    const store = fileStore(folder);
    const scouts = Array.from({ length: 8000 }, (_, n) => memo(`key${n}`, "", NOW + 1));
    await store.write(batch([], scouts));
    const [[bucket, lines]] = Object.entries(filesIn(folder)).sort(([, a], [, b]) => b.length - a.length);
    const neighbours = lines.match(/key\d+/g);
    expect(neighbours.length).toBeGreaterThan(8);

    const value = "x".repeat(15_000);
    await store.write(
      batch(
        [],
        neighbours.map((key) => memo(key, value)),
        NOW + 1,
      ),
    );
    const pair = Object.entries(filesIn(folder)).filter(([name]) => name.startsWith(bucket.replace(/\.1$/, "")));
    expect(pair.reduce((sum, [, text]) => sum + text.length, 0)).toBeLessThanOrEqual(64 * 1024);
    expect(await store.recall([neighbours[0], ...neighbours.slice(-3)], NOW + 1)).toEqual([
      undefined,
      value,
      value,
      value,
    ]);
  });

  it("are removed from the disk after they expire", async () => {
    const folder = temporaryFolder();
    const store = fileStore(folder);
    await store.write(batch([], [memo("a", "expired"), memo("b", "expired"), memo("c", "expired")]));
    for (let minute = 1; minute <= 200; minute++) {
      await store.write(batch([], [memo("keeper", "kept", NOW + 1e9)], NOW + minute * 60_000));
    }
    expect(Object.values(filesIn(folder))).toEqual([`\n["keeper",${NOW + 1e9},"kept"]`]);
  });
});
