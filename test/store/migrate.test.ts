import { cpSync } from "node:fs";
import { join } from "node:path";
import { redisStore } from "toolcoach/redis";
import { describe, expect, it, onTestFinished } from "vitest";
import { coaching, filesIn, modelsIn, REPAIRABLE, TOOLS, temporaryFolder } from "./helpers.js";
import { startCommand } from "./processes.js";
import { hasRedis, startRedis } from "./redis-server.js";

async function learn(store, host) {
  const { coach, chat } = await coaching({ store, host });
  for (let n = 0; n < 4; n++) chat.prepare(REPAIRABLE);
  const prompt = (await coach.conversation({ model: "small", tools: TOOLS, id: "kept" })).systemPrompt("Base.");
  await coach.close();
  return prompt;
}

async function migrate(...commandArguments) {
  const { code, stdout, stderr } = await startCommand(["migrate", "--json", ...commandArguments]).ended;
  return code === 0 ? JSON.parse(stdout) : stderr;
}

describe("toolcoach migrate", () => {
  it.skipIf(!hasRedis)("takes a machine's rules to Redis, where a fleet finds them", async () => {
    const redis = await startRedis();
    onTestFinished(redis.remove);
    const folder = temporaryFolder();
    const prompt = await learn(folder);
    await learn(folder, "gpu-box");
    const before = filesIn(folder);

    expect(await migrate(folder, "--store", redis.url)).toMatchObject({ copied: 2, skipped: 0 });
    expect(filesIn(folder)).toEqual(before);
    const models = await modelsIn(redisStore(redis.url));
    expect(models.map(({ host, repaired }) => `${host} ${repaired}`).sort()).toEqual(["gpu-box 4", "shared 4"]);
    const { chat } = await coaching({ store: redisStore(redis.url) });
    expect(chat.systemPrompt("Base.")).toBe(prompt);
    expect(prompt).not.toBe("Base.");
  });

  it("adds several folders up, and each only once", async () => {
    const [first, second, copy, target] = Array.from({ length: 4 }, temporaryFolder);
    await learn(first, "a");
    await learn(second, "b");
    cpSync(first, copy, { recursive: true });
    const into = ["--store", target, "--host", "all"];

    expect(await migrate(first, ...into)).toMatchObject({ copied: 1, memos: 2 });
    expect(await migrate(second, ...into)).toMatchObject({ copied: 1 });
    expect(await migrate(copy, ...into)).toMatchObject({ copied: 0, skipped: 1, changedSince: 0 });
    await learn(first, "a");
    expect(await migrate(first, ...into)).toMatchObject({ copied: 0, skipped: 1, changedSince: 1 });
    expect(await modelsIn(target)).toMatchObject([{ host: "all", repaired: 8 }]);
  });

  it("refuses a source that is missing, a URL or the target itself", async () => {
    const folder = temporaryFolder();
    await learn(folder);
    expect(await migrate(join(folder, "absent"), "--store", folder)).toContain("There is no store in");
    expect(await migrate("other://store", "--store", folder)).toContain("Give the target as --store");
    expect(await migrate(folder, "--store", `${folder}/.`)).toContain("both the source and the target");
    expect(await migrate(folder, "--store", "other://user:pw@store")).toMatch(/cannot begin with other:\/\/\n$/);
  });
});
