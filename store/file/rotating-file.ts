import { appendFileSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { unlessMissing } from "./error-code.js";
import { tryLock } from "./lock.js";
import { makeFolder } from "./make-folder.js";

export const previousOf = (file: string): string => `${file}.1`;

/** Makes `file` the previous one, if that is still due under the lock: a second rotation would drop a whole file. */
export function rotateIf(file: string, isDue: () => boolean): void {
  if (!isDue()) return;
  const lock = tryLock(`${file}.lock`);
  try {
    if (lock && isDue()) renameSync(file, previousOf(file));
  } finally {
    lock?.release();
  }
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
