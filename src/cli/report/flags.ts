import { type Command, InvalidArgumentError } from "commander";
import { startOfLastDays } from "../../health/counts.js";
import type { ModelFilter } from "../../health/filter.js";
import { dateOf } from "../../health/report/time.js";
import { type StoreFlags, withModesFlag, withStoreFlag } from "../shared/flags.js";

export interface ReportFlags extends StoreFlags, ModelFilter {
  readonly modes?: string | undefined;
  readonly json?: boolean | undefined;
  readonly all?: boolean | undefined;
}

/** The flags that `health` and `rules` share. */
export function withReportFlags(command: Command): Command {
  return withModesFlag(withStoreFlag(command))
    .option("--json", "print JSON")
    .option("--model <name>", "only this model; a part of its name will do")
    .option("--endpoint <name>", "only models behind this endpoint")
    .option("--host <name>", "only models recorded on this host");
}

export function percentage(text: string): number {
  const value = Number.parseFloat(text);
  if (/^\d*\.?\d+%?$/.test(text) && value <= 100) return value;
  throw new InvalidArgumentError("Give a percentage from 0 to 100, such as 5 or 0.5%.");
}

/** The start of the UTC day that `--since` names, or 0 for "all". */
export function startOfPeriod(text: string): number {
  if (text === "all") return 0;
  const days = /^([1-9]\d{0,3})d?$/.exec(text)?.[1];
  const start = days ? startOfLastDays(Number(days), Date.now()) : Date.parse(text);
  if (days || (start <= Date.now() && dateOf(start) === text)) return start;
  throw new InvalidArgumentError("Give a number of days, a past date such as 2026-01-31, or all.");
}
