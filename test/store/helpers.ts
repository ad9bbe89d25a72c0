import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const NOW = Date.UTC(2026, 0, 15);
export const KEY = { host: "box", endpoint: "", model: "small" };

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "toolcoach-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const delta = (rows, records = {}, key = KEY) => ({ ...key, rows, records });
export const batch = (deltas, memos = [], at = NOW) => ({ id: crypto.randomUUID(), at, deltas, memos });
export const oneRepair = (key = KEY) => batch([delta({ "total|": { repaired: 1 } }, {}, key)]);

/** The text of every file under a folder, by its relative path. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, "utf8")]));
}
