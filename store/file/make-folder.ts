import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "./error-code.js";

export const PRIVATE_FILE = 0o600;

/** Creates a private folder and its parents. Node's `recursive` spins for ever on a parent that stays missing. */
export function makeFolder(folder: string, parentMade = false): void {
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (hasCode(error, "EEXIST")) return;
    if (parentMade || !hasCode(error, "ENOENT") || dirname(folder) === folder) throw error;
    makeFolder(dirname(folder));
    makeFolder(folder, true);
  }
}
