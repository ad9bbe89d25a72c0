import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, LINEAR_TARGET, type Row } from "./compare.js";
import { edit, faultyEdit, validCalls } from "./tools.js";

const REPORT_USAGE = 'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';

/** Runs Node, and gives its CPU time in nanoseconds and its peak memory. */
function node(...args: string[]): { time: number; megabytes: number } {
  const output = execFileSync(process.execPath, ["--import", REPORT_USAGE, ...args], {
    encoding: "utf8",
    stdio: "pipe",
  });
  const usage: NodeJS.ResourceUsage = JSON.parse(output.trim().split("\n").at(-1) ?? "");
  return { time: (usage.userCPUTime + usage.systemCPUTime) * 1e3, megabytes: usage.maxRSS / 1000 };
}

const importTime = (name: string) => () => node("--input-type=module", "--eval", `import "${name}"`).time;

export async function* importRows(): AsyncGenerator<Row> {
  yield alternate("start and import / the same with Ajv", 1.5, importTime("toolcoach"), importTime("ajv"), 21);
}

/** A log in which one call in ten needs repair and one in a hundred bounces. */
function writeLog(file: string, lines: number): string {
  const argumentsOf = (line: number) => (line % 100 === 1 ? "{}" : line % 10 === 0 ? faultyEdit : validCalls[1].text);
  const record = (line: number) => ({
    model: `model-${line % 7}`,
    call: { name: edit.name, arguments: argumentsOf(line) },
  });
  const thousand = Array.from({ length: 1000 }, (_, line) => `${JSON.stringify(record(line))}\n`).join("");
  for (let written = 0; written < lines; written += 1000) appendFileSync(file, thousand);
  return file;
}

export async function* replayRows(folder: string): AsyncGenerator<Row> {
  const toolsFile = join(folder, "tools.jsonl");
  writeFileSync(toolsFile, JSON.stringify(edit));
  const replay = (lines: number) =>
    node("dist/cli.js", "replay", writeLog(join(folder, `${lines}.jsonl`), lines), "--tools", toolsFile);
  const [long, short] = [replay(1_000_000), replay(100_000)];
  const times = [long.time, short.time] as const;
  yield {
    label: "replay, 1,000,000 lines / 100,000",
    measured: long.time / short.time,
    target: LINEAR_TARGET,
    unit: "x",
    times,
  };
  yield { label: "replay, peak memory at 1,000,000 lines", measured: long.megabytes, target: 200, unit: " MB" };
}
