import { chmodSync, cpSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "redis";
import { redisStore } from "toolcoach/redis";
import { describe, expect, it, onTestFinished } from "vitest";
import { CLEAN, coaching, filesIn, modelsIn, TOOLS, temporaryFolder } from "./helpers.js";
import { startCommand, startScript } from "./processes.js";
import { hasRedis, startRedis } from "./redis-server.js";

// Written by the gateway and the library of 0.1, under two spellings of one model, with a bounce and a removed rule.
const FIXTURE = "test/fixtures/release-0.1";
const WRITTEN_AT = 1798578710000;
const ADDRESS = { model: "small:latest", endpoint: "http://localhost:18434/v1" };

const memoKeysIn = (folder) =>
  Object.entries(filesIn(folder))
    .flatMap(([name, text]) => (name.startsWith("memos") ? text.split("\n").filter(Boolean) : []))
    .map((line) => JSON.parse(line)[0]);
const distinct = (keys) => [...new Set(keys)].sort();
const rulesAmong = (keys) => distinct(keys.filter((key) => key.startsWith("rules:")));

function oldFolder() {
  const folder = temporaryFolder();
  cpSync(`${FIXTURE}/folder`, folder, { recursive: true });
  return { open: () => folder, source: JSON.stringify(folder), memoKeys: () => memoKeysIn(folder) };
}

async function oldRedis() {
  const { url, remove } = await startRedis();
  onTestFinished(remove);
  const client = await createClient({ url }).connect();
  onTestFinished(() => client.destroy());
  for (const line of readFileSync(`${FIXTURE}/redis.jsonl`, "utf8").trim().split("\n"))
    await client.sendCommand(JSON.parse(line));
  // Enough more for the upgrade to take several steps.
  const more = Array.from({ length: 2500 }, (_, n) => `toolcoach:memo|attempt${n}`);
  await client.mSet(more.map((key) => [key, `${WRITTEN_AT + 1e9}:"sealed"`]));
  await client.zAdd(
    "toolcoach:memos",
    more.map((value) => ({ value, score: WRITTEN_AT + 1e9 })),
  );
  return {
    open: () => redisStore(url, { timeoutMs: 10_000 }),
    source: `(await import("toolcoach/redis")).redisStore("${url}", { timeoutMs: 10000 })`,
    memoKeys: async () => (await client.keys("toolcoach:memo|*")).map((key) => key.split("|")[1]),
  };
}

for (const [kind, create] of Object.entries({ folder: oldFolder, Redis: oldRedis })) {
  describe.skipIf(kind === "Redis" && !hasRedis)(`a ${kind} store written by 0.1`, () => {
    it("opens with its counts, decisions and frozen rules", async () => {
      const store = (await create()).open();
      const { coach, chat, warnings } = await coaching({ store, host: "box", now: () => WRITTEN_AT }, ADDRESS);
      const resumed = async (id) => (await coach.conversation({ ...ADDRESS, tools: TOOLS, id })).systemPrompt("Base.");
      expect(chat.systemPrompt("Base.")).toMatch(/number/);
      expect(chat.systemPrompt("Base.")).not.toMatch(/null/);
      expect(await resumed("before the rule")).toBe("Base.");
      expect(await resumed("after the rule")).toBe(
        'Base.\n\nWhen you call tools:\n- Send numeric arguments as JSON numbers, without quotes: "count": 5, not "count": "5".',
      );

      chat.prepare(CLEAN);
      const { models } = await coach.health();
      expect(models).toMatchObject([{ model: "small", clean: 1, repaired: 7, bounced: 1 }]);
      expect(models[0].modes).toContainEqual(expect.objectContaining({ mode: "nullOptionalDrop", rule: "removed" }));
      expect(warnings).toEqual([]);
    });

    it("loses its hidden attempts and no frozen rules when three processes open it at once", async () => {
      const { open, source, memoKeys } = await create();
      const before = await memoKeys();
      expect(before.length).toBeGreaterThan(rulesAmong(before).length);
      await modelsIn(open());
      expect(distinct(await memoKeys())).toEqual(distinct(before));

      const script = `const coach = createCoach({ store: ${source}, now: () => ${WRITTEN_AT} });
        await coach.conversation({ model: "other", tools });`;
      const runs = await Promise.all([1, 2, 3].map(() => startScript(script).ended));
      expect(runs).toMatchObject(Array(3).fill({ code: 0, stderr: "" }));
      expect(distinct(await memoKeys())).toEqual(rulesAmong(before));
    });
  });
}

it.skipIf(process.platform === "win32")("makes private the files that 0.1 left readable by all", async () => {
  const store = oldFolder().open();
  const files = ["store.json", "events.jsonl"].map((name) => join(store, name));
  for (const file of files) chmodSync(file, 0o644);
  await coaching({ store });
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
});

it("migrates a folder of 0.1 once, without its hidden attempts, and leaves it as it is", async () => {
  const [source, target] = [oldFolder().open(), temporaryFolder()];
  const before = filesIn(source);
  const env = { NODE_OPTIONS: `--import=data:text/javascript,Date.now=()=>${WRITTEN_AT}` };
  for (let run = 0; run < 2; run++) await startCommand(["migrate", source, "--store", target], env).ended;
  expect(distinct(memoKeysIn(target))).toEqual(rulesAmong(memoKeysIn(source)));
  expect(await modelsIn(target)).toMatchObject([{ repaired: 7, bounced: 1 }]);
  expect(filesIn(source)).toEqual(before);
});
