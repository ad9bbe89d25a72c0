import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { emptyDocument, emptyProfile, partsOf } from "../format.js";
import type { StoreDocument } from "../schema.js";
import { unlessMissing } from "./error-code.js";
import { withLockSync } from "./with-lock.js";

/** Counts and rules can be learnt again. These records cannot, since a person made them. */
const DECISION_KINDS = ["removal", "silence", "probe"];

/** A second copy of the decisions, from which a damaged store starts again. */
export const decisionsFileFor = (file: string): string => join(dirname(file), "decisions.json");

/** Writes only when a decision has changed, so that what damages the store is unlikely to reach the copy. */
export function copyDecisions(file: string, document: StoreDocument): void {
  const profiles = document.profiles.flatMap((profile) => {
    const records = Object.entries(profile.records).filter(([name]) => DECISION_KINDS.includes(partsOf(name)[0]));
    return records.length > 0 ? { ...emptyProfile(profile), records: Object.fromEntries(records) } : [];
  });
  const copy = decisionsFileFor(file);
  const text = `${JSON.stringify({ ...emptyDocument(), profiles })}\n`;
  const stored = unlessMissing(() => readFileSync(copy, "utf8"));
  if (stored === undefined ? profiles.length === 0 : stored === text) return;
  withLockSync(`${copy}.lock`, (lock) => lock.commit(copy, text, file));
}
