import { chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { FROZEN_RULES, type Memo } from "../store.js";
import { unlessMissing } from "./error-code.js";
import { PRIVATE_FILE } from "./make-folder.js";
import { MemoFiles } from "./memo-files.js";

/** Version 0.1 kept its memos here, among them hidden attempts with their values. */
const oldMemoFolder = (folder: string) => join(folder, "memos");

/** The memos of version 0.1 that are still of use. */
export function* oldFrozenRules(folder: string, now: number): Generator<Memo[]> {
  for (const memos of new MemoFiles(oldMemoFolder(folder)).live(now)) {
    yield memos.filter(({ key }) => key.startsWith(FROZEN_RULES));
  }
}

/**
 * Copies the frozen rules out of a folder that version 0.1 wrote, deletes its other memos, and makes its files private.
 * The copying can be repeated and comes first, so neither a crash nor a second process needs a lock.
 */
export function upgradeFolder(folder: string, memos: MemoFiles): void {
  if (!existsSync(oldMemoFolder(folder))) return;
  // At time 0 none has expired: that is for the coach's clock to say.
  for (const rules of oldFrozenRules(folder, 0)) memos.keep(rules, 0);
  rmSync(oldMemoFolder(folder), { recursive: true, force: true, maxRetries: 3 });
  for (const name of readdirSync(folder).filter((name) => /^(?:store\.json|events\.jsonl)(?!.*lock$)/.test(name))) {
    const file = join(folder, name);
    unlessMissing(() => statSync(file).mode & 0o004 && chmodSync(file, PRIVATE_FILE));
  }
}
