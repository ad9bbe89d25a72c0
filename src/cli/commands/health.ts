import { type Command, Option } from "commander";
import { percentage, startOfPeriod, withReportFlags } from "../report/flags.js";
import type { HealthFlags } from "../report/health.js";
import { wholeNumber } from "../shared/whole-number.js";

/** A threshold that was given is meant to be checked. */
const threshold = (flags: string, description: string) => new Option(flags, description).implies({ check: true });

export function addHealth(program: Command): void {
  withReportFlags(program.command("health").description("report on each model's faults and lessons, and what to do"))
    .option(
      "--since <when>",
      "the days to cover: a number, a date or all (default: 7; with --json, all)",
      startOfPeriod,
    )
    .option("--tool <name>", "only calls to this tool")
    .option("--mode <name>", "only this mode")
    .option("--seen-within <days>", "only models called in the last so many days", wholeNumber(1, 10_000))
    .option("--all", "leave nothing out, and show every model in detail")
    .option("--html <file>", "write one self-contained page with trends and each lesson's life")
    .option("--check", "exit with 2 if the last 7 days pass a threshold, faults have jumped or a probe is stale")
    .addOption(threshold("--max-bounce-rate <percent>", "check bounced calls").argParser(percentage).default(5))
    .addOption(
      threshold("--max-fault-rate <percent>", "check repaired and bounced calls together").argParser(percentage),
    )
    .addOption(
      threshold("--min-calls <count>", "check the rates only of models with so many calls")
        .argParser(wholeNumber(1, 1e9))
        .default(20),
    )
    .action(async (flags: HealthFlags, command: Command) => {
      const { reportHealth } = await import("../report/health.js");
      await reportHealth(flags, command.getOptionValueSource("store") === "cli");
    });
}
