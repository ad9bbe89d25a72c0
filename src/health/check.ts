import { faultsIn, lastDays } from "./counts.js";
import type { Naming } from "./naming.js";
import type { Health } from "./types.js";
import { counted, percent, printable } from "./words.js";

/** Lifetime totals would hide a new fault behind old traffic, and keep failing after a fix. */
const CHECKED_DAYS = 7;

/** Rates are percentages. */
export interface Thresholds {
  readonly maxBounceRate: number;
  /** Repaired and bounced calls together. */
  readonly maxFaultRate?: number | undefined;
  readonly minCalls: number;
}

export interface Check {
  readonly failures: readonly string[];
  readonly summary: string;
}

export function checkHealth(health: Health, limits: Thresholds, { label }: Naming, now: number): Check {
  const judged = health.models
    .map((model) => ({ model, recent: lastDays(model.days, CHECKED_DAYS, now) }))
    .filter(({ recent }) => recent.calls >= limits.minCalls);
  const overLimits = judged.flatMap(({ model, recent }) =>
    [
      { what: "bounced", count: recent.bounced, limit: limits.maxBounceRate },
      { what: "had a fault", count: faultsIn(recent), limit: limits.maxFaultRate ?? 100 },
    ]
      .filter(({ count, limit }) => 100 * count > limit * recent.calls)
      .map(({ what, count, limit }) => {
        const share = `${percent(count, recent.calls)} of ${counted(recent.calls, "call")}`;
        return `${printable(label(model))}: ${share} ${what} in the last ${CHECKED_DAYS} days (limit ${limit}%).`;
      }),
  );
  const problems = health.findings.filter(({ severity }) => severity === "problem").map(({ message }) => message);
  const failures = [...overLimits, ...problems];
  const skipped = health.models.length - judged.length;
  const unjudged = `; ${counted(skipped, "model")} had fewer than ${counted(limits.minCalls, "call")} in the last ${CHECKED_DAYS} days`;
  const verdict = failures.length > 0 ? "failed" : "passed";
  return {
    failures,
    summary: `Check ${verdict}: ${counted(judged.length, "model")} judged${skipped > 0 ? unjudged : ""}.`,
  };
}
