import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLEAN, TOOLS, temporaryFolder } from "../store/helpers.js";
import { startRig } from "./rig.js";

const read = { ...TOOLS[0], description: "Reads a file." };
const write = { name: "write", inputSchema: { type: "object" } };
const done = { content: [] };
const example = {
  tool: "read",
  request: "Open the tide table.",
  arguments: { path: "harbour/tides-v7.csv" },
  result: "6:10",
};

function rigWith(models) {
  const config = join(temporaryFolder(), "config.json");
  writeFileSync(config, JSON.stringify({ models }));
  return startRig({ flags: ["--config", config] });
}

describe("lessons at the MCP proxy", () => {
  it("are the model's configured ones, in their tools' descriptions, on every listing", async () => {
    const sentences = [{ tool: "write", sentence: "Write whole files." }, "Be brief."];
    const other = { sentences: [{ tool: "read", sentence: "Not for this model." }] };
    const { list, child, ended } = await rigWith({ small: { sentences, examples: [example] }, other });
    const { tools } = (await list([read, write])).result;
    expect(tools).toEqual([
      { ...read, description: expect.stringMatching(/^Reads a file\.\n\nExample.*tide table.*tides-v7\.csv"}$/) },
      { ...write, description: "Write whole files." },
    ]);
    expect((await list([read, write])).result.tools).toEqual(tools);
    child.stdin.end();
    expect((await ended).stderr).toContain("only sentences that name a tool");
  });

  it("bounce a copy of an example once, also from an earlier page", async () => {
    const { client, list, call, answer } = await rigWith({ "*": { examples: [example] } });
    await list([read]);
    client.send({ id: 0, method: "tools/list", params: { cursor: "2" } });
    await answer({ tools: [write] });
    await client.read();
    call(1, "write", example.arguments);
    expect(await client.read()).toMatchObject({ id: 1, result: { isError: true } });
    call(2, "write", example.arguments);
    expect(await answer(done)).toMatchObject({ id: 2, params: { arguments: example.arguments } });
  });

  it("are never learnt ones", async () => {
    const { client, list, call } = await startRig();
    await list([read]);
    for (let id = 0; id < 8; id++) {
      call(id, "read", {});
      expect((await client.read()).result.isError).toBe(true);
    }
    expect((await list([read, write])).result.tools).toEqual([read, write]);
  });

  it("count nothing for a client that only lists", async () => {
    const { list, models } = await startRig();
    await list([read]);
    expect(await models()).toEqual([]);
  });

  it("keep the order of the server's messages, and checking, when a tool is listed twice", async () => {
    const { client, server, call, answer } = await rigWith({ small: { examples: [example] } });
    call(1, "read", { ...JSON.parse(CLEAN.arguments), limit: "5" });
    await answer({ tools: [read, read] });
    expect((await answer(done)).params.arguments.limit).toBe(5);
    await client.read();
    client.send({ id: 2, method: "tools/list" });
    await answer({ tools: [read, read] });
    server.send({ method: "notifications/message" });
    expect([await client.read(), await client.read()]).toMatchObject([{ id: 2 }, { method: "notifications/message" }]);
  });
});
