import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";
import { answered, opening, startGateway } from "./gateways.js";
import { CLEAN, INVALID, REPAIRABLE, TOOLS, temporaryFolder } from "./helpers.js";
import { startCommand } from "./processes.js";

const linesIn = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const replayed = async (file) => linesIn((await startCommand(["replay", file, "--json"]).ended).stdout);

describe.skipIf(process.platform === "win32")("--record at the gateway", () => {
  it("writes each faulty call once, hidden attempts too, and nothing else of a request", async () => {
    const file = join(temporaryFolder(), "calls.jsonl");
    const cutOff = { name: "read", arguments: '{"path":"a.txt"' };
    const model = await scriptedServer([
      { calls: [INVALID] },
      { calls: [REPAIRABLE] },
      { calls: [cutOff], cutOff: true },
      { calls: [CLEAN] },
      { text: "Done." },
    ]);
    const gateway = await startGateway(`${model.origin}/v1`, temporaryFolder(), TOOLS, {}, ["--record", file]);
    const messages = opening("PRIVATE");
    while (model.steps.length > 0) {
      const reply = await gateway.complete(messages, { headers: { authorization: "Bearer PRIVATE" } });
      messages.push(...answered(reply, "PRIVATE"));
    }
    expect((await gateway.stop()).stderr).toContain(`recording faulty calls to ${file}`);

    const recording = readFileSync(file, "utf8");
    expect(recording).not.toContain("PRIVATE");
    expect(linesIn(recording)).toMatchObject([INVALID, REPAIRABLE, cutOff].map((call) => ({ model: "small", call })));
    expect(await replayed(file)).toMatchObject([{ reason: "invalid" }, { outcome: "repaired" }, { reason: "cut-off" }]);
  });

  it("works under run", async () => {
    const file = join(temporaryFolder(), "calls.jsonl");
    const model = await scriptedServer([{ calls: [REPAIRABLE] }]);
    const tools = [{ type: "function", function: { name: "read", parameters: TOOLS[0].inputSchema } }];
    const body = JSON.stringify({ model: "small", messages: opening("Read."), tools });
    const agent = `fetch(process.env.OPENAI_BASE_URL + "/chat/completions", {
      method: "POST", headers: { "content-type": "application/json" }, body: process.argv[1] }).then((reply) => reply.text())`;
    const flags = ["--upstream", `${model.origin}/v1`, "--store", temporaryFolder(), "--record", file];
    const { code, stderr } = await startCommand(["run", ...flags, "--", process.execPath, "-e", agent, body]).ended;
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/^toolcoach: recording/) });
    expect(await replayed(file)).toMatchObject([{ outcome: "repaired", arguments: { limit: 5 } }]);
  });
});
