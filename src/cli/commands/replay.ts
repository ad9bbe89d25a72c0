import { statSync } from "node:fs";
import type { Command } from "commander";
import { type CoachFlags, withCoachFlags } from "../shared/flags.js";
import { onShutdown } from "../shared/shutdown.js";

interface ReplayFlags extends CoachFlags {
  readonly json?: boolean;
  readonly tools?: string;
  readonly learn?: boolean;
  readonly fixtures?: string;
}

function isSameFile(first: string | undefined, second: string | undefined): boolean {
  const [a, b] = [first, second].map((path) => (path ? statSync(path, { throwIfNoEntry: false }) : undefined));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

async function run(file: string, flags: ReplayFlags): Promise<void> {
  if (file === "-" && flags.tools === "-") throw new Error("The records and --tools cannot both be standard input.");
  if (isSameFile(flags.fixtures, file) || isSameFile(flags.fixtures, flags.tools)) {
    throw new Error("--fixtures would overwrite a file that is being read. Choose another path.");
  }
  const [{ replay }, { configuredOptions, openCoach }, { internalsOf }, { terminalOf }] = await Promise.all([
    import("../../replay/index.js"),
    import("../shared/open-coach.js"),
    import("../../coach/create-coach.js"),
    import("../report/print.js"),
  ]);
  // V8 lets garbage grow to four times the live heap before it collects, which would dwarf what a long replay keeps.
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=50");
  const repair = await configuredOptions(flags);
  const coach = flags.learn ? await openCoach(flags) : undefined;
  if (coach) onShutdown(() => coach.close(), { interrupts: true });
  const badLines = await replay({
    file,
    toolsFile: flags.tools,
    fixturesFile: flags.fixtures,
    json: flags.json === true,
    terminal: terminalOf(process.stdout),
    repair,
    internals: coach && internalsOf(coach),
  }).finally(() => coach?.close());
  if (badLines > 0) throw new Error(`${badLines} ${badLines === 1 ? "line" : "lines"} could not be replayed.`);
}

export function addReplay(program: Command): void {
  const command = program
    .command("replay")
    .description("run recorded calls, request bodies or the event log through repair")
    .argument("<file>", "JSON Lines, or - for standard input")
    .option("--json", "answer each line with a line of JSON, in place of the summary")
    .option("--tools <file>", "the tools that records name by id or leave out")
    .option("--learn", "count the calls in the store, so that rules can graduate")
    .option("--fixtures <file>", "write one value-free record for each shape that still bounces");
  withCoachFlags(command).action(run);
}
