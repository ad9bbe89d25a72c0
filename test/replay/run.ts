import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "toolcoach-replay-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const parseLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export function toolcoach(args, input = "") {
  const env = { ...process.env, TOOLCOACH_STORE: join(folder, "default-store") };
  return spawnSync(process.execPath, [cli, ...args], { input, env, encoding: "utf8", maxBuffer: 2 ** 28 });
}

/** What `replay --json` answers to these records. */
export const answersTo = (records, ...flags) =>
  parseLines(toolcoach(["replay", "-", "--json", ...flags], jsonLines(records)).stdout);
