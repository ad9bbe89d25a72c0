import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { quotedNumber, tools } from "../coach/helpers.js";
import { file, jsonLines, toolcoach } from "../replay/run.js";
import { hasRedis, startRedis } from "../store/redis-server.js";

/** With --reset, no request is sent. */
const RESET_PROBE = ["probe", "--reset", "--upstream", "http://127.0.0.1:1/v1", "--model", "m"];

it.skipIf(!hasRedis)("the commands learn, report and decide in Redis", async () => {
  const redis = await startRedis();
  onTestFinished(redis.remove);
  const run = (args, input = "") => {
    const { status, stdout, stderr } = toolcoach([...args, "--store", redis.url, "--json"], input);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout;
  };
  run(["replay", "-", "--learn"], jsonLines(Array(3).fill({ model: "m", tools, call: quotedNumber })));
  expect(JSON.parse(run(["rules"])).models[0].block).toContain("When you call tools");
  run(["rules", "remove", "numberFromString"]);
  run(RESET_PROBE);
  expect(JSON.parse(run(["health"])).models).toMatchObject([
    { host: "shared", repaired: 3, modes: [{ rule: "removed" }] },
    { host: "shared", endpoint: "http://127.0.0.1:1" },
  ]);
});

it("probe fails when the store does not take its verdict", () => {
  const { status, stderr } = toolcoach([...RESET_PROBE, "--store", join(file("plain", ""), "inner")]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("did not take the verdict") });
});
