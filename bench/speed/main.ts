import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { conversationRows, repairRows, validRows } from "./calls.js";
import type { Row } from "./compare.js";
import { importRows, replayRows } from "./processes.js";
import { scalingRows } from "./scaling.js";

const GROUPS: Record<string, (folder: string) => AsyncGenerator<Row>> = {
  valid: validRows,
  repair: repairRows,
  conversation: conversationRows,
  import: importRows,
  scaling: scalingRows,
  replay: replayRows,
};

const { values, positionals } = parseArgs({ allowPositionals: true, options: { check: { type: "boolean" } } });

function duration(nanoseconds: number): string {
  const [unit, size] = nanoseconds >= 1e6 ? ["ms", 1e6] : nanoseconds >= 1e3 ? ["µs", 1e3] : ["ns", 1];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

function line({ label, measured, target, unit, times }: Row): string {
  const figure = `${measured.toFixed(unit === "x" ? 2 : 0)}${unit}`;
  const verdict = `${measured <= target ? "ok  " : "MISS"} (at most ${target}${unit})`;
  return `${label.padEnd(62)}${figure.padStart(8)}  ${verdict.padEnd(24)}${times?.map(duration).join(" / ") ?? ""}`;
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}\n`);
let misses = 0;
for (const name of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
  const rows = GROUPS[name];
  if (!rows) throw new Error(`There is no group called ${name}. Choose from: ${Object.keys(GROUPS).join(", ")}.`);
  const folder = mkdtempSync(join(tmpdir(), "toolcoach-bench-"));
  try {
    for await (const row of rows(folder)) {
      console.log(line(row));
      if (!(row.measured <= row.target)) misses++;
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
if (values.check && misses > 0) process.exitCode = 1;
