import { appendFileSync, chmodSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { filesIn, temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";
import { startProxy, startRig } from "./rig.js";

const properties = { path: { type: "string" }, limit: { type: "integer" }, ticket: { type: "integer" } };
const tools = [
  { name: "read", inputSchema: { type: "object", properties, required: ["path"] } },
  { name: "other", inputSchema: { type: "object" } },
];
const linesIn = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Records one repaired call, and gives what the proxy printed. */
async function recordOne(file) {
  const { list, call, answer, child, ended } = await startRig({ flags: ["--record", file] });
  await list(tools);
  call(1, "read", { path: "a", limit: "5" });
  await answer({ content: [] });
  child.stdin.end();
  return (await ended).stderr;
}

describe("toolcoach mcp --record", () => {
  it("writes each faulty call once, and replay judges it as the proxy did", async () => {
    const file = join(temporaryFolder(), "calls.jsonl");
    const { client, list, call, answer, child, ended } = await startRig({ flags: ["--record", file] });
    await list(tools);
    const exact = '{"path":"b","limit":"5","ticket":12345678901234567891}';
    for (const sent of ['{"path":"a"}', exact, '{"path":"c","colour":"red"}']) {
      client.send(`{"id":1,"method":"tools/call","params":{"name":"read","arguments":${sent}}}`);
      await answer({ content: [] });
      await client.read();
    }
    call(2, "read", { limit: 5 });
    const bounce = (await client.read()).result.content[0].text;
    call(3, "fetch", {});
    await answer({ tools });
    await client.read();
    child.stdin.end();

    expect((await ended).stderr).toMatch(/^toolcoach: recording .*calls\.jsonl, with their values.*\n$/);
    expect(linesIn(readFileSync(file, "utf8")).map((line) => line.tools.length)).toEqual([1, 1, 1, 2]);
    const { code, stdout } = await startCommand(["replay", file, "--json"]).ended;
    expect(code).toBe(0);
    expect(stdout).toContain('"limit":5,"ticket":12345678901234567891');
    expect(linesIn(stdout)).toMatchObject([
      { outcome: "repaired" },
      { outcome: "clean", arguments: { colour: "red" } },
      { outcome: "bounced", message: bounce },
      { outcome: "bounced", reason: "unknown-tool" },
    ]);
  });

  it("adds to a recording that an editor saved or a crash cut short, and makes it private", async () => {
    const file = join(temporaryFolder(), "calls.jsonl");
    await recordOne(file);
    const created = statSync(file).mode;
    writeFileSync(file, `\uFEFF${readFileSync(file, "utf8").replace("\n", "\r\n")}{"recordedAt":"20`);
    chmodSync(file, 0o644);
    await recordOne(file);
    if (process.platform !== "win32") expect([created & 0o777, statSync(file).mode & 0o777]).toEqual([0o600, 0o600]);
    const answers = linesIn((await startCommand(["replay", file, "--json"]).ended).stdout);
    expect(answers).toMatchObject([{ outcome: "repaired" }, { line: 2 }, { outcome: "repaired" }]);
  });

  it("starts a new file before it passes 32 MiB", async () => {
    const file = join(temporaryFolder(), "calls.jsonl");
    appendFileSync(file, '{"recordedAt":');
    truncateSync(file, 32 * 2 ** 20 - 100);
    await recordOne(file);
    expect(statSync(`${file}.1`).size).toBeLessThanOrEqual(32 * 2 ** 20);
    expect(linesIn(readFileSync(file, "utf8"))).toHaveLength(1);
  });

  it.each([
    ["notes", /notes holds something else/],
    ["kept", /kept\.1 holds something else/],
    [".", /not a plain file/],
    ["missing/calls.jsonl", /ENOENT/],
  ])("refuses the path %s at the start, and changes nothing", async (name, cause) => {
    const folder = temporaryFolder();
    for (const other of ["notes", "kept.1"]) writeFileSync(join(folder, other), "Mine.");
    const { ended } = startProxy(["--record", join(folder, name), "--", process.execPath, "-e", "0"]);
    expect(await ended).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
    expect(filesIn(folder)).toEqual({ notes: "Mine.", "kept.1": "Mine." });
  });
});
