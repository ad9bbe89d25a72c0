import { appendFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { unlessMissing } from "./error-code.js";
import { tryLock } from "./lock.js";
import { makeFolder } from "./make-folder.js";

export const previousOf = (file: string): string => `${file}.1`;

/** Asks again under the lock: a second process acting on the same answer would drop a whole file of fresh lines. */
function ifStillDue(file: string, isDue: () => boolean, act: () => void): void {
  if (!isDue()) return;
  const lock = tryLock(`${file}.lock`);
  try {
    if (lock && isDue()) act();
  } finally {
    lock?.release();
  }
}

export function rotateIf(file: string, isDue: () => boolean): void {
  ifStillDue(file, isDue, () => renameSync(file, previousOf(file)));
}

export function dropPreviousIf(file: string, isDue: () => boolean): void {
  ifStillDue(file, isDue, () => rmSync(previousOf(file), { force: true }));
}

/** Appends in one write, which a local file system does not interleave with another process's. */
export function appendRotating(file: string, text: string, maxBytes: number): void {
  const appended = unlessMissing(() => {
    appendFileSync(file, text);
    return true;
  });
  if (!appended) {
    makeFolder(dirname(file));
    appendFileSync(file, text);
  }
  rotateIf(file, () => (statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= maxBytes);
}
