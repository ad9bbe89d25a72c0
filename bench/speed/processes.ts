import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, elapsed, type Row } from "./compare.js";
import { edit, faultyEdit, validCalls } from "./tools.js";

const node = (...args: string[]) => execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });

const importTime = (name: string) => () =>
  1e6 *
  Number(
    node(
      "--input-type=module",
      "--eval",
      `const start = performance.now(); await import("${name}"); console.log(performance.now() - start)`,
    ),
  );

export async function* importRows(): AsyncGenerator<Row> {
  yield alternate("cold import / Ajv's", 1, importTime("toolcoach"), importTime("ajv"), 21);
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
  const reportPeak = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
  let peakKilobytes = 0;
  const replay = (lines: number) => {
    const file = writeLog(join(folder, `${lines}.jsonl`), lines);
    return () =>
      elapsed(() => {
        const output = node("--import", reportPeak, "dist/cli.js", "replay", file, "--tools", toolsFile);
        peakKilobytes = Math.max(peakKilobytes, Number(output.trim().split("\n").at(-1)));
      });
  };
  yield alternate("replay, 1,000,000 lines / 100,000", 12, replay(1_000_000), replay(100_000), 1);
  yield { label: "replay, peak memory at 1,000,000 lines", measured: peakKilobytes / 1000, target: 200, unit: " MB" };
}
