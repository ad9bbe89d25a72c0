import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { fileStore } from "../../store/file/index.js";
import { tryLock } from "../../store/file/lock.js";
import { batch, delta, filesIn, KEY, modelsIn, oneRepair, temporaryFolder } from "./helpers.js";
import { startScript } from "./processes.js";

const isWindows = process.platform === "win32";

const opening = `const coach = createCoach({ host: "box" });
  const chat = await coach.conversation({ model: "small", tools });`;

describe("a file store shared by processes", () => {
  it("keeps exactly 1,600 of 8 processes' 200 repairs each, in the counts and in the log", async () => {
    const folder = temporaryFolder();
    // A dead holder's lock is there for all eight to break at once.
    mkdirSync(join(folder, "store.json.lock"));
    writeFileSync(join(folder, "store.json.lock", "1.elsewhere.x"), "");
    utimesSync(join(folder, "store.json.lock", "1.elsewhere.x"), 0, 0);
    const script = `${opening}
      for (let n = 1; n <= 200; n++) {
        chat.prepare(repairable);
        if (n % 7 === 0) await coach.close();
      }`;
    const runs = Array.from({ length: 8 }, () => startScript(script, { env: { TOOLCOACH_STORE: folder } }).ended);
    for (const run of await Promise.all(runs)) expect(run).toEqual({ code: 0, stdout: "", stderr: "" });

    expect(await modelsIn(folder)).toMatchObject([{ calls: 1600, repaired: 1600 }]);
    const lines = readFileSync(join(folder, "events.jsonl"), "utf8").trimEnd().split("\n");
    expect(lines.filter((line) => JSON.parse(line).type === "repair")).toHaveLength(1600);
    expect(readdirSync(folder).sort()).toEqual(["events.jsonl", "store.json"]);
  });

  it.each([
    ["running out of work", "", 0],
    ["process.exit", "process.exit(3)", 3],
    ["an uncaught error", "throw new Error('boom')", 1],
  ])("is flushed on %s", async (_how, ending, code) => {
    const folder = temporaryFolder();
    const script = `${opening} chat.prepare(clean); chat.prepare(repairable); ${ending}`;
    expect(await startScript(script, { env: { TOOLCOACH_STORE: folder } }).ended).toMatchObject({ code });
    expect(await modelsIn(folder)).toMatchObject([{ clean: 1, repaired: 1 }]);
    expect(JSON.parse(filesIn(folder)["events.jsonl"])).toMatchObject({ type: "repair", succeeded: null });
  });

  it.skipIf(isWindows)("stays readable and unlocked after kill -9 during a flush", async () => {
    const folder = temporaryFolder();
    const lock = join(folder, "store.json.lock");
    const store = fileStore(folder);
    const rows = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`tool|t${n}`, { clean: 1 }]));
    await store.write(batch(Array.from({ length: 30 }, (_, n) => delta(rows, {}, { ...KEY, model: `m${n}` }))));

    const script = `${opening} for (;;) { chat.prepare(repairable); await coach.close(); console.log("flushed"); }`;
    for (let killedHolding = 0; killedHolding < 3; ) {
      const { child, ended, prints } = startScript(script, { env: { TOOLCOACH_STORE: folder } });
      await prints(/flushed/);
      while (!existsSync(lock)) await nextTurn();
      child.kill("SIGKILL");
      await ended;
      if (existsSync(lock) && readdirSync(lock).length > 0) killedHolding++;

      expect(await store.list()).toHaveLength(31);
      // This never waits, so the dead holder's lock is gone at the first try.
      const taken = tryLock(lock);
      expect(taken).toBeDefined();
      taken.release();
      expect(readdirSync(folder).sort()).toEqual(["events.jsonl", "store.json"]);
    }
  });

  it("does not let a holder that was taken for dead overwrite its successor", async () => {
    const folder = temporaryFolder();
    const lockFolder = join(folder, "store.json.lock");
    const sleeper = tryLock(lockFolder);
    expect(tryLock(lockFolder)).toBeUndefined();
    // From the future: the clock was set back.
    const later = new Date(Date.now() + 3_600_000);
    utimesSync(join(lockFolder, readdirSync(lockFolder)[0]), later, later);

    await fileStore(folder).write(oneRepair());
    const successor = tryLock(lockFolder);
    expect(sleeper.commit(join(folder, "store.json"), "stale")).toBe(false);
    sleeper.release();
    expect(tryLock(lockFolder)).toBeUndefined();
    successor.release();
    expect((await fileStore(folder).read(KEY)).rows["total|"]).toEqual({ repaired: 1 });
  });
});

describe.skipIf(isWindows)("a file store that cannot be written", () => {
  // Root may write anywhere, so it becomes an ordinary user once the package has loaded.
  const dropRoot = "if (process.getuid() === 0) process.setuid(65534);";
  const working = `const coach = createCoach({ host: "box", onWarning: (message) => console.error(message) });
    for (let n = 0; n < 3; n++) {
      const chat = await coach.conversation({ model: "small", tools, id: "chat" + n });
      const result = await chat.wrap((_name, { limit }) => "read " + limit)("read", repairable.arguments);
      console.log(result.split("\\n").at(-1));
      await coach.close();
    }
    (await coach.conversation({ model: "small", tools })).prepare(repairable);`;

  it.each([
    ["read-only", /EACCES/, { prelude: dropRoot, mode: 0o555 }],
    ["unreadable", /EACCES/, { prelude: dropRoot, mode: 0o000 }],
    ["full", /EFBIG/, { limits: "ulimit -f 0" }],
    ["under a file", /ENOTDIR/, { subfolder: "store.json/inner" }],
  ])("warns once and at shutdown, fails no call and keeps its file when it is %s", async (_state, cause, setting) => {
    const { prelude = "", mode = 0o700, limits, subfolder = "" } = setting;
    const folder = temporaryFolder();
    await fileStore(folder).write(oneRepair());
    const before = filesIn(folder)["store.json"];

    chmodSync(folder, mode);
    const env = { TOOLCOACH_STORE: join(folder, subfolder) };
    const { code, stdout, stderr } = await startScript(prelude + working, { env, limits }).ended;
    chmodSync(folder, 0o700);

    expect({ code, stdout }).toEqual({ code: 0, stdout: "read 5\n".repeat(3) });
    expect(stderr.trimEnd().split("\n")).toEqual([
      expect.stringMatching(cause),
      expect.stringContaining("Shutting down"),
    ]);
    expect(filesIn(folder)["store.json"]).toBe(before);
    expect(readdirSync(folder)).not.toContain("store.json.lock");
  });
});
