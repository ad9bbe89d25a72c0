import { once } from "node:events";
import { open } from "node:fs/promises";
import { neutralise } from "../../prompts/neutralise.js";
import { isRecord } from "../../registry/index.js";
import { PRIVATE_FILE } from "../../store/file/make-folder.js";
import type { CoachInternals } from "../conversation/internals.js";
import type { Terminal } from "../health/text/layout.js";
import type { RepairOptions } from "../repair/types.js";
import { messageOf } from "../runtime.js";
import { answerTo } from "./answer.js";
import { type Entry, entryReader } from "./entry.js";
import { Fixtures } from "./fixtures.js";
import { type Line, linesOf } from "./input-file.js";
import { type Judged, learningJudge, plainJudge } from "./judge.js";
import { progressOn } from "./progress.js";
import { summary } from "./summary.js";
import { Tally } from "./tally.js";
import { readToolFile } from "./tools.js";

export interface ReplayOptions {
  readonly file: string;
  readonly toolsFile: string | undefined;
  readonly fixturesFile: string | undefined;
  readonly json: boolean;
  readonly terminal: Terminal;
  readonly repair: RepairOptions;
  /** The coach that learns from the calls, if any. */
  readonly internals: CoachInternals | undefined;
}

const MAX_REPORTED_LINES = 100;

/** The parser's own message is left out, because it quotes the line, which may hold secrets. */
function fieldsOf(line: Line): Record<string, unknown> {
  if (line.text === undefined) throw new Error(`it is ${line.problem}`);
  const { text } = line;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Error(
      text.includes("}\r") ? "its records end in CR alone. Save it with LF or CRLF" : "it is not valid JSON",
    );
  }
  if (Array.isArray(value)) throw new Error("it is a list. Put each record on its own line: jq -c '.[]' FILE");
  if (!isRecord(value)) throw new Error("it is not a JSON object");
  return value;
}

async function print(text: string): Promise<void> {
  if (text !== "" && !process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Replays a file to standard output, and gives the number of lines that could not be read. */
export async function replay(options: ReplayOptions): Promise<number> {
  const { file, toolsFile, fixturesFile, json, terminal, repair, internals } = options;
  if (internals?.enabled === false) throw new Error("--learn cannot count while toolcoach is turned off (`enabled`).");
  const readEntry = await entryReader(toolsFile === undefined ? undefined : await readToolFile(toolsFile));
  const judge = internals ? learningJudge(internals) : plainJudge(repair);
  // Opened first so that a wrong path fails before a long run, and for appending so that a failed run loses nothing.
  const output = fixturesFile === undefined ? undefined : await open(fixturesFile, "a", PRIVATE_FILE);
  const fixtures = output && new Fixtures(repair);
  const progress = progressOn(process.stderr);
  const tally = new Tally();

  function record(line: number, entry: Entry, judged: readonly Judged[]): void {
    if (entry.kind === "event") {
      if (entry.event) tally.addEvent(line, entry.event);
      return;
    }
    if (entry.kind === "text" && judged.length === 0) tally.repliesWithoutCalls += 1;
    for (const one of judged) {
      const shape = tally.addJudgement(line, entry.model, one.judgement);
      if (shape) fixtures?.add(shape, one);
    }
  }

  function reject(line: number, id: unknown, cause: unknown): string {
    const error = neutralise(messageOf(cause), 300);
    tally.badLines += 1;
    progress.clear();
    if (tally.badLines <= MAX_REPORTED_LINES) console.error(`toolcoach: line ${line}: ${error}`);
    return `${JSON.stringify({ id, line, error })}\n`;
  }

  async function replayLine(line: Line): Promise<string> {
    if (tally.lines === 0 && (line.text === "{" || line.text === "[")) {
      throw new Error(
        `${file} is indented JSON. Put each record on one line: jq -c '${line.text === "[" ? ".[]" : "."}' FILE`,
      );
    }
    tally.lines += 1;
    let id: unknown;
    try {
      const fields = fieldsOf(line);
      id = [fields.id, fields.custom_id].find((value) => typeof value === "string" || typeof value === "number");
      const entry = readEntry(fields);
      const judged = entry.kind === "event" ? [] : await judge(entry);
      record(line.number, entry, judged);
      return json ? `${answerTo(id, entry, judged)}\n` : "";
    } catch (error) {
      return reject(line.number, id, error);
    }
  }

  try {
    for await (const line of linesOf(file)) {
      const answer = await replayLine(line);
      if (json) await print(answer);
      if (!(json && process.stdout.isTTY)) progress.update(tally.lines);
    }
    await output?.truncate();
    await output?.writeFile(fixtures?.text(tally.rankedShapes()) ?? "");
  } finally {
    progress.clear();
    await output?.close();
  }
  const learnt = (await internals?.saved()) ?? false;
  if (!json) await print(summary(tally, { terminal, learnt, fixturesFile }));
  if (internals && !learnt) throw new Error("The store did not take all of the counts.");
  return tally.badLines;
}
