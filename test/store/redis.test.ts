import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { createClient } from "redis";
import { redisStore } from "toolcoach/redis";
import { describe, expect, it, onTestFinished } from "vitest";
import { batch, CLEAN, coaching, KEY, modelsIn, NOW, oneRepair, REPAIRABLE, TOOLS } from "./helpers.js";
import { startScript } from "./processes.js";
import { hasRedis, startRedis } from "./redis-server.js";

async function ownRedis(...options) {
  const redis = await startRedis(...options);
  onTestFinished(redis.remove);
  return redis;
}

function open(url, options = {}) {
  const store = redisStore(url, { timeoutMs: 10_000, ...options });
  onTestFinished(() => store.close());
  return store;
}

/** Passes traffic on, but hangs up in place of the answer to the first script. */
async function losingOneAnswer(port) {
  let armed = true;
  const proxy = createServer((client) => {
    const server = connect(port, "127.0.0.1");
    let losing = false;
    client.on("data", (chunk) => {
      if (armed && chunk.includes("EVAL")) [armed, losing] = [false, true];
      server.write(chunk);
    });
    server.on("data", (chunk) => (losing ? client.destroy() : client.write(chunk)));
    client.on("close", () => server.destroy());
    for (const socket of [client, server]) socket.on("error", () => {});
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  return `redis://127.0.0.1:${proxy.address().port}`;
}

describe.skipIf(!hasRedis)("a Redis store", () => {
  it("keeps the last known rules while Redis is down, and delivers the counts once when it is back", async () => {
    const redis = await ownRedis();
    const { coach, chat, warnings } = await coaching({ store: open(redis.url) });
    for (let n = 0; n < 5; n++) chat.prepare(REPAIRABLE);
    await coach.health();
    const prompt = (await coach.conversation({ model: "small", tools: TOOLS })).systemPrompt("Base.");
    expect(prompt).not.toBe("Base.");

    await redis.stop();
    for (let n = 0; n < 3; n++) {
      const during = await coach.conversation({ model: "small", tools: TOOLS, id: `during${n}` });
      expect(during.systemPrompt("Base.")).toBe(prompt);
      expect(during.prepare(REPAIRABLE).outcome).toBe("repaired");
      during.prepare(CLEAN);
      await coach.health();
    }
    expect(warnings).toHaveLength(1);

    await redis.start();
    await coach.close();
    expect(await modelsIn(open(redis.url))).toMatchObject([{ host: "shared", clean: 3, repaired: 8 }]);
  });

  it("applies a batch once when the answer to it is lost", async () => {
    const redis = await ownRedis();
    const { coach, chat, warnings } = await coaching({ store: open(await losingOneAnswer(redis.port)) });
    chat.prepare(REPAIRABLE);
    await coach.health();
    expect(warnings).toHaveLength(1);
    expect(await modelsIn(open(redis.url))).toMatchObject([{ repaired: 1 }]);
    chat.prepare(REPAIRABLE);
    await coach.close();
    expect(await modelsIn(open(redis.url))).toMatchObject([{ repaired: 2 }]);
  });

  it.skipIf(process.platform === "win32")("gives up on a server that hangs, and works again after", async () => {
    const redis = await ownRedis();
    const store = open(redis.url, { timeoutMs: 400 });
    const sent = oneRepair();
    await store.list();
    redis.freeze();
    await expect(store.write(sent)).rejects.toThrow("no answer in time");
    await expect(store.read(KEY)).rejects.toThrow("no answer in time");
    redis.thaw();
    await store.write(sent);
    expect((await store.read(KEY)).rows["total|"]).toEqual({ repaired: 1 });
  });

  it("lets a process end by itself, and gets its counts first", async () => {
    const redis = await ownRedis();
    const script = `const { redisStore } = await import("toolcoach/redis");
      const coach = createCoach({ store: redisStore("${redis.url}", { timeoutMs: 10000 }) });
      const chat = await coach.conversation({ model: "small", tools });
      for (let n = 0; n < 200; n++) chat.prepare(repairable);`;
    const runs = await Promise.all(Array.from({ length: 3 }, () => startScript(script).ended));
    expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(await modelsIn(open(redis.url))).toMatchObject([{ repaired: 600 }]);
  });

  it("logs in with the URL's password, and never repeats it", async () => {
    const { port } = await ownRedis("--requirepass", "right/pw");
    expect(await open(`redis://:right%2Fpw@127.0.0.1:${port}/3`).list()).toEqual([]);
    const refusal = await open(`redis://:wrong-pw@127.0.0.1:${port}`).list().catch(String);
    expect(refusal).toMatch(/WRONGPASS/);
    expect(refusal).not.toContain("wrong-pw");
    expect(() => redisStore(`redis://:right/pw@127.0.0.1:${port}`)).toThrow(/^A Redis URL looks like(?!.*right)/);
  });

  it("leaves a newer version's data untouched", async () => {
    const redis = await ownRedis();
    const client = await createClient({ url: redis.url }).connect();
    onTestFinished(() => client.destroy());
    await client.set("toolcoach:version", "2");
    const store = open(redis.url);
    await expect(store.write(oneRepair())).rejects.toThrow("format version 2");
    await expect(store.read(KEY)).rejects.toThrow("format version 2");
    expect(await client.keys("*")).toEqual(["toolcoach:version"]);
  });

  it("drops the oldest memos past its cap", async () => {
    const store = open((await ownRedis()).url, { maxMemos: 2 });
    const keys = ["c", "b", "a"];
    for (const [n, key] of keys.entries())
      await store.write(batch([], [{ key, value: key, expiresAt: NOW + 1e6 + n }]));
    expect(await store.recall(keys, NOW)).toEqual([undefined, "b", "a"]);
  });

  it("drops the oldest memos past 256 MiB, and counts none that has expired", async () => {
    const { url } = await ownRedis();
    const client = await createClient({ url }).connect();
    onTestFinished(() => client.destroy());
    const store = open(url);
    const memo = (key, expiresAt) => ({ key, value: "x".repeat(1000), expiresAt });
    await store.write(batch([], [memo("z", NOW + 1e6)]));
    const one = Number(await client.get("toolcoach:memo-bytes"));
    expect(one).toBeGreaterThan(1000);
    await store.write(batch([], [memo("z", NOW + 3e6)], NOW + 2e6));
    expect(Number(await client.get("toolcoach:memo-bytes"))).toBe(one);

    await client.set("toolcoach:memo-bytes", 256 * 2 ** 20 - one);
    await store.write(batch([], [memo("b", NOW + 4e6), memo("a", NOW + 5e6)], NOW + 2e6));
    expect((await store.recall(["z", "b", "a"], NOW + 2e6)).map(Boolean)).toEqual([false, true, true]);
  });

  it("says so when the process exits before its counts are sent", async () => {
    const script = `const { redisStore } = await import("toolcoach/redis");
      const coach = createCoach({ store: redisStore("${(await ownRedis()).url}", { timeoutMs: 10000 }) });
      (await coach.conversation({ model: "small", tools })).prepare(repairable);
      process.exit();`;
    expect((await startScript(script).ended).stderr).toMatch(/^ToolcoachWarning: Shutting down with counts.*\n$/);
  });
});

it.each([
  ["localhost", ["localhost"]],
  ["127.0.0.1", []],
])("names the server in the TLS greeting to rediss://%s only if it has a name", async (host, expected) => {
  const names = [];
  const SNICallback = (name, done) => {
    names.push(name);
    done(new Error("No certificate."));
  };
  const server = createTlsServer({ SNICallback }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const greeted = once(server, "tlsClientError");
  await expect(open(`rediss://${host}:${server.address().port}`).list()).rejects.toThrow();
  await greeted;
  expect(names).toEqual(expected);
});
