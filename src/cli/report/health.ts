import { writeFile } from "node:fs/promises";
import { quote } from "../../../registry/shell-words.js";
import { PRIVATE_FILE } from "../../../store/file/make-folder.js";
import { checkHealth, type Thresholds } from "../../health/check.js";
import { type HealthFilter, narrow } from "../../health/filter.js";
import { healthPage } from "../../health/html/page.js";
import type { Health } from "../../health/index.js";
import { recentSince } from "../../health/period.js";
import { healthText } from "../../health/text/health.js";
import { messageOf } from "../../runtime.js";
import type { ReportFlags } from "./flags.js";
import { printJson, terminalOf } from "./print.js";
import { healthOf, nothingFound, withRecords } from "./records.js";

/** Apart from 1, which means that the command itself failed. */
const CHECK_FAILED = 2;

export interface HealthFlags extends ReportFlags, HealthFilter, Thresholds {
  readonly check?: boolean | undefined;
  /** The start of a UTC day, or 0 for all. */
  readonly since?: number | undefined;
  readonly html?: string | undefined;
}

/** A suggested command must act on the store that the report is about. */
function aimedAt(folder: string | undefined, health: Health): Health {
  const flag = `--store ${quote(folder ?? "URL")}`;
  const findings = health.findings.map((each) => ({ ...each, command: each.command && `${each.command} ${flag}` }));
  return { ...health, findings };
}

async function writePage(file: string, page: string): Promise<void> {
  await writeFile(file, page, { mode: PRIVATE_FILE }).catch((error: unknown) => {
    throw new Error(`Cannot write the page: ${messageOf(error)}`);
  });
  console.error(`Wrote ${file}`);
}

export function reportHealth(flags: HealthFlags, storeWasTyped: boolean): Promise<void> {
  return withRecords(flags, async (records) => {
    const { now, naming, folder, profiles } = records;
    // The data holds totals, as `coach.health()` does.
    const since = flags.since ?? (flags.json ? undefined : recentSince(now));
    const health = narrow(healthOf(records, since), flags, now);
    const found = health.models.length > 0;
    // A mistyped filter must not pass a check for ever.
    if (flags.check && !found && profiles.length > 0) throw new Error(nothingFound(records));

    const forPeople = storeWasTyped ? aimedAt(folder, health) : health;
    const context = { now, naming, filter: flags };
    if (flags.html !== undefined) await writePage(flags.html, healthPage(forPeople, context));
    if (flags.json) printJson(health);
    else if (!found) console.log(nothingFound(records));
    else if (flags.html === undefined && !flags.check) {
      console.log(healthText(forPeople, { ...context, terminal: terminalOf(process.stdout), all: flags.all ?? false }));
    }

    if (!flags.check) return;
    const { failures, summary } = checkHealth(health, flags, naming, now);
    (flags.json ? console.error : console.log)([...failures, summary].join("\n"));
    if (failures.length > 0) process.exitCode = CHECK_FAILED;
  });
}
