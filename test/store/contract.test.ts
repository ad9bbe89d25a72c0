import { redisStore } from "toolcoach/redis";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { fileStore } from "../../store/file/index.js";
import { MAX_PROFILES, memoryStore } from "../../store/index.js";
import { batch, delta, KEY, NOW, oneRepair, temporaryFolder } from "./helpers.js";
import { hasRedis, startRedis } from "./redis-server.js";

let redis = null;
beforeAll(async () => {
  if (hasRedis) redis = await startRedis();
});
afterAll(() => redis?.remove());

/** Each makes an empty store, and returns a function that opens one more handle on it. */
const backEnds = {
  memory() {
    const store = memoryStore();
    return () => store;
  },
  file() {
    const folder = temporaryFolder();
    return () => fileStore(folder);
  },
  redis() {
    const prefix = `${crypto.randomUUID()}:`;
    return () => redisStore(redis.url, { prefix, timeoutMs: 10_000 });
  },
};

for (const [name, create] of Object.entries(backEnds)) {
  describe.skipIf(name === "redis" && !hasRedis)(`the ${name} store`, () => {
    let store = null;
    let other = null;
    beforeEach(() => {
      const open = create();
      [store, other] = [open(), open()];
      onTestFinished(() => Promise.all([store.close?.(), other.close?.()]));
    });

    it("starts empty", async () => {
      expect(await store.list()).toEqual([]);
      expect(await store.read(KEY)).toBeUndefined();
      expect(await store.recall(["a"], NOW)).toEqual([undefined]);
      expect(await store.recall([], NOW)).toEqual([]);
    });

    it("adds cells and keeps the latest time", async () => {
      await store.write(batch([delta({ "total|": { clean: 2, at: NOW } })]));
      await other.write(batch([delta({ "total|": { clean: 3, bounced: 1, repaired: 0, at: NOW - 5 } })]));
      expect(await store.read(KEY)).toEqual(delta({ "total|": { clean: 5, bounced: 1, at: NOW } }));
    });

    it("replaces a record only with a higher revision", async () => {
      const silence = (revision, silenced) => ({ "silence|m": { revision, value: { silenced } } });
      for (const records of [silence(9, false), silence(10, true), silence(10, false), silence(2, false)]) {
        await store.write(batch([delta({}, records)]));
      }
      expect((await other.read(KEY)).records).toEqual(silence(10, true));
    });

    it("applies a batch once, however it is sent again", async () => {
      const first = oneRepair();
      await store.write(first);
      await store.write(oneRepair());
      await Promise.all([store.write(first), other.write(first)]);
      expect((await store.read(KEY)).rows["total|"]).toEqual({ repaired: 2 });
    });

    it("loses nothing to concurrent writers", async () => {
      await Promise.all(Array.from({ length: 40 }, (_, n) => (n % 2 ? store : other).write(oneRepair())));
      expect((await store.read(KEY)).rows["total|"]).toEqual({ repaired: 40 });
    });

    it("shows a reader what another handle has written since", async () => {
      for (let repaired = 1; repaired <= 3; repaired++) {
        await other.write(oneRepair());
        expect((await store.read(KEY)).rows["total|"]).toEqual({ repaired });
      }
    });

    it("keeps apart keys that differ only in where a separator falls", async () => {
      const keys = ["a|b,c,d", "a,b|c,d", "a%7Cb,c,d", "a:b,c,d", "__proto__,constructor,模型\n"].map((text) => {
        const [host, endpoint, model] = text.split(",");
        return { host, endpoint, model };
      });
      const rows = { "tool|__proto__": { clean: 1 }, "tool|a:b\n%7C": { clean: 2 } };
      await store.write(batch(keys.map((key) => delta(rows, {}, key))));
      for (const key of keys) expect(await other.read(key)).toEqual(delta(rows, {}, key));
      expect(await other.list()).toHaveLength(keys.length);
    });

    it("hands out copies", async () => {
      await store.write(oneRepair());
      (await store.read(KEY)).rows["total|"].repaired = 99;
      (await store.list())[0].rows["total|"].repaired = 99;
      expect((await store.read(KEY)).rows["total|"]).toEqual({ repaired: 1 });
    });

    it("keeps a memo's first value until it expires, on the writer's clock", async () => {
      const memo = (value, expiresAt) => ({ key: 'k"\n', value, expiresAt });
      const hour = 3_600_000;
      await store.write(batch([], [memo("first:\né\ud800", NOW + hour), memo("twin", NOW + hour)]));
      await other.write(
        batch([], [memo("second", NOW + 9 * hour), { key: "empty", value: "", expiresAt: NOW + hour }]),
      );
      expect(await other.recall(['k"\n', "k", "empty"], NOW)).toEqual(["first:\né\ud800", undefined, ""]);
      expect(await other.recall(['k"\n'], NOW + hour)).toEqual([undefined]);
      await other.write(batch([], [memo("third", NOW + 2 * hour)], NOW + hour));
      expect(await store.recall(['k"\n'], NOW + hour)).toEqual(["third"]);
      expect(await store.list()).toEqual([]);
    });

    it("bounds a profile's rows, and keeps the busy ones", async () => {
      await store.write(batch([delta({ "tool|busy": { clean: 500, at: NOW - 1000 } })]));
      for (let round = 0; round < 3; round++) {
        const flood = Array.from({ length: 1000 }, (_, n) => [`tool|t${round}-${n}`, { clean: 1, at: NOW }]);
        await store.write(batch([delta(Object.fromEntries(flood))]));
      }
      const { rows } = await other.read(KEY);
      expect(Object.keys(rows)).toHaveLength(300);
      expect(rows["tool|busy"].clean).toBe(500);
    });

    it("bounds its profiles, and keeps the busy ones", async () => {
      await store.write(batch([delta({ "total|": { clean: 500 } })]));
      const flood = Array.from({ length: MAX_PROFILES + 200 }, (_, n) => oneRepair({ ...KEY, model: `m${n}` }));
      await store.write(batch(flood.flatMap(({ deltas }) => deltas)));
      expect(await other.list()).toHaveLength(MAX_PROFILES);
      expect(await other.read(KEY)).toBeDefined();
    });

    it("works again after it is closed", async () => {
      await store.write(oneRepair());
      await store.close?.();
      await store.write(oneRepair());
      expect((await store.read(KEY)).rows["total|"]).toEqual({ repaired: 2 });
    });
  });
}
