import { redisStore } from "toolcoach/redis";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";
import { answered, opening, startGateway } from "./gateways.js";
import { CLEAN, modelsIn, REPAIRABLE, TOOLS, temporaryFolder } from "./helpers.js";
import { hasRedis, startRedis } from "./redis-server.js";

async function sharedStore(kind) {
  if (kind === "folder") {
    const folder = temporaryFolder();
    return { location: folder, store: folder };
  }
  const redis = await startRedis();
  onTestFinished(redis.remove);
  return { location: redis.url, store: redisStore(redis.url) };
}

describe.skipIf(process.platform === "win32").each(["Redis", "folder"])("two gateways that share one %s", (kind) => {
  it.skipIf(kind === "Redis" && !hasRedis)(
    "share rules, and keep the prefix of a conversation that moves",
    async () => {
      const { location, store } = await sharedStore(kind);
      const model = await scriptedServer();
      const [first, second] = await Promise.all([0, 1].map(() => startGateway(model.url, location, TOOLS)));

      /** Adds one turn to `messages`, and returns what the model was sent for it. */
      async function turn(gateway, messages, ...calls) {
        model.steps.push({ calls });
        messages.push(...answered(await gateway.complete(messages)));
        return model.requests.at(-1).body.messages;
      }

      const early = opening("Begun before the rule.");
      await turn(first, early, REPAIRABLE);
      const earlySent = await turn(first, early, REPAIRABLE, REPAIRABLE, REPAIRABLE);
      expect(earlySent[0].content).toBe("Base.");
      expect(earlySent.at(-1).content).toContain("<repair_note>");
      await vi.waitFor(async () => expect(await modelsIn(store)).toMatchObject([{ repaired: 4 }]), 20_000);

      const late = opening("Begun after the rule.");
      const lateSent = await turn(second, late, CLEAN);
      expect(lateSent[0].content).toMatch(/^Base\.\n\n.*number/is);

      expect((await turn(second, early, CLEAN)).slice(0, earlySent.length)).toEqual(earlySent);
      expect((await turn(first, late, CLEAN)).slice(0, lateSent.length)).toEqual(lateSent);

      for (const gateway of [first, second]) expect(await gateway.stop()).toMatchObject({ code: 0, stderr: "" });
      expect(await modelsIn(store)).toMatchObject([{ calls: 7, repaired: 4, clean: 3 }]);
    },
  );
});
